// Package testkit holds what the tests of several packages share.
package testkit

import (
	"flag"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// Missing ends a test that cannot run on this machine. It skips, except in CI,
// which installs all that the tests need.
func Missing(tb testing.TB, format string, args ...any) {
	tb.Helper()
	if os.Getenv("ROCSHMEM_TEST_NO_SKIP") != "" {
		tb.Fatalf(format, args...)
	}
	tb.Skipf(format, args...)
}

// Program returns the path of a program that the test needs.
func Program(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(tb, "needs %s, which is not installed", name)
	}
	return path
}

// Property checks a property with a fixed seed, unless -rapid.seed gives another.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		require.NoError(t, flag.Set("rapid.seed", "20261225"))
		require.NoError(t, flag.Set("rapid.nofailfile", "true"))
	}
	rapid.Check(t, property)
}

// Table reads a file of tab-separated values, as rows keyed by its first line.
func Table(tb testing.TB, path string) []map[string]string {
	tb.Helper()
	data, err := os.ReadFile(path)
	require.NoError(tb, err)
	lines := strings.Split(strings.TrimSuffix(string(data), "\n"), "\n")
	keys := strings.Split(lines[0], "\t")
	rows := make([]map[string]string, len(lines)-1)
	for i, line := range lines[1:] {
		rows[i] = map[string]string{}
		for j, cell := range strings.Split(line, "\t") {
			rows[i][keys[j]] = cell
		}
	}
	require.NotEmpty(tb, rows)
	return rows
}
