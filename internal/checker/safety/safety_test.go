package safety_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader"
	"github.com/rocshmem-go/rocshmem/internal/checker/safety"
	"github.com/rocshmem-go/rocshmem/internal/testing/toy"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// judge returns a finding with the edit, if it stays, of the first value of a file, which is checked with a script.
func judge(t *testing.T, name, text, script string) finding.Finding {
	t.Helper()
	survey := safety.New(false)
	add := func(name, text string) safety.File {
		facts, err := reader.Read(textfile.File{Name: name, Text: text}, toy.Catalog{}, "")
		require.NoError(t, err)
		f := safety.File{File: facts.Files[0], Assignments: facts.Assignments, Path: name}
		survey.Add(name, f)
		return f
	}
	a := add(name, text).Assignments[0]
	add("other.sh", script)
	found := finding.Finding{Name: a.Name, Edits: []finding.Edit{{Name: a.At, Traits: a.Value.Texts[0][0].Traits}}}
	survey.Hold(name, &found)
	return found
}

func TestTheFileAndThePathOfALiteral(t *testing.T) {
	assert.NotEmpty(t, judge(t, "job.sh", "export CAR_FUEL=8G", "true").Edits)
	for _, c := range []struct{ name, text, held string }{
		{"job.log", "export CAR_FUEL=8G", "^$"},
		{"notes", "export CAR_FUEL=8G", "^$"},
		{"a.md", "```sh\nexport CAR_FUEL=8G\n```", "a document"},
		{"testdata/job.sh", "export CAR_FUEL=8G", "a test"},
		{"job.sh", "T=8G\nexport CAR_FUEL=$T", "may serve more"},
		{"a.toml", `CAR_FUEL = "8G"`, "may serve more"},
	} {
		found := judge(t, c.name, c.text, "true")
		assert.Empty(t, found.Edits, c)
		assert.Regexp(t, c.held, found.Held, c)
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
		found := judge(t, "job.sh", "export CAR_FUEL=8G", "true\n"+script)
		assert.Equal(t, want, found.Edits == nil, script)
		assert.Equal(t, want, strings.HasPrefix(found.Held, "other.sh:2 may use"), script)
	}
}
