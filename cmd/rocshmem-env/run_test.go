package main

import (
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// terminal stands for the standard streams of a command that runs in this process, which is many times
// quicker than to start it. No test that uses it may be parallel.
type terminal struct{ in, out, err *os.File }

func newTerminal(t *testing.T) terminal {
	t.Helper()
	dir := t.TempDir()
	create := func(name string) *os.File {
		f, err := os.OpenFile(filepath.Join(dir, name), os.O_RDWR|os.O_CREATE, 0o600)
		require.NoError(t, err)
		t.Cleanup(func() { f.Close() })
		return f
	}
	return terminal{create("in"), create("out"), create("err")}
}

// run runs the command, and returns its exit code and what it printed.
func (term terminal) run(t *testing.T, stdin string, args ...string) (exit int, stdout, stderr string) {
	t.Helper()
	start, err := term.in.Seek(0, io.SeekEnd)
	require.NoError(t, err)
	_, err = term.in.WriteAt([]byte(stdin), start)
	require.NoError(t, err)

	was := terminal{os.Stdin, os.Stdout, os.Stderr}
	defer func() { os.Stdin, os.Stdout, os.Stderr = was.in, was.out, was.err }()
	os.Stdin, os.Stdout, os.Stderr = term.in, term.out, term.err
	out, errs := follow(t, term.out), follow(t, term.err)
	return run(args), out(), errs()
}

// follow returns a function that gives what has been written to f since.
func follow(t *testing.T, f *os.File) func() string {
	t.Helper()
	start, err := f.Seek(0, io.SeekCurrent)
	require.NoError(t, err)
	return func() string {
		text, err := io.ReadAll(io.NewSectionReader(f, start, math.MaxInt64-start))
		require.NoError(t, err)
		return string(text)
	}
}

// clearEnvironment empties the environment for the rest of a test.
func clearEnvironment(t *testing.T) {
	t.Helper()
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); name != "" && name != "TMPDIR" {
			t.Setenv(name, "") // which restores it
			require.NoError(t, os.Unsetenv(name))
		}
	}
}
