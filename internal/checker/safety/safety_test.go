package safety_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader"
	"github.com/rocshmem-go/rocshmem/internal/checker/safety"
	"github.com/rocshmem-go/rocshmem/internal/testing/toy"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// judge returns the verdict on the first value of a file, which is checked with a script.
func judge(t *testing.T, name, text, script string) safety.Verdict {
	t.Helper()
	var survey safety.Survey
	add := func(name, text string) safety.File {
		facts, err := reader.Read(textfile.File{Name: name, Text: text}, reader.Options{Catalog: toy.Catalog{}})
		require.NoError(t, err)
		f := safety.File{File: facts.Files[0], Assignments: facts.Assignments, Path: name}
		survey.Add(name, f)
		return f
	}
	a := add(name, text).Assignments[0]
	add("other.sh", script)
	return survey.Judge(name, a.Name, a.At, a.Value.Texts[0][0].Traits)
}

func TestTheFileAndThePathOfALiteral(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       safety.Reason
	}{
		{"job.sh", "export CAR_FUEL=8G", 0},
		{"job.log", "export CAR_FUEL=8G", safety.Record},
		{"notes", "export CAR_FUEL=8G", safety.Record},
		{"a.md", "```sh\nexport CAR_FUEL=8G\n```", safety.Document},
		{"testdata/job.sh", "export CAR_FUEL=8G", safety.Test},
		{"job.sh", "T=8G\nexport CAR_FUEL=$T", safety.Indirect},
		{"a.toml", `CAR_FUEL = "8G"`, safety.Indirect},
	} {
		assert.Equal(t, c.want, judge(t, c.name, c.text, "true").Reason, c)
	}
}

func TestWhatMayReadTheValue(t *testing.T) {
	for script, want := range map[string]bool{
		"echo $CAR_FUEL":          true,
		"tool CAR_FUEL=8G":        true,
		"env | grep -i fue":       true,
		"v=CAR_$1":                true,
		"env >saved":              true,
		"printenv | cut -d= -f2":  true,
		"export CAR_FUEL=1":       false,
		"unset CAR_FUEL":          false,
		"# env | grep CAR_FUEL":   false,
		"FUEL=1; echo $CAR_DOORS": false,
		"env | grep PATH":         false,
	} {
		verdict := judge(t, "job.sh", "export CAR_FUEL=8G", "true\n"+script)
		assert.Equal(t, want, verdict.Reason == safety.Used, script)
		assert.Equal(t, want, verdict.Use.Line == 2, script)
	}
}
