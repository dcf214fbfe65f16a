// Goroutines that read the clock, encode, hash, sort and allocate, for os.Args[1] seconds of CPU time.
package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"sort"
	"strconv"
	"sync"
	"syscall"
	"time"
)

type item struct {
	Name  string
	Price float64
}

func cpuSeconds() int {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return int(usage.Utime.Sec)
}

func work(done *sync.WaitGroup) {
	defer done.Done()
	items := make([]item, 300)
	for i := range items {
		items[i] = item{fmt.Sprintf("w%x", i*7919%1009), float64(time.Now().Nanosecond()%1000) / 3}
	}
	sort.Slice(items, func(a, b int) bool { return items[a].Name < items[b].Name })
	text, _ := json.Marshal(items)
	sha256.Sum256(text)
	if err := json.Unmarshal(text, &items); err != nil {
		panic(err)
	}
}

func main() {
	seconds, _ := strconv.Atoi(os.Args[1])
	for cpuSeconds() < seconds {
		var done sync.WaitGroup
		done.Add(2)
		go work(&done)
		go work(&done)
		done.Wait()
	}
}
