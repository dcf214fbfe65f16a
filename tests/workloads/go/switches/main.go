// Leaves its goroutine's stack in each way that the runtime has, os.Args[1] times.
package main

import (
	"os"
	"runtime"
	"strconv"
	"syscall"
	"time"
)

var sink int

// Lets the runtime's own goroutines go to sleep. With GOMAXPROCS=1, main then stays on the first
// thread. Locked to it, main would need another thread to get over a preemption.
func init() { time.Sleep(20 * time.Millisecond) }

//go:noinline
func grow(depth int) int {
	var room [96]int
	if depth == 0 {
		return 0
	}
	room[depth] = sink
	return grow(depth-1) + room[sink&63]
}

//go:noinline
func walk() {
	var pcs [2]uintptr
	sink += runtime.Callers(0, pcs[:])
}

//go:noinline
func signal() {
	if err := syscall.Tgkill(os.Getpid(), syscall.Gettid(), syscall.SIGURG); err != nil {
		panic(err)
	}
}

//go:noinline
func clock() { sink += time.Now().Nanosecond() }

func main() {
	rounds, _ := strconv.Atoi(os.Args[1])
	for i := 0; i < rounds; i++ {
		sink += grow(12)
		walk()
		signal()
		clock()
		runtime.Gosched()
	}
}
