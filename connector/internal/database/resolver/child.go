package resolver

import (
	"bufio"
	"encoding/json"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// childArgument turns any binary that links this package into a resolver's process.
	childArgument = "--resolver-child"
	// exitMemory is the child's exit status at the memory limit. The Go runtime's own failures exit with 2.
	exitMemory    = 3
	maxStackBytes = 16_000_000
)

// This runs before main, so that a test binary can be the child as well as reckon can,
// and so that the child never gets as far as reading a configuration.
func init() {
	if len(os.Args) == 2 && os.Args[1] == childArgument {
		runChild()
		os.Exit(0)
	}
}

func runChild() {
	// One thread for the script, and one to watch it.
	runtime.GOMAXPROCS(2)
	// A native recursion, such as flattening a cycle, then fails at once instead of crawling to the memory limit.
	debug.SetMaxStack(maxStackBytes)
	go watchMemory()

	lines := make(chan []byte)
	go func() {
		for input := bufio.NewReader(os.Stdin); ; {
			line, err := input.ReadBytes('\n')
			if err != nil {
				os.Exit(1) // The parent is gone, and with it the time limit.
			}
			lines <- line
		}
	}()
	send := func(r request) {
		if json.NewEncoder(os.Stdout).Encode(r) != nil {
			os.Exit(1)
		}
	}

	var j assignment
	if json.Unmarshal(<-lines, &j) != nil {
		os.Exit(1)
	}
	send(runScript(j, func(query string) string {
		send(request{Query: json.RawMessage(query)})
		return string(<-lines)
	}))
}

// watchMemory ends the process at the limit. It counts what the runtime has taken from the
// system, so it sees one huge allocation before the pages are touched, on every platform.
func watchMemory() {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range time.Tick(2 * time.Millisecond) {
		metrics.Read(samples)
		if samples[0].Value.Uint64()-samples[1].Value.Uint64() > MaxMemoryBytes {
			os.Exit(exitMemory)
		}
	}
}
