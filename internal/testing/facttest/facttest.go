// Package facttest runs readers on the toy catalog, and writes their facts in a line that a test can compare.
package facttest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/testing/toy"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Case is a name, a text, and what a view of its facts must be.
type Case [3]string

// View writes some of the facts, without the prefix of the names.
type View func(*fact.Facts) []string

// Read returns the facts of a file, whose spans it has checked.
func Read(t require.TestingT, read fact.Reader, f textfile.File) (*fact.Facts, error) {
	r := toy.Recorder(f.Tree)
	if err := read(r, r.Add(f)); err != nil {
		var failure *fact.Error
		require.ErrorAs(t, err, &failure)
		require.Positive(t, failure.At.Line)
		return nil, err
	}
	var all []fact.Variable
	for _, a := range r.Assignments {
		all = append(all, a.Variable)
	}
	for _, l := range r.Launches {
		all = append(all, l.Env...)
	}
	for _, v := range all {
		require.True(t, r.Follows(v.Name), v.Name)
		require.Positive(t, v.At.Line, v.Name)
		for _, p := range slices.Concat(v.Value.Texts...) {
			i := slices.IndexFunc(r.Files, func(f *fact.File) bool { return f.Name == p.At.File })
			if p.Has(value.Verbatim) {
				require.Equal(t, p.S, r.Files[i].Text[p.At.Start:p.At.End])
				require.Equal(t, 1+strings.Count(r.Files[i].Text[:p.At.Start], "\n"), p.At.Line)
			}
		}
	}
	return &r.Facts, nil
}

// Run reads each case as a file of some name, with each kind of line end.
func Run(t *testing.T, read fact.Reader, name string, view View, cases []Case) {
	t.Helper()
	for _, c := range cases {
		for _, text := range []string{c[1], c[1] + "\n", strings.ReplaceAll(c[1]+"\n", "\n", "\r\n")} {
			facts, err := Read(t, read, textfile.File{Name: name, Text: text})
			require.NoError(t, err, text)
			if !assert.Equal(t, c[2], strings.Join(view(facts), "; "), "%s %q", c[0], text) {
				break
			}
		}
	}
}

// Fuzz starts from the texts of cases.
func Fuzz(f *testing.F, read fact.Reader, name string, cases ...[]Case) {
	f.Helper()
	for _, c := range slices.Concat(cases...) {
		f.Add(c[1])
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = Read(t, read, textfile.File{Name: name, Text: text}) // a refusal is fine, and Read checks its form
	})
}

var (
	roles = map[fact.Role]string{fact.Helper: "helper", fact.Program: "program", fact.Job: "job", fact.End: "end"}
	paths = map[fact.Path]string{
		fact.Unseen: "unseen", fact.Straight: "straight", fact.Indirect: "indirect",
		fact.Guarded: "guarded", fact.Transient: "transient", fact.Doubtful: "doubtful",
	}
	claims = map[fact.Claim]string{
		fact.Unclaimed: "unclaimed", fact.Comment: "comment", fact.PassesOn: "passes",
		fact.Assigns: "assigns", fact.Reads: "reads",
	}
)

// Outcome is the view of the launches, the losses, the gaps and the flaws.
func Outcome(facts *fact.Facts) []string {
	var lines []string
	for _, l := range facts.Launches {
		line := roles[l.Role]
		if l.Open.Cause != "" {
			line += " open"
		}
		for _, v := range l.Env {
			line += " " + Variable(v)
		}
		lines = append(lines, line)
	}
	for _, l := range facts.Losses {
		lines = append(lines, fmt.Sprintf("%s %s@%d", l.Barrier.Kind, short(l.Name), l.At.Line))
	}
	for _, g := range facts.Gaps {
		lines = append(lines, fmt.Sprintf("%s @%d", g.Kind, g.At.Line))
	}
	for _, f := range facts.Flaws {
		lines = append(lines, fmt.Sprintf("%s %s@%d", f.Kind.Name, short(f.Name), f.At.Line))
	}
	return lines
}

// Places is the view of the assignments, and then of the claim of each mention in the first file.
func Places(facts *fact.Facts) []string {
	var lines, claimed []string
	for _, a := range facts.Assignments {
		lines = append(lines, paths[a.Path]+" "+Variable(a.Variable))
	}
	for _, c := range facts.Files[0].Claims {
		claimed = append(claimed, claims[c])
	}
	return append(lines, strings.Join(claimed, " "))
}

// Variable gives NAME=a|b@line, with a ? for a hole and a last - if it may be unset.
func Variable(v fact.Variable) string {
	var texts []string
	for _, t := range v.Value.Texts {
		texts = append(texts, strings.ReplaceAll(t.String(), value.Hole, "?"))
	}
	if v.Value.MayBeUnset {
		texts = append(texts, "-")
	}
	return fmt.Sprintf("%s=%s@%d", short(v.Name), strings.Join(texts, "|"), v.At.Line)
}

func short(name string) string { return strings.TrimPrefix(name, "CAR_") }
