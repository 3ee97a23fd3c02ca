package launcher_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	reader "github.com/rocshmem-go/rocshmem/internal/checker/legacy/old"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// In these tests R_ stands for ROCSHMEM_, and HEAP and NICS for two settings.
var (
	long = strings.NewReplacer("R_A", "ROCSHMEM_A", "R_*", "ROCSHMEM_*", "R_@", "ROCSHMEM_@", "HEAP", "ROCSHMEM_HEAP_SIZE", "NICS", "ROCSHMEM_HCA_LIST",
		`\n`, "\n", `\t`, "\t", `\r`, "\r", `\0`, "\x00", `\ufeff`, "\ufeff").Replace
	short = strings.NewReplacer("ROCSHMEM_HEAP_SIZE", "HEAP", "ROCSHMEM_HCA_LIST", "NICS", "ROCSHMEM_", "R_").Replace
)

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

func read(t *testing.T, script string) job.Job {
	t.Helper()
	dir := t.TempDir()
	setUp(t, dir, script)
	require.NoError(t, os.Remove(filepath.Join(dir, "app"))) // or it would be followed as a script
	j, err := reader.Read(textfile.File{Name: "job.sh", Text: long(script), Tree: textfile.NewTree(os.DirFS(dir))}, "shell")
	require.NoError(t, err)
	require.NoError(t, j.Lost)
	return j
}

func describe(launches ...job.Launch) string {
	var all []string
	for _, l := range launches {
		var vars []string
		for _, v := range l.Vars {
			if v.Unresolved != "" {
				v.Text = "?"
			}
			vars = append(vars, short(v.Name+"="+v.Text))
		}
		if slices.Sort(vars); vars == nil {
			vars = []string{"-"}
		}
		all = append(all, strings.Join(vars, " "))
	}
	slices.Sort(all)
	return strings.Join(slices.Compact(all), " | ")
}

// allows reports whether a prediction leaves room for one call of an answer.
func allows(l job.Launch, call string) bool {
	got := job.FromEnviron(strings.Fields(long(call))).Launches[0]
	for _, v := range l.Vars {
		if w, set := got.Get(v.Name); v.Unresolved == "" && (!set || w.Text != v.Text) {
			return false
		}
	}
	return l.Open || !slices.ContainsFunc(got.Vars, func(w job.Var) bool {
		_, predicted := l.Get(w.Name)
		return !predicted
	})
}

// hold compares our prediction for a row with an answer.
func hold(t *testing.T, r row, answer string) {
	t.Helper()
	launches := slices.DeleteFunc(read(t, r.script).Launches, func(l job.Launch) bool { return !strings.Contains(l.Label, "./app") })
	if !r.unresolved {
		assert.Equal(t, answer, describe(launches...), r.script)
		return
	}
	assert.Contains(t, describe(launches...), "?", r.script)
	for call := range strings.SplitSeq(answer, " | ") {
		assert.True(t, slices.ContainsFunc(launches, func(l job.Launch) bool { return allows(l, call) }), "%s: %s is not %s", r.script, call, describe(launches...))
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
