package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const dumpRanks, dumpLines = 75_000, 100

// writeDump writes what "srun --label env" would, with the lines of 64 ranks at a
// time interleaved. One rank has another heap size. If ranksPerHost is not 0,
// each host has an id of its own.
func writeDump(path string, ranksPerHost int) {
	f := must(os.Create(path))
	w := bufio.NewWriter(f)
	lines := environment(dumpLines - len(eightSet))
	for first := 0; first < dumpRanks; first += 64 {
		for i, line := range lines {
			for rank := first; rank < min(first+64, dumpRanks); rank++ {
				text := line
				switch {
				case i == 0 && rank == 31_337:
					text = "ROCSHMEM_HEAP_SIZE=2147483648"
				case i == dumpLines-1 && ranksPerHost > 0:
					text = fmt.Sprintf("ROCSHMEM_BOOTSTRAP_HOSTID=node%05d", rank/ranksPerHost)
				}
				fmt.Fprintf(w, "%5d: %s\n", rank, text)
			}
		}
	}
	succeed(w.Flush())
	succeed(f.Close())
}

func benchDiff(b *bench) {
	tool, path := b.build("cmd/rocshmem-env"), filepath.Join(b.dir, "dump.txt")
	ours := repeated(1, func() {
		out, _ := command(tool, "diff", path).Output() // a mismatch exits with 1
		if !strings.Contains(string(out), "2 GiB on rank 31337") {
			panic("the odd rank was not found")
		}
	})
	pipeline := repeated(1, func() {
		cmd := command("sh", "-c", `grep ROCSHMEM_ "$0" | cut -d: -f2- | sort | uniq -c`, path)
		cmd.Env = append(os.Environ(), "LC_ALL=C") // its fastest
		must(cmd.Output())
	})
	for _, c := range []struct {
		what         string
		ranksPerHost int
	}{{"one odd rank", 0}, {"an id for each node", 8}, {"an id for each rank", 1}} {
		writeDump(path, c.ranksPerHost)
		t := medians(5, ours, pipeline)
		ratio("diff of 75,000 ranks, "+c.what, t[0], "grep, cut, sort, uniq", t[1], 1)
		limit("its memory", b.peakMiB(tool, "diff", path), "MiB", 100)
	}
}
