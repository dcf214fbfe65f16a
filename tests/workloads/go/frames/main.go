// With "inlined", lists some of its own return addresses as `addr2line -a -f -i` would.
// With a number, walks its own stack that often, which the runtime does on the system stack.
// With "grow", starts goroutines that outgrow their stacks.
package main

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
)

var sink int

//go:noinline
func list() {
	pcs := make([]uintptr, 16)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(2, pcs)])
	fmt.Printf("0x%016x\n", pcs[0]-1)
	for {
		frame, _ := frames.Next()
		fmt.Printf("%s\n%s:%d\n", frame.Function, frame.File, frame.Line)
		if frame.Func != nil {
			return
		}
	}
}

type counter struct{ calls int }

func (c *counter) innermost() {
	list()
	c.calls++
}

func middle(c *counter) {
	c.innermost()
}

//go:noinline
func outermost() {
	var c counter
	list()
	c.innermost()
	middle(&c)
	sink = c.calls
}

//go:noinline
func walker(rounds int) {
	pcs := make([]uintptr, 32)
	for i := 0; i < rounds; i++ {
		sink += runtime.Callers(0, pcs)
	}
}

//go:noinline
func grow(depth int, done chan int) {
	var room [2048]int
	room[sink&1] = depth
	if depth > 0 {
		grow(depth-1, done)
	} else {
		done <- room[0]
	}
}

func main() {
	if rounds, err := strconv.Atoi(os.Args[1]); err == nil {
		walker(rounds)
	} else if os.Args[1] == "grow" {
		done := make(chan int)
		for i := 0; i < 150000; i++ {
			go grow(4, done)
			<-done
		}
	} else {
		outermost()
	}
}
