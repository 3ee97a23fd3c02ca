package diff_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/diff"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem/printout"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/testing/toy"
)

var cars = diff.Comparator{Judge: rules.Judge{Catalog: toy.Catalog{}}}

func dump(t *testing.T, text string) diff.Source {
	t.Helper()
	f, _, err := printout.Read(toy.Catalog{}, "dump", strings.NewReader(text), "")
	require.NoError(t, err)
	return diff.Source{Name: "dump", Facts: f}
}

// file makes a launch of each text, on a line of its own, as the parts of one job. A text has words such
// as CAR_DOORS=2, CAR_DOORS=? for a hole, CAR_DOORS=2|3 for a choice, and the flags open, helper and apart.
func file(name string, launches ...string) diff.Source {
	f := &fact.Facts{Files: []*fact.File{{}}}
	for i, words := range launches {
		at := value.Span{File: name, Line: i + 1}
		l := fact.Launch{Program: string(rune('p' + i)), At: at, Role: fact.Job, Job: 1}
		for word := range strings.FieldsSeq(words) {
			switch name, texts, _ := strings.Cut(word, "="); name {
			case "open":
				l.Open = value.Reason{Cause: value.UnreadFile}
			case "helper":
				l.Role = fact.Helper
			case "apart":
				l.Job = 2
			default:
				l.Set(variable(name, texts, at))
			}
		}
		f.Launches = append(f.Launches, l)
	}
	return diff.Source{Name: name, Facts: f}
}

func variable(name, texts string, at value.Span) fact.Variable {
	v := fact.Variable{Name: name, At: at, Value: value.Value{Why: value.Reason{Cause: value.Branch, At: value.Span{File: at.File, Line: 9}}}}
	for text := range strings.SplitSeq(texts, "|") {
		t := value.Computed(text, at)
		if text == "?" {
			t = value.Unknown(value.Reason{Cause: value.Argument, Subject: "$1", At: at})
		}
		v.Value.Texts = append(v.Value.Texts, t)
	}
	return v
}

// unseen adds an assignment that is not followed to any launch.
func unseen(s diff.Source, name, text string) diff.Source {
	s.Assignments = append(s.Assignments, fact.Assignment{Variable: variable(name, text, value.Span{File: s.Name, Line: 5})})
	return s
}

func outline(all []finding.Finding) (text string) {
	for _, f := range all {
		text += fmt.Sprintf("%v %s %s | ", f.Pos, f.Severity, f.Text())
	}
	return text
}

func compare(t *testing.T, c diff.Comparator, sources ...diff.Source) string {
	t.Helper()
	r, err := c.Sources(sources)
	require.NoError(t, err)
	return outline(r.Findings) + r.Summary()
}

func TestRanks(t *testing.T) {
	for text, want := range map[string]string{
		"0: A=b\n1: CAR_DOORS=4\n2: CAR_DOORS=04": "3 ranks agree",
		"0: A=b\n1: CAR_DOORS=2\n2: CAR_DOORS=2":  "dump:1 error CAR_DOORS: 2 on ranks 1-2; 4 on rank 0 | 3 ranks disagree on 1 setting",
		"0: A=b\n1: CAR_DOORS=x":                  `dump:2 error CAR_DOORS: 4 on rank 0; the refused "x" on rank 1 | 2 ranks disagree on 1 setting`,
		"b: A=b\nc: CAR_NAME=x\na: A=b":           "dump:2 error CAR_NAME: no value on hosts a, b; x on host c | 3 hosts disagree on 1 setting",
		"0: A=b\n2: A=b":                          "dump:1 note the environment of rank 1 is missing | 2 ranks could not be compared in full; 1 unresolved",
		"0: CAR_TOKEN=a\n1: CAR_TOKEN=b":          "2 ranks agree",
	} {
		assert.Equal(t, want, compare(t, cars, dump(t, text)), text)
	}
}

func TestJSONIsNeverShortened(t *testing.T) {
	text := ""
	for i := range 20 {
		text += fmt.Sprintf("h%d: CAR_NAME=n%d\n", i, i)
	}
	r, err := cars.Sources([]diff.Source{dump(t, text)})
	require.NoError(t, err)
	assert.Contains(t, r.Findings[0].Text(), "n7 on host h7; and 12 more values")
	require.Len(t, r.Differences[0].Groups, 20)
	last, err := json.Marshal(r.Differences[0].Groups[19])
	require.NoError(t, err)
	assert.JSONEq(t, `{"value": "n19", "members": [{"file": "dump", "labels": ["h19"]}]}`, string(last))
}

func TestFiles(t *testing.T) {
	const open = " | 2 files could not be compared in full; 1 unresolved"
	gap := file("a", "")
	gap.Gaps = []fact.Gap{{Kind: fact.NamedFile, At: value.Span{File: "a", Line: 3}, Why: value.Reason{Subject: "env.sh"}}}
	for want, a := range map[string]diff.Source{
		"2 files agree": file("a", "CAR_DOORS=4"),
		"b:1 error CAR_DOORS: 2 in a; 4 in b | 2 files disagree on 1 setting":                                       file("a", "CAR_DOORS=2"),
		"a:1 note CAR_DOORS depends on $1, so it is not compared" + open:                                            file("a", "CAR_DOORS=?"),
		"a:3 note env.sh is not read, so what it sets is not checked" + open:                                        gap,
		"a:5 note CAR_DOORS may be set at line 5, which is not followed, so it is not compared" + open:              unseen(file("a", ""), "CAR_DOORS", "2"),
		"a:5 note CAR_DOORS is given another value here, which is not followed, so that is not compared" + open:     unseen(file("a", "CAR_DOORS=4"), "CAR_DOORS", "2"),
		"a:2 note only q is compared, and other launches in this file have other settings" + open:                   file("a", "CAR_DOORS=2", ""),
		"a:1 note p may get settings from what is not read, so those that are not set here are not compared" + open: file("a", "open"),
	} {
		assert.Equal(t, want, compare(t, cars, a, file("b", "")))
	}
	assert.Equal(t, "a:1 error CAR_DOORS: 4 on ranks 0-1 of dump; 2 in a | 2 ranks and 1 file disagree on 1 setting",
		compare(t, cars, dump(t, "0: A=b\n1: A=b"), file("a", "CAR_DOORS=2")))
	_, err := cars.Sources([]diff.Source{file("a", "")})
	assert.ErrorContains(t, err, "nothing to compare")
}

func TestStrict(t *testing.T) {
	strict := cars
	strict.Strict = true
	assert.Equal(t, "b:1 error CAR_TOKEN: ... in a; ... in b | 2 files disagree on 1 setting",
		compare(t, strict, file("a", "CAR_TOKEN=x"), file("b", "CAR_TOKEN=y")))
	assert.Equal(t, "b:1 error CAR_DOORS: 2 in a; 3 in b | 2 files disagree on 1 setting",
		compare(t, strict, file("a", "CAR_DOORS=2", ""), file("b", "CAR_DOORS=3", "")))
	assert.Contains(t, compare(t, strict, file("a", "CAR_DOORS=2", ""), file("b", "")), "cannot be paired: a has 2, but b has 1")
}

func TestParts(t *testing.T) {
	const two, differs = "CAR_DOORS=2", "CAR_DOORS differs between the parts of one job: "
	for _, c := range []struct {
		source diff.Source
		want   string
	}{
		{file("f", two, "", two), "f:1 error " + differs + "2 in p (part 1) and in r (part 3); 4 in q (part 2) | "},
		{file("f", two, "open CAR_DOORS=3"), "f:2 error " + differs + "2 in p (part 1); 3 in q (part 2) | "},
		{file("f", "CAR_DOORS=4", ""), ""},
		{file("f", two, "helper"), ""},
		{file("f", two, "apart"), ""},
		{file("f", two, "CAR_DOORS=?"), ""},
		{file("f", "CAR_DOORS=2|3", "CAR_DOORS=2|3"), ""},
		{file("f", two, "CAR_DOORS=2|3"), "f:2 note CAR_DOORS depends on the condition at line 9, so it is not compared | "},
		{file("f", two, "open"), "f:1 note CAR_DOORS is 2 in p (part 1), but q (part 2) has it only if something that is not read sets it | "},
		{unseen(file("f", two, ""), "CAR_DOORS", "2"), "f:5 note CAR_DOORS may be set at line 5, which is not followed, so it is not compared | "},
		{dump(t, "1: A=b\n0: "+two), "dump:1 error CAR_DOORS: 2 on rank 0; 4 on rank 1 | "},
	} {
		assert.Equal(t, c.want, outline(cars.Parts(c.source.Facts)))
	}
}
