package rewrite

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const before, after = "size=8G\n", "size=8589934592\n"

// newFile makes a file that holds before, alone in its folder.
func newFile(t *testing.T) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), "job.sh")
	require.NoError(t, os.WriteFile(name, []byte(before), 0o644))
	return name
}

func fix(name string) error { return File(name, []byte(before), []byte(after)) }

// assertHolds checks a file's content, and that no copy lies beside it.
func assertHolds(t *testing.T, name, want string) {
	t.Helper()
	got, err := os.ReadFile(name)
	require.NoError(t, err)
	assert.Equal(t, want, string(got))
	beside, err := os.ReadDir(filepath.Dir(name))
	require.NoError(t, err)
	assert.Len(t, beside, 1)
}

func TestContentGrowsAndShrinks(t *testing.T) {
	name := newFile(t)
	require.NoError(t, fix(name))
	assertHolds(t, name, after)
	require.NoError(t, File(name, []byte(after), []byte(before)))
	assertHolds(t, name, before)
}

func TestAFileThatChangedMeanwhileIsKept(t *testing.T) {
	name := newFile(t)
	require.NoError(t, os.WriteFile(name, []byte(before+"more\n"), 0o644))
	assert.ErrorContains(t, fix(name), "has changed")
	assertHolds(t, name, before+"more\n")
}

func TestAReadOnlyFileIsKept(t *testing.T) {
	for _, mode := range []os.FileMode{0o444, 0o555, 0o464} {
		name := newFile(t)
		require.NoError(t, os.Chmod(name, mode))
		assert.EqualError(t, fix(name), "it is read-only")
		assertHolds(t, name, before)
	}
}

func TestOnlyARegularFileIsWritten(t *testing.T) {
	assert.EqualError(t, fix(t.TempDir()), "it is not a regular file")
}
