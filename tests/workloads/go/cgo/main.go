// Spends its time in C.
package main

// static volatile long sink;
// __attribute__((noinline)) void spin(void) { for (long i = 0; i < 200000000; i++) sink += i; }
import "C"

//go:noinline
func caller() {
	C.spin()
}

func main() {
	caller()
}
