package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const dumpRanks, dumpLines = 75_000, 100

// shape is a kind of dump.
type shape struct {
	what         string
	together     int    // so many ranks' lines are interleaved
	ranksPerHost int    // if it is not 0, each host has an id of its own
	unrelated    string // if it is not empty, the start of each unrelated name
}

var shapes = []shape{
	{what: "one odd rank", together: 64},
	{what: "written rank by rank, names with a long prefix", together: 1, unrelated: "SOME_OTHER_FRAMEWORK_OPTION_"},
	{what: "an id for each node", together: 64, ranksPerHost: 8},
	{what: "an id for each rank", together: 64, ranksPerHost: 1},
}

// writeDump writes what "srun --label env" would. One rank has another heap size.
func writeDump(path string, s shape) {
	f := must(os.Create(path))
	w := bufio.NewWriter(f)
	lines := environment(dumpLines - len(eightSet))
	for i := len(eightSet); s.unrelated != "" && i < len(lines); i++ {
		lines[i] = fmt.Sprintf("%s%d=%d", s.unrelated, i, i)
	}
	for first := 0; first < dumpRanks; first += s.together {
		for i, line := range lines {
			for rank := first; rank < min(first+s.together, dumpRanks); rank++ {
				text := line
				switch {
				case i == 0 && rank == 31_337:
					text = "ROCSHMEM_HEAP_SIZE=2147483648"
				case i == dumpLines-1 && s.ranksPerHost > 0:
					text = fmt.Sprintf("ROCSHMEM_BOOTSTRAP_HOSTID=node%05d", rank/s.ranksPerHost)
				}
				fmt.Fprintf(w, "%5d: %s\n", rank, text)
			}
		}
	}
	succeed(w.Flush())
	succeed(f.Close())
}

// benchDiff holds diff against a pipeline that only counts the distinct lines.
func benchDiff(b *bench) {
	tool, path := b.buildCommand(), filepath.Join(b.dir, "dump.txt")
	ours := func() float64 {
		cmd := command(tool, "diff", path)
		out, _ := cmd.Output() // a mismatch exits with 1
		if !strings.Contains(string(out), "2 GiB on rank 31337") {
			panic("the odd rank was not found")
		}
		return cpuTime(cmd)
	}
	pipeline := func() float64 {
		cmd := command("sh", "-c", `grep ROCSHMEM_ "$0" | cut -d: -f2- | sort | uniq -c`, path)
		cmd.Env = append(os.Environ(), "LC_ALL=C") // its fastest
		must(cmd.Output())
		return cpuTime(cmd)
	}
	for _, s := range shapes {
		writeDump(path, s)
		t := medians(5, ours, pipeline)
		ratio("diff of 75,000 ranks, "+s.what, t[0], "grep, cut, sort, uniq", t[1])
		memory("its memory", b.peakMiB(tool, "diff", path))
	}
}

// cpuTime returns the seconds that an ended command and its children used.
func cpuTime(cmd *exec.Cmd) float64 {
	return (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
}
