package place_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/place"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

const name = "CAR_FUEL"

// span returns that of the last occurrence of a part.
func span(f textfile.File, part string) value.Span {
	i := strings.LastIndex(f.Text, part)
	return value.Span{File: f.Name, Line: 1 + strings.Count(f.Text[:i], "\n"), Start: i, End: i + len(part)}
}

// placed returns a finding about the literal 8k in a file, with this advice.
func placed(f textfile.File, advice finding.Advice, traits value.Traits) finding.Finding {
	at := span(f, "8k")
	all := []finding.Finding{{
		Severity: finding.Error, Name: name, Pos: finding.PosOf(at), At: at, Advice: advice,
		Written: finding.Written{Name: span(f, name), Value: value.Literal("8k", at).With(traits)},
	}}
	files := []*fact.File{{File: f, Language: language.Of(f.Name, f.Text)}}
	place.Edits(all, files)
	place.Findings(all, files)
	return all[0]
}

var respell = finding.Advice{Action: finding.Set, Name: name, Value: "8192", Sure: true}

func TestFixAndEdit(t *testing.T) {
	for _, c := range []struct {
		file, text string
		traits     value.Traits
		fix, edit  string
	}{
		{"a.sh", `export CAR_FUEL="8k"`, 0, "CAR_FUEL=8192", "8192"},
		{"a.sh", `export CAR_FUEL=${FUEL:-8k}`, value.Default, "CAR_FUEL=${FUEL:-8192}", "8192"},
		{"a.py", `os.environ["CAR_FUEL"] = "8k"`, 0, `os.environ["CAR_FUEL"] = "8192"`, "8192"},
		{"a.py", `env = {"TOKEN": "x", "CAR_FUEL": "8k"}`, 0, "write 8192 in place of 8k", "8192"},
		{"a.py", `os.environ["CAR_FUEL"] = pick(TOKEN, "8k")`, 0, "write 8192 in place of 8k", "8192"},
		{"a.yaml", "CAR_FUEL: 8k", 0, `CAR_FUEL: "8192"`, `"8192"`},
		{"a.yaml", "- name: CAR_FUEL\n  value: 8k", 0, `value: "8192"`, `"8192"`},
		{"a.ini", "CAR_FUEL: 8k", 0, "CAR_FUEL: 8192", "8192"},
		{"a.py", `text = "CAR_FUEL: 8k"`, 0, "write 8192 in place of 8k", ""},
		{"a.py", "FUEL = '8k'\nos.environ['CAR_FUEL'] = FUEL", value.Borrowed, "write 8192 in place of 8k", "8192"},
	} {
		f := placed(textfile.File{Name: c.file, Text: c.text}, respell, c.traits)
		assert.Equal(t, c.fix, f.Fix, c.text)
		if c.edit == "" {
			assert.Empty(t, f.Edits, c.text)
			assert.NotEmpty(t, f.Held, c.text)
		} else if assert.Len(t, f.Edits, 1, c.text) {
			assert.Equal(t, c.edit, f.Edits[0].Text, c.text)
		}
	}
}

func TestAGuessIsNoEdit(t *testing.T) {
	guess := respell
	guess.Sure = false
	f := placed(textfile.File{Name: "a.sh", Text: "CAR_FUEL=8k"}, guess, 0)
	assert.Equal(t, "CAR_FUEL=8192", f.Fix)
	assert.Empty(t, f.Edits)
}

func TestColumnsCountCharactersAndEditsSavedBytes(t *testing.T) {
	f := placed(textfile.File{Name: "a.sh", Text: "# é\né=1 CAR_FUEL=8k", Mark: "\xff\xfe"}, respell, 0)
	assert.Equal(t, [3]int{2, 14, 16}, [3]int{f.Line, f.Column, f.EndColumn})
	require.Len(t, f.Edits, 1)
	assert.Equal(t, [2]int{2 + 2*17, 2 + 2*19}, [2]int{f.Edits[0].Start, f.Edits[0].End})
}

func TestAnExcerptHasOnlyTheSetting(t *testing.T) {
	f := placed(textfile.File{Name: "a.sh", Text: "T=abc CAR_FUEL=8k app"}, respell, 0)
	assert.Equal(t, "......CAR_FUEL=8k....", strings.ReplaceAll(f.Source, finding.Hidden, "."))
}
