package check_test

import (
	"context"
	"fmt"
	"io/fs"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/check"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

// In these tests ¤ stands for ROCSHMEM_HEAP_SIZE, and BAD for a statement that draws one error.
var long = strings.NewReplacer("BAD", "export ROCSHMEM_HEAP_SIZE=8G", "¤", "ROCSHMEM_HEAP_SIZE", "GOOD", "8589934592").Replace

// tree makes files from pairs of a name and a text.
func tree(pairs ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for pair := range slices.Chunk(pairs, 2) {
		files[pair[0]] = &fstest.MapFile{Data: []byte(long(pair[1]))}
	}
	return files
}

func run(t *testing.T, fsys fs.FS, opts check.Options, paths ...string) (*check.Result, string) {
	t.Helper()
	result, err := check.Paths(t.Context(), fsys, paths, opts)
	require.NoError(t, err)
	var found []string
	for _, f := range result.Findings {
		found = append(found, fmt.Sprintf("%s@%s:%d", f.Code, f.File, f.Line))
	}
	return result, strings.Join(found, " ")
}

func TestALargeTreeIsCheckedWhole(t *testing.T) {
	pairs := []string{"a.sh", "HEAP=8G\nsource z/job.sh\n./app", "z/job.sh", "export ¤=$HEAP", "z/last.sh", "BAD"}
	for i := range 9000 {
		pairs = append(pairs, fmt.Sprint("m/", i, ".c"), "int x;")
	}
	result, found := run(t, tree(pairs...), check.Options{}, ".")
	assert.Equal(t, "misread@z/job.sh:1 misread@z/last.sh:1", found)
	assert.Equal(t, 9003, result.Files)
}

func TestAFolderIsWalked(t *testing.T) {
	files := tree(
		".git/config.sh", "BAD", ".git/info/exclude", "mine.sh", "mine.sh", "BAD", ".gitignore", "*.gen.sh\r\nbuild/\r\n", "a.gen.sh", "BAD", "build/a.sh", "BAD",
		".github/workflows/ci.yml", "env:\n  ¤: 8G", "jobs/.gitignore", "!kept.gen.sh", "jobs/kept.gen.sh", "BAD", "jobs/other.gen.sh", "BAD",
		".rocshmem-env.yaml", "exclude: [third_party, /old.sh]", "old.sh", "BAD", "jobs/old.sh", "BAD", "x/third_party/a.sh", "BAD",
		"app", "\x7fELF\x00BAD", "notes.md", "nothing", "broken.sh", "if then", "wide.env", "", "large.txt", strings.Repeat("x ", 128<<10-3)+"\nBAD",
	)
	files["wide.env"].Data = []byte("\xff\xfe" + strings.Join(strings.Split(long("¤=8G"), ""), "\x00") + "\x00")
	files["link.sh"] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("old.sh")}

	result, found := run(t, files, check.Options{}, ".")
	assert.Equal(t, "misread@.github/workflows/ci.yml:2 misread@jobs/kept.gen.sh:1 misread@jobs/old.sh:1 misread@large.txt:2 misread@wide.env:1", found)
	assert.Equal(t, 9, result.Files)
	assert.True(t, result.Failed)

	_, found = run(t, files, check.Options{}, "jobs")
	assert.Equal(t, "misread@jobs/kept.gen.sh:1 misread@jobs/old.sh:1", found, "the files above a folder apply")
	_, found = run(t, files, check.Options{}, "old.sh", "build", "x/third_party")
	assert.Equal(t, "misread@old.sh:1 misread@build/a.sh:1 misread@x/third_party/a.sh:1", found, "what is named is checked")
}

func TestASourcedFileIsReportedOnce(t *testing.T) {
	files := tree(
		"env.sh", "ROCSHMEM_BACKEND=gda\nBAD\nexport ROCSHMEM_MAX_NUM_TEAMS=$TEAMS",
		"a.sh", "TEAMS=-1\nset -a\nsource env.sh\nsrun ./app", "b.sh", "TEAMS=4\nset -a\nsource env.sh\nsrun ./app",
	)
	_, found := run(t, files, check.Options{}, ".")
	assert.Equal(t, "misread@env.sh:2 invalid@env.sh:3", found)

	files = tree("env.sh", "export ¤=GOOD", "a.sh", ". env.sh\ndocker run img", "b.sh", ". env.sh\n\ndocker run img")
	result, found := run(t, files, check.Options{}, ".")
	assert.Equal(t, "not-forwarded@env.sh:1", found)
	assert.Contains(t, result.Findings[0].Message, "a.sh:2, docker run")
	assert.Contains(t, result.Findings[0].Message, "1 more job")
}

func TestAFolderIsNoLaxerThanItsFiles(t *testing.T) {
	for want, files := range map[string][]string{
		"misread@env.sh:1":       {"env.sh", "BAD", "a/.rocshmem-env.yaml", "allow: misread", "a/job.sh", "source ../env.sh\nsrun ./app"},
		"misread@site.sh:1":      {".gitignore", "site.sh", "site.sh", "BAD", "job.sh", `. "$(dirname "$0")/site.sh"` + "\nsrun ./app"},
		"misread@common:1":       {"common", "export ¤=$HEAP", "job.sh", "HEAP=8G; source ./common\nsrun ./app"},
		"misread@job.env:1":      {"job.env", "¤=${HEAP:-GOOD}", ".env", "HEAP=8G", "compose.yaml", "services:\n  a:\n    env_file: [job.env]"},
		"misread@each.sh:1":      {"each.sh", `for p in NVSHMEM ROCSHMEM; do export "${p}_HEAP_SIZE=8G"; done; srun ./app`},
		"not-forwarded@job.sh:1": {"job.sh", "¤=GOOD\nvllm serve model"},
		"unresolved@b.sh:2":      {"env.sh", "export ¤=$HEAP", "a.sh", "HEAP=GOOD; source env.sh\n./app", "b.sh", "HEAP=8G; export ¤=GOOD\nsource $ELSEWHERE/x/env.sh\n./app"},
	} {
		_, found := run(t, tree(files...), check.Options{}, ".")
		assert.Equal(t, want, found)
	}
	result, _ := run(t, tree("env.sh", "export ¤=8", "z/.rocshmem-env.yaml", "fail-on: warning", "z/job.sh", "source ../env.sh"), check.Options{}, ".")
	assert.True(t, result.Failed, "a caller's own fail-on")
	result, _ = run(t, tree("job.sh", "BAD\nexit\n\x00\x01"), check.Options{}, ".")
	assert.True(t, result.Failed, "a script with a payload")
	result, _ = run(t, tree("env.sh", "export ¤=GOOD", "install.sh", ". ./env.sh\nexit\n\x00\x01"), check.Options{}, ".")
	assert.False(t, result.Failed, "a payload, and no setting")
	result, _ = run(t, tree(), check.Options{}, ".")
	assert.Equal(t, []string{"no text file was found to check"}, result.Notices)
}

// guarded fails for one file, and records all that is opened.
type guarded struct {
	files  fstest.MapFS
	opened *sync.Map
}

func (g guarded) Open(name string) (fs.File, error) {
	if g.opened.Store(name, true); name == "b.sh" {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrPermission}
	}
	return g.files.Open(name)
}

func TestOnlyTheFSIsRead(t *testing.T) {
	g := guarded{tree("a.sh", "BAD", "b.sh", "BAD", "c.sh", "source check_test.go\nsource /etc/passwd\nBAD"), &sync.Map{}}
	result, found := run(t, g, check.Options{}, "a.sh", "b.sh", "c.sh")
	assert.Equal(t, "misread@a.sh:1 unresolved@c.sh:1 unresolved@c.sh:2 misread@c.sh:3", found)
	require.Len(t, result.Unreadable, 1)
	assert.ErrorIs(t, result.Unreadable[0], fs.ErrPermission)
	assert.Contains(t, result.Findings[2].Message, "not exist")
	_, asked := g.opened.Load("check_test.go")
	assert.True(t, asked)
	for name := range g.opened.Range {
		assert.True(t, fs.ValidPath(name.(string)), name)
	}
}

func TestComments(t *testing.T) {
	const allow = "rocshmem-env" + ": allow"
	for _, c := range [][3]string{
		{"a.sh", "BAD # " + allow + " misread\nBAD", "misread@a.sh:2"},
		{"a.sh", "# " + allow + " unknown, misread because I say so\n# more\nBAD ROCSHMEM_HEAPSIZE=1", ""},
		{"a.sh", "# " + allow + " misread\nmpirun \\\n -x ¤=8G ./app", ""},
		{"a.sh", "# " + allow + " misread\n\nBAD", "unused-allow@a.sh:1 misread@a.sh:3"},
		{"a.sh", "BAD # " + allow + " misred", "misread@a.sh:1 unused-allow@a.sh:1"},
		{"a.sh", "true # " + allow + " misread", "unused-allow@a.sh:1"},
		{"a.sh", "BAD # " + allow + " misread, since I say so", ""},
		{"a.sh", "BAD # rocshmem-env" + ": ignore misread", "misread@a.sh:1 unused-allow@a.sh:1"},
		{"a.sh", `BAD; echo "use # ` + allow + ` misread"`, "misread@a.sh:1"},
		{"a.sh", "# " + allow + " misread\n#BAD\nBAD", "unused-allow@a.sh:1 misread@a.sh:3"},
		{"a.sh", "export ¤=$1 # " + allow + " misread", "unresolved@a.sh:1"},
		{"Dockerfile", "FROM a\nENV A=1 \\\n# " + allow + " misread\n ¤=8G \\\n ROCSHMEM_BOOTSTRAP_TIMEOUT=2m", "misread@Dockerfile:5"},
		{"a.yaml", "# " + allow + " misread\r\n- name: ¤\r\n  value: 8G\r\n", ""},
		{"a.lua", `setenv("¤", "8G") -- ` + allow + " misread", ""},
		{"a.md", "Write `# " + allow + " misread`.\n<!-- " + allow + " misread -->\n```sh\nBAD\n```", ""},
	} {
		_, found := run(t, tree(c[0], c[1]), check.Options{}, ".")
		assert.Equal(t, c[2], found, c[1])
	}
}

func TestAllow(t *testing.T) {
	files := tree("a.sh", "BAD\nexport ROCSHMEM_TURBO=1")
	for allow, want := range map[string]string{
		"misread": "unknown@a.sh:2", "heap_size": "unknown@a.sh:2", "ROCSHMEM_*": "", "*_SIZE": "unknown@a.sh:2", "TURBO": "misread@a.sh:1",
		"ROCSHMEM_MINE": "misread@a.sh:1 unknown@a.sh:2",
	} {
		_, found := run(t, files, check.Options{Allow: []string{allow}}, "a.sh")
		assert.Equal(t, want, found, allow)
	}
	for _, allow := range []string{"misred", "HEAP_SZE", "NCCL_*", "[", "", long("¤=8G")} {
		_, err := check.Paths(t.Context(), files, []string{"a.sh"}, check.Options{Allow: []string{allow}})
		assert.ErrorContains(t, err, "cannot allow", allow)
	}
}

func TestPolicies(t *testing.T) {
	files := tree(
		".rocshmem-env.yaml", "\ufeffrocm: 6.4\nfail-on: warning\nallow: unknown", "a/job.sh", "export ¤=0x100000000 ROCSHMEM_TURBO=1",
		"b/.rocshmem-env.yaml", "target: go", "b/job.sh", "BAD", "c/job.sh", "export ¤=1024",
	)
	result, found := run(t, files, check.Options{}, "a/job.sh")
	assert.Equal(t, "misread@a/job.sh:1", found)
	assert.Equal(t, check.Error, result.Findings[0].Severity)
	_, found = run(t, files, check.Options{ROCm: "7.2"}, "a")
	assert.Empty(t, found, "an option wins")

	result, _ = run(t, files, check.Options{}, "b")
	assert.False(t, result.Failed, "the nearest file counts")
	result, _ = run(t, files, check.Options{}, "c")
	assert.True(t, result.Failed)
	result, _ = run(t, files, check.Options{FailOn: check.Error}, "c")
	assert.False(t, result.Failed)

	for text, want := range map[string]string{
		"excludes: [a]": `line 1: there is no key "excludes"`, "rocm: 9": "hygon", "fail-on: never": "choose from", "allow: [misred]": "cannot allow",
		"target: [go]": "takes a word", "a: b: c": "mapping values", "- a": "a YAML mapping", "exclude: [*.md]": "quotes", "rocm: 6.4\n---\nrocm: 7.2": "more than one",
	} {
		_, err := check.Paths(t.Context(), tree(".rocshmem-env.yaml", text), []string{"."}, check.Options{})
		assert.ErrorContains(t, err, ".rocshmem-env.yaml: ", text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestAPolicyUnderAWrongNameIsRefused(t *testing.T) {
	_, err := check.Paths(t.Context(), tree("a/.rocshmem-env.yml", "rocm: 6.4"), []string{"."}, check.Options{})
	assert.ErrorContains(t, err, "name this file .rocshmem-env.yaml")
}

func TestConcurrentChecksAgree(t *testing.T) {
	files := fstest.MapFS{}
	for i := range 50 {
		files[fmt.Sprint(i%7, "/", i, ".sh")] = &fstest.MapFile{Data: []byte(long("source ../0/0.sh\nBAD\nA=$'a\\tb' B=$(printf %s $((1<<3))); srun ./app"))}
	}
	want, _ := run(t, files, check.Options{}, ".")
	require.Len(t, want.Findings, 50)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			got, err := check.Paths(t.Context(), files, []string{"."}, check.Options{})
			if assert.NoError(t, err) {
				assert.Equal(t, want.Findings, got.Findings)
			}
		})
	}
	group.Wait()
}

func TestNoLibraryIsLoaded(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), testkit.Program(t, "go"), "list", "-deps", ".").Output()
	require.NoError(t, err)
	assert.Contains(t, string(out), "mvdan.cc/sh")
	assert.NotContains(t, string(out), "purego")
}

func TestAResultCanBeFiltered(t *testing.T) {
	result, _ := run(t, tree("a.sh", "BAD\nexport ROCSHMEM_TURBO=1"), check.Options{}, "./a.sh")
	result.Findings = result.Findings[1:]
	var text strings.Builder
	require.NoError(t, result.Write(&text, "text"))
	assert.Contains(t, text.String(), "0 errors, 1 warning")
	assert.Empty(t, result.Changes())
}

func TestBadCalls(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := check.Paths(ended, tree("a.sh", "BAD"), []string{"a.sh"}, check.Options{})
	assert.ErrorIs(t, err, context.Canceled)
	_, err = check.Environ(ended, nil, check.Options{})
	assert.ErrorIs(t, err, context.Canceled)
	_, err = check.Paths(t.Context(), nil, []string{"."}, check.Options{})
	assert.Error(t, err)
	for _, opts := range []check.Options{{ROCm: "7.1"}, {Target: "rust"}, {FailOn: "fatal"}, {Form: "toml"}, {Launch: "2"}} {
		_, err = check.Environ(t.Context(), nil, opts)
		assert.Error(t, err, opts)
	}
	assert.Error(t, new(check.Result).Write(&strings.Builder{}, "xml"))
}
