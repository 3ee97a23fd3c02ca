//go:build linux

package test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestREADME runs each command of a console block. PEs print in any order, so lines
// are compared sorted, and "..." ends an output that goes on.
func TestREADME(t *testing.T) {
	readme, err := os.ReadFile("../README.md")
	require.NoError(t, err)
	path := "PATH=" + filepath.Dir(build(t, "cmd/rocshmem-env")) + ":" + os.Getenv("PATH")
	blocks := regexp.MustCompile("(?s)```console\n\\$ (.*?\n)```").FindAllStringSubmatch(string(readme), -1)
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		for step := range strings.SplitSeq(block[1], "\n$ ") {
			command, want, _ := strings.Cut(strings.TrimSuffix(step, "\n"), "\n")
			t.Run(command, func(t *testing.T) {
				if strings.Contains(command, "ring") {
					needKernels(t)
				}
				cmd := exec.CommandContext(t.Context(), "sh", "-c", command)
				cmd.Dir, cmd.Env = "..", append(os.Environ(), path)
				out, _ := cmd.CombinedOutput() // some are meant to fail
				if start, goesOn := strings.CutSuffix(want, "..."); goesOn {
					assert.True(t, strings.HasPrefix(string(out), start), "%s", out)
				} else {
					assert.Equal(t, slices.Sorted(strings.Lines(want+"\n")), slices.Sorted(strings.Lines(string(out))))
				}
			})
		}
	}
}
