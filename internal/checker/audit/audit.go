// Package audit takes one source through the checker: from bytes to facts, and from facts to
// findings that are ready to print. Package check and each command go through it.
package audit

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/lists"
	"github.com/rocshmem-go/rocshmem/internal/checker/place"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem/failure"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/checker/words"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Source is a file, a stream or an environment, with the catalog that it was read by.
type Source struct {
	Name string
	*fact.Facts
	Catalog catalog.Catalog
}

// Read reads a stream, whose other files are in tree. An empty form is detected.
func Read(name string, r io.Reader, tree *textfile.Tree, form string, c catalog.Catalog) (Source, error) {
	facts, err := open(name, r, tree, language.Form(form), c)
	if err == nil {
		lists.Prepare(facts, c)
	}
	return Source{Name: name, Facts: facts, Catalog: c}, err
}

// Environ returns the source for a process with these NAME=value pairs.
func Environ(pairs []string, c catalog.Catalog) Source {
	facts := fact.FromEnviron(pairs, c)
	lists.Prepare(facts, c)
	return Source{Facts: facts, Catalog: c}
}

// Followed returns an error if the source's launches could not be worked out.
func (s Source) Followed() error {
	if len(s.Launches) > 0 {
		return nil
	}
	hint, maySet := "", len(s.Assignments) > 0
	if len(s.Files) > 0 {
		l := s.Files[0].Language
		hint = "(read as " + string(l.Form) + "; --form picks another)"
		maySet = maySet || l.Make && strings.Contains(s.Files[0].Text, "include ")
	}
	for _, g := range s.Gaps {
		switch {
		case g.Kind == fact.WholeFile:
			return fmt.Errorf("%v: %s %s", finding.PosOf(g.At), words.Reason(g.Why, g.At), hint)
		case g.Kind == fact.NoPrintout && !g.AlwaysNoted:
			return fmt.Errorf("%s: %s", s.Name, g.Why.Subject)
		}
		maySet = maySet || g.Kind == fact.BareName
	}
	if maySet {
		return fmt.Errorf("%s: no launch can be worked out from this kind of file, so only 'rocshmem-env check' reads it %s",
			s.Name, hint)
	}
	return nil
}

// Formless reports whether the source is text of no known form that sets nothing, and so tells of no job.
func (s Source) Formless() bool {
	if len(s.Files) == 0 || len(s.Assignments) > 0 {
		return false
	}
	l := s.Files[0].Language
	return l.Open && l.Form == language.Text && l.Kind != language.Record
}

// Single returns the source as the commands that are about one launch take it: with that launch
// alone, and with whatever may set its variables in doubt.
func (s Source) Single(launch fact.Launch) Source {
	s.Facts = s.Only(s.WithDoubts(launch))
	s.Assignments = slices.DeleteFunc(s.Assignments, func(a fact.Assignment) bool { return !a.Path.IsFollowed() })
	s.Losses = slices.DeleteFunc(s.Losses, func(l fact.Loss) bool { return l.Barrier.Kind == fact.Unfollowed })
	s.Gaps = slices.Clone(s.Gaps)
	for i, g := range s.Gaps { // what is not read may replace a default
		s.Gaps[i].AlwaysNoted = g.AlwaysNoted || g.Name == "" && launch.IsOpen()
	}
	return s
}

// Findings returns what the rules find in the source, for a job that runs this library.
func (s Source) Findings(o rocshmem.Options) []finding.Finding {
	return slices.DeleteFunc(s.WithAllEdits(o), func(f finding.Finding) bool { return f.Unlisted })
}

// WithAllEdits is Findings, with those that are past the limit and are kept for their edits.
func (s Source) WithAllEdits(o rocshmem.Options) []finding.Finding {
	found := append(o.Judge(s.Facts, s.Catalog).Check(s.Facts), o.Comparator(s.Catalog).Parts(s.Facts)...)
	place.Edits(found, s.Files)
	found = rules.Limit(finding.Tidy(found))
	place.Findings(found, s.Files)
	return found
}

// WithFailures adds to the findings of a log what its messages say of the job, or else that it has none which we know.
func (s Source) WithFailures(found []finding.Finding, o rocshmem.Options) []finding.Finding {
	if !s.Log {
		return found
	}
	found = slices.DeleteFunc(found, func(f finding.Finding) bool { return f.Kind == finding.Kind(fact.NoPrintout) })
	return append(failure.Explain(s.Name, s.Facts, o.Choice), found...)
}

// IdleGaps returns those that put no value of the source in doubt. They are not worth a note for a file among
// many, each of which is checked for itself. If neither of these files is found, a.sh is such a gap:
//
//	source $SITE/a.sh
//	export N=1
//	source $SITE/b.sh
func (s Source) IdleGaps() map[value.Span]fact.GapKind {
	idle := map[value.Span]fact.GapKind{}
	for _, g := range s.Gaps {
		hidesLaunches := g.Kind == fact.WholeFile && !s.Log
		if g.OnlyIfSet || g.Kind == fact.NoPrintout || g.Name == "" && !g.AlwaysNoted && !hidesLaunches {
			idle[g.At] = g.Kind
		}
	}
	for _, v := range s.Variables() {
		delete(idle, v.Value.Why.At)
		delete(idle, v.Value.Reason().At)
	}
	return idle
}

// Lenient returns the findings as commands other than check count them: only a value that cannot be used is an error.
func (s Source) Lenient(o rocshmem.Options) []finding.Finding {
	all := s.Findings(o)
	for i, f := range all {
		if f.Severity == finding.Error && f.Code != finding.Invalid && f.Code != finding.Conflict && f.Code != finding.Missing {
			all[i].Severity = finding.Warning
		}
	}
	return all
}

// Exported returns the lenient findings of a command that passes the values of the source's
// one launch on, in canonical spelling. Each says what becomes of its value.
func (s Source) Exported(o rocshmem.Options) []finding.Finding {
	launch := s.Main()
	launch.Respelled = fact.AsWritten
	s.Facts = s.Only(launch)
	s.Gaps = slices.Clone(s.Gaps)
	for i, g := range s.Gaps { // whatever may set a value matters here
		s.Gaps[i].AlwaysNoted, s.Gaps[i].OnlyIfSet = g.AlwaysNoted || g.Name == "", false
	}
	all := slices.DeleteFunc(s.Lenient(o), func(f finding.Finding) bool {
		return f.Kind == rules.UnknownValue || f.Kind == rocshmem.MisreadByOlder // respelled, it suits that release too
	})
	for _, v := range rocshmem.Subjects(launch.Env) {
		if v.Unresolved && v.Declared.Name != "" {
			all = append(all, rules.Unchecked(rules.UnknownValue, v.Name, v.At, v.Name+" "+v.Reason()))
		}
	}
	for i, f := range all {
		switch {
		case f.Code == finding.Unresolved:
			all[i].Severity, all[i].Held = finding.Warning, "it is not passed on"
		case f.Code == finding.Misread && f.Advice.Action == finding.Remove:
			all[i] = f.With("It is left out")
		case f.Code == finding.Misread && f.Advice.Sure, f.Code == finding.NoEffect && f.Advice.Action == finding.Add:
			all[i] = f.With("It is passed on as in the fix")
		}
	}
	return finding.Tidy(all)
}

// Over puts the source's one launch over an environment, and returns both as they are then.
// A setting of the source replaces that of the environment under each of its names.
func (s Source) Over(environ []string) (Source, []string) {
	mainName := func(name string) string {
		v, _ := s.Catalog.Lookup(name)
		return cmp.Or(v.Name, name)
	}
	launch := s.Main()
	own := launch.Env
	environ = slices.DeleteFunc(slices.Clone(environ), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.ContainsFunc(own, func(v fact.Variable) bool { return mainName(v.Name) == mainName(name) })
	})
	launch.Env = slices.Concat(Environ(environ, s.Catalog).Main().Env, own)
	for _, v := range own {
		if text, resolved := v.Value.Resolved(); resolved {
			environ = append(environ, v.Name+"="+text.String())
		}
	}
	s.Facts = s.Only(launch)
	return s, environ
}
