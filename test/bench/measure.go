package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

type bench struct{ dir string }

func command(name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), name, args...)
	cmd.Stderr = os.Stderr
	return cmd
}

// buildCommand compiles rocshmem-env as the README says to install it.
func (b *bench) buildCommand() string {
	path := filepath.Join(b.dir, "rocshmem-env")
	cmd := command("go", "build", "-o", path, ".")
	cmd.Dir = "../../cmd/rocshmem-env"
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	succeed(cmd.Run())
	return path
}

// trial returns one measurement, in seconds.
type trial func() float64

// medians runs the trials in turns, so that all see the same machine.
func medians(rounds int, trials ...trial) []float64 {
	samples := make([][]float64, len(trials))
	for range rounds {
		for i, t := range trials {
			samples[i] = append(samples[i], t())
		}
	}
	result := make([]float64, len(trials))
	for i, s := range samples {
		slices.Sort(s)
		result[i] = s[len(s)/2]
	}
	return result
}

// repeated times one call of f, averaged over n.
func repeated(n int, f func()) trial {
	return func() float64 {
		start := time.Now()
		for range n {
			f()
		}
		return time.Since(start).Seconds() / float64(n)
	}
}

// peakMiB returns the most memory that a program held. The figure that wait4 gives
// includes what its parent held at the fork, so GNU time stands between.
func (b *bench) peakMiB(args ...string) float64 {
	file := filepath.Join(b.dir, "peak")
	_ = command("time", append([]string{"-q", "-f", "%M", "-o", file}, args...)...).Run() // findings exit with 1
	return must(strconv.ParseFloat(strings.TrimSpace(string(must(os.ReadFile(file)))), 64)) / 1024
}

// ratio prints two times, and ours over the peer's.
func ratio(what string, ours float64, peer string, theirs float64) {
	fmt.Printf("| %s | %s | %s | %s | %.2f |\n", what, seconds(ours), peer, seconds(theirs), ours/theirs)
}

// memory prints a figure in MiB, which has no peer.
func memory(what string, ours float64) { fmt.Printf("| %s | %.3g MiB | | | |\n", what, ours) }

func seconds(s float64) string {
	for _, unit := range []string{"s", "ms", "µs"} {
		if s >= 1 {
			return fmt.Sprintf("%.3g %s", s, unit)
		}
		s *= 1000
	}
	return fmt.Sprintf("%.3g ns", s)
}
