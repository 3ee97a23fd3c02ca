//go:build linux

package release

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// copied returns a copy of a stored folder, since files under testdata count as tests.
func copied(t *testing.T, folder string) string {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", folder))))
	return dir
}

// erase removes from a file what a pattern matches.
func erase(t *testing.T, path, pattern string) {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Regexp(t, pattern, string(data))
	require.NoError(t, os.WriteFile(path, regexp.MustCompile(pattern).ReplaceAll(data, nil), 0o600))
}

type verdict struct {
	exit     int
	findings []finding
}

func check(t *testing.T, dir string) verdict {
	t.Helper()
	got := commandIn(t, dir, nil, "check", "--format", "json", ".")
	return verdict{got.exit, findings(t, got.stdout)}
}

func TestEveryKeyOfAStoredSettingsFileIsObeyed(t *testing.T) {
	for folder, c := range map[string]struct {
		want []finding // none is an error, so only fail-on makes the check fail
		keys []string  // without any one of them, the verdict differs
	}{
		"lists": {
			[]finding{{"job.sh", "warning", "no-effect", "ROCSHMEM_GDA_SQ_SIZE"}},
			[]string{"rocm", "fail-on", "exclude", "allow"},
		},
		"words": {
			[]finding{
				{"job.sh", "note", "misread", "ROCSHMEM_HEAP_SIZE"},
				{"job.sh", "note", "unresolved", "ROCSHMEM_BOOTSTRAP_HOSTID"},
			},
			[]string{"target", "fail-on", "exclude", "allow"},
		},
	} {
		whole := check(t, copied(t, "d2757c7/settings/"+folder))
		assert.Equal(t, verdict{1, c.want}, whole, folder)
		for _, key := range c.keys {
			dir := copied(t, "d2757c7/settings/"+folder)
			erase(t, filepath.Join(dir, ".rocshmem-env.yaml"), "(?m)^"+key+":.*")
			assert.NotEqual(t, whole, check(t, dir), "%s without %s", folder, key)
		}
	}
}

// Each file has one form of the comment, and faults that nothing else silences.
func TestStoredAllowCommentsStillSilence(t *testing.T) {
	dir := copied(t, "d2757c7/allow")
	isFault := func(f finding) bool { return f.Code != "unresolved" }
	with := check(t, dir)
	assert.Zero(t, with.exit)
	assert.False(t, slices.ContainsFunc(with.findings, isFault), "%v", with.findings)

	files, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		erase(t, filepath.Join(dir, file.Name()), "rocshmem-env:")
	}
	without := check(t, dir)
	for _, file := range files {
		here := func(f finding) bool { return f.File == file.Name() && isFault(f) }
		assert.True(t, slices.ContainsFunc(without.findings, here), "%s has nothing to silence", file.Name())
	}
}
