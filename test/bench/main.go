// Command bench measures this project beside its peers, and prints each ratio.
// It is a module of its own, so that the peers stay out of the project's go.mod.
//
//	go run -C test/bench . [GROUP...]
package main

import (
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
)

// groups are run in this order.
var groups = []struct {
	name string
	run  func(*bench)
}{
	{"config", benchConfig},
	{"check", benchCheck},
	{"tree", benchTree},
	{"lists", benchLists},
	{"diff", benchDiff},
	{"ipc", benchIPC},
	{"ro", benchRO},
	{"collectives", benchCollectives},
	{"many", func(b *bench) { benchMany(b, "cpu") }},
	{"calls", benchCalls},
	{"sanitizer", benchSanitizer},
	{"gpu", benchGPU}, // these only when they are named
	{"gpu-collectives", benchGPUCollectives},
	{"gpu-scan", benchScan},
	{"gpu-ro", func(b *bench) { benchMany(b, "nvidia") }},
}

// children are the measurements that need a process of their own.
var children = map[string]func(args []string){
	"gpu":         gpuFigures,
	"first-load":  firstLoad,
	"host-calls":  hostCalls,
	"ro-calls":    roCalls,
	"collectives": collectives,
	"calls":       calls,
	"scans":       scans,
	"many":        many,
	"barriers":    barriers,
	"sanitized":   sanitized,
}

func main() {
	log.SetFlags(0)
	if len(os.Args) > 2 && os.Args[1] == "child" {
		children[os.Args[2]](os.Args[3:])
		return
	}
	b := &bench{dir: must(os.MkdirTemp("", "rocshmem-bench"))}
	defer os.RemoveAll(b.dir)
	var names []string
	ran := false
	for _, g := range groups {
		names = append(names, g.name)
		if len(os.Args) == 1 && !strings.HasPrefix(g.name, "gpu") || slices.Contains(os.Args[1:], g.name) {
			fmt.Printf("\n%s\n\n| measured | ours | peer | peer's | ours/peer |\n|---|---|---|---|---|\n", g.name)
			g.run(b)
			ran = true
		}
	}
	if !ran {
		log.Printf("the groups are: %s", strings.Join(names, ", "))
	}
}

// must ends the run at the first failure: a benchmark has no way to go on.
func must[T any](value T, err error) T {
	succeed(err)
	return value
}

func succeed(err error) {
	if err != nil {
		panic(err)
	}
}
