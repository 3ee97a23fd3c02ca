package rules_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/testing/toy"
)

func line(n int) value.Span { return value.Span{File: "f", Line: n, Start: 100 * n, End: 100*n + 9} }

func literal(text string, n int) value.Text {
	return value.Literal(text, value.Span{File: "f", Line: n, Start: 100*n + 10, End: 100*n + 10 + len(text)})
}

func hole(cause value.Cause, subject string, n int) value.Text {
	return value.Unknown(value.Reason{Cause: cause, Subject: subject, At: line(n)})
}

func variable(name string, n int, texts ...value.Text) fact.Variable {
	return fact.Variable{Name: name, At: line(n), Value: value.Value{Texts: texts, Why: value.Reason{Cause: value.Branch, At: line(1)}}}
}

// launched returns the facts of a file that assigns the variables, and starts one job with them.
func launched(vars ...fact.Variable) *fact.Facts {
	f := &fact.Facts{Launches: []fact.Launch{{Program: "app", At: line(9), Role: fact.Job}}}
	for _, v := range vars {
		f.Assignments = append(f.Assignments, fact.Assignment{Variable: v, Path: fact.Straight})
		f.Launches[0].Set(v)
	}
	return f
}

func assigned(path fact.Path, v fact.Variable) *fact.Facts {
	return &fact.Facts{Assignments: []fact.Assignment{{Variable: v, Path: path}}}
}

func check(f *fact.Facts) []finding.Finding {
	return finding.Tidy(rules.Judge{Catalog: toy.Catalog{}}.Check(f))
}

func summary(found []finding.Finding) string {
	var all []string
	for _, f := range found {
		all = append(all, strings.TrimSpace(fmt.Sprintf("%d %s %s %s", f.Line, f.Severity, f.Code, f.Name)))
	}
	return strings.Join(all, "; ")
}

func TestValuesAndNames(t *testing.T) {
	for name, c := range map[string]struct {
		facts  *fact.Facts
		want   string
		advice finding.Advice
	}{
		"a good value": {facts: launched(variable("CAR_DOORS", 1, literal("2", 1)))},
		"a refused one": {
			launched(variable("CAR_DOORS", 1, literal("-2", 1))), "1 error invalid CAR_DOORS", finding.Advice{},
		},
		"one that can be repaired": {
			launched(variable("CAR_TURBO", 1, literal("enabled", 1))), "1 error invalid CAR_TURBO",
			finding.Advice{Action: finding.Set, Name: "CAR_TURBO", Value: "1"},
		},
		"a slip": {
			launched(variable("CAR_DORS", 1, literal("2", 1))), "1 error unknown CAR_DORS",
			finding.Advice{Action: finding.Rename, Name: "CAR_DOORS"},
		},
		"a name near none": {
			assigned(fact.Unseen, variable("CAR_WINGS", 1, literal("2", 1))), "1 warning unknown CAR_WINGS", finding.Advice{Action: finding.Remove},
		},
		"two names that agree": {facts: launched(variable("CAR_FUEL", 1, literal("16", 1)), variable("CAR_PETROL", 2, literal("0x10", 2)))},
		"two that do not": {
			facts: launched(variable("CAR_FUEL", 1, literal("16", 1)), variable("CAR_PETROL", 2, literal("17", 2))),
			want:  "2 error conflict CAR_PETROL",
		},
	} {
		t.Run(name, func(t *testing.T) {
			found := check(c.facts)
			require.Equal(t, c.want, summary(found))
			if len(found) > 0 {
				assert.Equal(t, c.advice, found[0].Advice)
			}
		})
	}
}

func TestThePathDecidesTheSeverity(t *testing.T) {
	for path, want := range map[fact.Path]string{
		fact.Straight:  "1 error invalid CAR_DOORS",
		fact.Indirect:  "1 error invalid CAR_DOORS",
		fact.Unseen:    "1 error invalid CAR_DOORS",
		fact.Guarded:   "1 note unresolved CAR_DOORS",
		fact.Doubtful:  "1 note unresolved CAR_DOORS",
		fact.Transient: "",
	} {
		assert.Equal(t, want, summary(check(assigned(path, variable("CAR_DOORS", 1, literal("many", 1))))), path)
		assert.Empty(t, check(assigned(path, variable("CAR_DOORS", 1, literal("2", 1)))), path)
	}
	assert.Equal(t, "1 error unknown CAR_DORS", summary(check(assigned(fact.Guarded, variable("CAR_DORS", 1, literal("2", 1))))))
	f := launched(variable("CAR_DOORS", 1, literal("many", 1)))
	f.Assignments[0].Path = fact.Guarded
	assert.Equal(t, "1 note unresolved CAR_DOORS", summary(check(f)), "a launch may get it")
}

func TestAFindingStandsWhereTheValueIsToBeChanged(t *testing.T) {
	bad := literal("many", 1)
	handedOn := launched(variable("CAR_DOORS", 1, bad), variable("CAR_DOORS", 2, bad, literal("2", 2)))
	assert.Equal(t, "1 error invalid CAR_DOORS", summary(check(handedOn)))

	borrowed := literal("-1", 1).With(value.Borrowed)
	assert.Equal(t, "3 error invalid CAR_DOORS; 5 error invalid CAR_DOORS",
		summary(check(launched(variable("CAR_DOORS", 3, borrowed), variable("CAR_DOORS", 5, borrowed)))))
}

func TestNotes(t *testing.T) {
	command := hole(value.Command, "count", 1)
	gap := fact.Gap{Kind: fact.NamedFile, At: line(4), Why: value.Reason{Cause: value.UnreadFile, Subject: "x.env"}}
	withGap := func(f *fact.Facts, g fact.Gap) *fact.Facts {
		f.Gaps = append(f.Gaps, g)
		return f
	}
	for name, c := range map[string]struct {
		facts *fact.Facts
		want  string
	}{
		"a hole":                       {launched(variable("CAR_DOORS", 1, command)), "1 note unresolved CAR_DOORS"},
		"only where it is brought in":  {launched(variable("CAR_DOORS", 1, command), variable("CAR_DOORS", 2, command)), "1 note unresolved CAR_DOORS"},
		"every possibility is checked": {launched(variable("CAR_DOORS", 1, literal("2", 1), literal("4", 2))), ""},
		"one of them is wrong":         {launched(variable("CAR_DOORS", 1, literal("2", 1), literal("x", 2))), "2 error invalid CAR_DOORS"},
		"the caller's own value":       {launched(variable("CAR_DOORS", 1, hole(value.Outside, "CAR_DOORS", 1), literal("2", 1))), ""},
		"another variable's":           {launched(variable("CAR_DOORS", 1, hole(value.Outside, "N", 1))), "1 note unresolved CAR_DOORS"},
		"a gap beside a setting":       {withGap(launched(variable("CAR_DOORS", 1, literal("2", 1))), gap), "4 note unresolved"},
		"a gap beside none":            {withGap(launched(), gap), ""},
		"a gap for one setting":        {withGap(launched(), fact.Gap{Kind: gap.Kind, At: line(4), Name: "CAR_FUEL"}), "4 note unresolved CAR_FUEL"},
		"a source that is incomplete":  {withGap(launched(), fact.Gap{Kind: gap.Kind, At: line(4), AlwaysNoted: true}), "4 note unresolved"},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, summary(check(c.facts))) })
	}
}

func TestLosses(t *testing.T) {
	loss := func(name string, launch int, perhaps value.Cause) fact.Loss {
		return fact.Loss{
			Variable: variable(name, 1, literal("2", 1)), Launch: line(launch), Perhaps: value.Reason{Cause: perhaps},
			Barrier: fact.Barrier{Kind: fact.NewContainer, Who: "docker run", At: line(launch)},
		}
	}
	found := check(&fact.Facts{Losses: []fact.Loss{loss("CAR_DOORS", 3, value.Command), loss("CAR_DOORS", 4, ""), loss("CAR_DOORS", 5, "")}})
	require.Equal(t, "1 warning not-forwarded CAR_DOORS", summary(found))
	assert.Equal(t, "CAR_DOORS does not reach the job: at line 4, docker run gives a container only what is named", found[0].Text())
	assert.Equal(t, "-e CAR_DOORS", found[0].Fix)
	assert.Equal(t, []finding.Pos{{File: "f", Line: 4}}, found[0].Related)

	assert.Equal(t, "1 note unresolved CAR_DOORS", summary(check(&fact.Facts{Losses: []fact.Loss{loss("CAR_DOORS", 3, value.Command)}})))
	assert.Empty(t, check(&fact.Facts{Losses: []fact.Loss{loss("CAR_WINGS", 3, "")}}), "nothing would read it")
}

func TestFindingsOfOneCause(t *testing.T) {
	found := check(launched(
		variable("CAR_DOORS", 1, literal("x", 1)), variable("CAR_DOORS", 2, literal("x", 2)), variable("CAR_DOORS", 3, literal("y", 3))))
	require.Len(t, found, 3)
	assert.Equal(t, found[0].Cause(), found[1].Cause())
	assert.NotEqual(t, found[0].Cause(), found[2].Cause())
}

func TestOnlyAValuesOwnTextIsShown(t *testing.T) {
	shown := func(name string, text value.Text) string {
		return rules.Judge{Catalog: toy.Catalog{}}.Subject(variable(name, 1, text)).Text
	}
	assert.Equal(t, "4,...", shown("CAR_DOORS", literal("4,TOKEN=hunter2", 1)))
	assert.Equal(t, "many", shown("CAR_DOORS", literal("many", 1)))
	assert.Equal(t, "...", shown("CAR_DOORS", literal("hunter2", 1).With(value.Borrowed)))
	assert.Equal(t, "-4", shown("CAR_DOORS", literal("-4", 1).With(value.Borrowed)))
	assert.Equal(t, "red ...", shown("CAR_NAME", literal("red --token hunter2", 1)))
}

func TestLimit(t *testing.T) {
	all := make([]finding.Finding, 1003)
	for i := range all {
		all[i] = finding.Finding{Severity: finding.Error, Pos: finding.Pos{File: "f", Line: i + 1}}
	}
	all[1002].Edits = []finding.Edit{{Text: "1"}}
	kept := rules.Limit(all)
	require.Len(t, kept, 1002)
	assert.True(t, kept[1001].Unlisted, "it is kept for its edit")
	assert.Equal(t, "left out: 3 more errors", kept[1000].Text())
}
