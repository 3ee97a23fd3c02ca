// Package safety decides which edits "check --fix" may make.
//
// It knows no dangers. An edit is safe only if three things are shown:
//
//  1. Its file is of a kind that defines jobs or images.
//  2. Its literal goes straight into an environment.
//  3. Every other occurrence of the name, in the code of the checked files, is an
//     assignment, passes the variable on under its own name, or is a comment.
//
// So whatever this package does not understand holds an edit back.
package safety

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Reason is why an edit is not safe. The zero Reason is that of a safe one.
type Reason uint8

// The reasons. The first four hold under any flag.
const (
	Record   Reason = iota + 1 // the file tells what was, or is of no known kind
	Document                   // the file is a document or a notebook, and was not named
	Test                       // the file is a test, and was not named
	NotCode                    // the literal is in a notebook's output or prose
	Indirect                   // the literal is not seen to go straight into an environment
	Used                       // the name occurs in a way that may read the value
)

// Verdict is the answer for one edit.
type Verdict struct {
	Reason Reason
	// Use is the place that may read the value, if the reason is Used.
	Use finding.Pos
}

// Allows reports whether the edit may be made, with or without --unsafe-fixes.
func (v Verdict) Allows(unsafe bool) bool { return v.Reason == 0 || unsafe && v.Reason >= Indirect }

// File is one file that a check has read.
type File struct {
	job.File
	// Path is the file's place in its repository, which tells whether it is a test.
	Path string
	// Named means that the user gave its own path, and not that of a folder.
	Named bool
	// Sourced means that a job takes variables from it.
	Sourced bool
	// Followed means that a reader has read it to its end.
	Followed bool
	// Unfollowed holds the values of the file that its reader did not see go anywhere.
	Unfollowed []job.Var
}

// Survey knows how the checked files use each name. It looks only at names that it is asked about.
type Survey struct {
	files []*surveyed
	byKey map[string]*surveyed
	uses  map[string]*finding.Pos // by name: the first place that may read it, or nil
}

type surveyed struct {
	File
	language    language
	occurrences map[string][]occurrence // by name
	unfollowed  map[job.Claim]bool
}

// Add makes f known under a key that is the same for all of its names. All files
// must be added before the first call of Judge.
func (s *Survey) Add(key string, f File) {
	if s.byKey == nil {
		s.byKey, s.uses = map[string]*surveyed{}, map[string]*finding.Pos{}
	}
	known := s.byKey[key]
	if known == nil {
		known = &surveyed{File: f, occurrences: map[string][]occurrence{}, unfollowed: map[job.Claim]bool{}}
		s.files, s.byKey[key] = append(s.files, known), known
	}
	known.Named = known.Named || f.Named
	known.Sourced = known.Sourced || f.Sourced
	for _, v := range f.Unfollowed {
		known.unfollowed[job.Claim{Name: v.Name, Pos: finding.Pos{Line: v.Pos.Line}}] = true
	}
}

// Judge says whether an edit of a name's value is safe, in the file of a key.
func (s *Survey) Judge(key, name string, e finding.Edit) Verdict {
	f := s.byKey[key]
	if f == nil {
		return Verdict{Reason: Record}
	}
	edited := f.at(name, e.Name.Start)
	switch kind := f.kind(); {
	case kind == record, kind == unknown:
		return Verdict{Reason: Record}
	case edited.use == inert:
		return Verdict{Reason: NotCode}
	case !f.Named && (kind == document || kind == notebook):
		return Verdict{Reason: Document}
	case !f.Named && isTest(f.Path):
		return Verdict{Reason: Test}
	case edited.use != straight || e.Traits.Has(value.Borrowed) || f.unfollowed[job.Claim{Name: name, Pos: finding.Pos{Line: e.Line}}]:
		return Verdict{Reason: Indirect}
	}
	if use := s.firstUse(name); use != nil {
		return Verdict{Reason: Used, Use: *use}
	}
	return Verdict{}
}

func (s *Survey) firstUse(name string) *finding.Pos {
	use, known := s.uses[name]
	if known {
		return use
	}
	for _, f := range s.files {
		if f.kind() == record || f.kind() == document && !f.Named {
			continue // nothing runs it
		}
		all := f.of(name)
		if i := slices.IndexFunc(all, func(o occurrence) bool { return o.use == unexplained }); i >= 0 {
			use = &finding.Pos{File: f.Name, Line: 1 + strings.Count(f.Text[:all[i].start], "\n")}
			break
		}
	}
	s.uses[name] = use
	return use
}

func (f *surveyed) kind() kind {
	if f.language.explain == nil {
		f.language = languageOf(f.File)
	}
	return f.language.kind
}

// of returns the occurrences of a name, each with its use.
func (f *surveyed) of(name string) []occurrence {
	all, known := f.occurrences[name]
	if !known {
		t := newText(f.Text, name)
		if len(t.found) > 0 && f.kind() != record {
			t.explainComments(f.Name)
			f.language.explain(t, f.File)
		}
		all, f.occurrences[name] = t.found, t.found
	}
	return all
}

// at returns the occurrence of a name that holds an offset.
func (f *surveyed) at(name string, offset int) occurrence {
	if found := (text{found: f.of(name)}).between(offset, offset+1); len(found) > 0 {
		return found[0]
	}
	return occurrence{}
}
