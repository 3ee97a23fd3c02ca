package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// script returns ten-line steps with assignments, a branch, a function and a launch.
func script(lines int) string {
	var b strings.Builder
	for i := range lines / 10 {
		fmt.Fprintf(&b, `# step %[1]d
gib_%[1]d=$((%[1]d %% 8 + 1))
export ROCSHMEM_HEAP_SIZE=$((gib_%[1]d << 30))
if [ -f "input.%[1]d" ]; then
  export ROCSHMEM_MAX_NUM_CONTEXTS=%[1]d
fi
flags=(-np 8 -x ROCSHMEM_BACKEND="${BACKEND:-gda}")
step_%[1]d() { mpirun "${flags[@]}" ./app "$1"; }
step_%[1]d input.%[1]d
echo "step %[1]d is done"
`, i)
	}
	return b.String()
}

// benchCheck holds check's time per line against that of a shorter script.
func benchCheck(b *bench) {
	tool := b.buildCommand()
	perLine := func(lines int) trial {
		path := filepath.Join(b.dir, fmt.Sprint(lines, ".sh"))
		succeed(os.WriteFile(path, []byte(script(lines)), 0o644))
		return func() float64 {
			cmd := command(tool, "check", path)
			succeed(cmd.Run())
			return cpuTime(cmd) / float64(lines)
		}
	}
	t := medians(5, perLine(1000), perLine(10_000), perLine(100_000))
	ratio("check, a line of 10,000", t[1], "a line of 1,000", t[0])
	ratio("check, a line of 100,000", t[2], "a line of 10,000", t[1])
}
