package launcher_test

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/testing/shelltest"
)

// long also spells out the escapes of the tables.
func long(s string) string {
	return strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\r`, "\r", `\0`, "\x00", `\ufeff`, "\ufeff").Replace(shelltest.Long(s))
}

// A row of a table in testdata is a script, and what the real tool gave ./app. Calls
// that differ are set apart by " | ", and "-" is a call with no settings. A third cell,
// "unresolved", marks a row that we cannot work out.
type row struct {
	script, answer string
	unresolved     bool
}

func table(t *testing.T, tool string) []row {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", tool+".tsv"))
	require.NoError(t, err)
	var rows []row
	for line := range strings.Lines(string(data)) {
		cells := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		rows = append(rows, row{cells[0], cells[1], len(cells) > 2})
	}
	return rows
}

// setUp writes a script as job.sh into dir, beside the files that it may name.
func setUp(t *testing.T, dir, script string) {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/files.txtar")
	require.NoError(t, err)
	for _, f := range append(archive.Files, txtar.File{Name: "job.sh", Data: []byte(script + "\n")}) {
		name := filepath.Join(dir, f.Name)
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		require.NoError(t, os.WriteFile(name, []byte(long(string(f.Data))), 0o755))
	}
}

// beside returns the files that a script may name, but for app, which would be followed as a script.
var beside = sync.OnceValue(func() fstest.MapFS {
	archive, err := txtar.ParseFile("testdata/files.txtar")
	if err != nil {
		panic(err)
	}
	tree := fstest.MapFS{}
	for _, f := range archive.Files {
		tree[f.Name] = &fstest.MapFile{Data: []byte(long(string(f.Data)))}
	}
	delete(tree, "app")
	return tree
})

func read(t *testing.T, script string) *fact.Recorder {
	t.Helper()
	f, err := shelltest.Read(long(script), beside())
	require.NoError(t, err, script)
	return f
}

var possibleValues = regexp.MustCompile(`=\?\S*`)

func describe(launches ...fact.Launch) string {
	var all []string
	for _, l := range launches {
		all = append(all, cmp.Or(possibleValues.ReplaceAllString(shelltest.Values(l), "=?"), "-"))
	}
	slices.Sort(all)
	return strings.Join(slices.Compact(all), " | ")
}

// allows reports whether a prediction leaves room for one call of an answer.
func allows(l fact.Launch, call string) bool {
	got := shelltest.Environ(strings.Fields(long(call)))
	for _, v := range l.Env {
		predicted, known := v.Value.Resolved()
		if w, set := got.Get(v.Name); known && (!set || !w.Value.Texts[0].Equal(predicted)) {
			return false
		}
	}
	return l.IsOpen() || !slices.ContainsFunc(got.Env, func(w fact.Variable) bool {
		_, predicted := l.Get(w.Name)
		return !predicted
	})
}

// hold compares our prediction for a row with an answer.
func hold(t *testing.T, r row, answer string) {
	t.Helper()
	launches := slices.DeleteFunc(read(t, r.script).Launches, func(l fact.Launch) bool { return !strings.Contains(l.Program, "./app") })
	if !r.unresolved {
		assert.Equal(t, answer, describe(launches...), r.script)
		return
	}
	assert.Contains(t, describe(launches...), "?", r.script)
	for call := range strings.SplitSeq(answer, " | ") {
		assert.True(t, slices.ContainsFunc(launches, func(l fact.Launch) bool { return allows(l, call) }), "%s: %s is not %s", r.script, call, describe(launches...))
	}
}

func TestRecordedAnswers(t *testing.T) {
	for _, tool := range []string{"slurm", "openmpi", "hydra", "pdsh", "docker", "lmod"} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			for _, r := range table(t, tool) {
				hold(t, r, r.answer)
			}
		})
	}
}
