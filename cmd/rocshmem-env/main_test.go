package main

import (
	"runtime/debug"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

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
