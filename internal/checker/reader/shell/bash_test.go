package shell_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/testing/shelltest"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

func needBash(t *testing.T) string {
	t.Helper()
	bash := testkit.Program(t, "bash")
	if exec.CommandContext(t.Context(), bash, "-c", "declare -n a=b").Run() != nil {
		testkit.Missing(t, "needs bash 4.3 or later")
	}
	return bash
}

// observed runs a script, and returns the settings of each call of "app".
func observed(t *testing.T, script string) []string {
	t.Helper()
	bash, dir := needBash(t), t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "app"), []byte("#!/bin/sh\nenv -0 >\"$(mktemp -p \"$CALLS\" \"$(date +%s%N).XXXX\")\"\n"), 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "srun"), []byte("#!/bin/sh\nexec \"$@\"\n"), 0o755))
	calls := t.TempDir()
	cmd := exec.CommandContext(t.Context(), bash, "-c", long(script))
	cmd.Env = []string{"PATH=" + dir + ":" + os.Getenv("PATH"), "CALLS=" + calls}
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)

	files, err := filepath.Glob(filepath.Join(calls, "*"))
	require.NoError(t, err)
	var all []string
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		all = append(all, shelltest.Values(shelltest.Environ(strings.Split(string(data), "\x00"))))
	}
	require.NotEmpty(t, all)
	return all
}

func predicted(t *testing.T, script string) []string {
	t.Helper()
	var all []string
	for _, launch := range read(t, script).Launches {
		if strings.HasSuffix(launch.Program, "app") {
			all = append(all, shelltest.Values(launch))
		}
	}
	return all
}

func TestAgreesWithBash(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/bash.txtar")
	require.NoError(t, err)
	for _, f := range archive.Files {
		t.Run(f.Name, func(t *testing.T) {
			assert.Equal(t, observed(t, string(f.Data)), predicted(t, string(f.Data)))
		})
	}
}
