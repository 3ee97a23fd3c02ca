package main

import (
	"fmt"
	"os/exec"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/config"
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(300) // thousands of commands run in this process
	testscript.Main(m, map[string]func(){"rocshmem-env": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("VARIABLES", strconv.Itoa(len(config.Registry().Settings(config.Default()))))
			env.Setenv("ROCM_PATH", env.WorkDir) // whatever this machine has installed
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits CODE ARG... runs rocshmem-env and checks its exit code.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				got := "0"
				if err := ts.Exec("rocshmem-env", args[1:]...); err != nil {
					got = strings.TrimPrefix(err.Error(), "exit status ")
				}
				if got != args[0] {
					ts.Fatalf("exit code %s, want %s", got, args[0])
				}
			},
			// envq NAME TEXT sets a variable to TEXT with Go's escapes.
			"envq": func(ts *testscript.TestScript, _ bool, args []string) {
				value, err := strconv.Unquote(`"` + args[1] + `"`)
				ts.Check(err)
				ts.Setenv(args[0], value)
			},
		},
	})
}

// Every rank of a job may run exec, so a package builds its patterns and tables when they are first used.
func TestPackagesDoLittleAtTheStart(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), "rocshmem-env", "--version")
	cmd.Env = []string{"GODEBUG=inittrace=1"}
	trace, err := cmd.CombinedOutput()
	require.NoError(t, err)
	total := 0
	for line := range strings.Lines(string(trace)) {
		var name string
		var at, took float64
		var bytes int
		_, err := fmt.Sscanf(line, "init %s @%f ms, %f ms clock, %d bytes", &name, &at, &took, &bytes)
		if err == nil && strings.Contains(name, "/rocshmem/internal/checker/") {
			total += bytes
		}
	}
	assert.Positive(t, total)
	assert.Less(t, total, 150_000, "bytes allocated before main:\n%s", trace)
}
