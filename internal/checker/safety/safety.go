// Package safety decides which edits "check --fix" may make. It reads facts, and parses no language.
//
// It knows no dangers. An edit is safe only if three things are shown:
//
//  1. Its file is of a kind that defines jobs or images.
//  2. Its literal goes straight into an environment.
//  3. Every other occurrence of the name, in the code of the checked files, is such an
//     assignment, passes the variable on under its own name, or is a comment.
//
// So whatever no reader has understood holds an edit back.
package safety

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Reason is why an edit is not safe. The zero Reason is that of a safe one.
type Reason uint8

// The reasons. The first three hold under any flag.
const (
	Record   Reason = iota + 1 // the file tells what was, or is of no known kind
	Document                   // the file is a document or a notebook, and was not named
	Test                       // the file is a test, and was not named
	Indirect                   // the literal is not seen to go straight into an environment
	Used                       // the name occurs in a way that may read the value
)

// Verdict is the answer for one edit.
type Verdict struct {
	Reason Reason
	// Use is the place that may read the value, if the reason is Used.
	Use value.Span
}

// Allows reports whether the edit may be made, with or without --unsafe-fixes.
func (v Verdict) Allows(unsafe bool) bool { return v.Reason == 0 || unsafe && v.Reason >= Indirect }

// File is one file that a check has read, as one source saw it.
type File struct {
	*fact.File
	// Assignments are those of the source. They may be in other files too.
	Assignments []fact.Assignment
	// Path is the file's place in its repository, which tells whether it is a test.
	Path string
	// Named means that the user gave its own path, and not that of a folder.
	Named bool
	// Sourced means that a job takes variables from it.
	Sourced bool
}

// Survey knows how the checked files use each name. The zero Survey is empty.
type Survey struct {
	files []*surveyed
	byKey map[string]*surveyed
	uses  map[string]value.Span // by name: the first place that may read it, or zero
}

type surveyed struct {
	File
	kind language.Kind
	// claims has the claim on each mention, by its end, and indirect has the assignments among them that are not straight.
	claims   map[int]fact.Claim
	indirect map[int]bool
}

// Add makes f known under a key that is the same for all of its names. All files
// must be added before the first call of Judge.
func (s *Survey) Add(key string, f File) {
	if s.byKey == nil {
		s.byKey, s.uses = map[string]*surveyed{}, map[string]value.Span{}
	}
	known := s.byKey[key]
	if known == nil {
		known = &surveyed{File: f, kind: f.Language.KindAt(f.Path), claims: map[int]fact.Claim{}, indirect: map[int]bool{}}
		s.files, s.byKey[key] = append(s.files, known), known
	}
	known.Named = known.Named || f.Named
	if f.Sourced && known.kind == language.Unknown {
		known.kind = language.Language{Kind: language.Definition}.KindAt(f.Path)
	} else if f.Language.Kind == language.Record {
		known.kind = language.Record
	}
	for i, at := range f.Mentions {
		known.claims[at.End] = max(known.claims[at.End], f.Claims[i])
	}
	for _, a := range f.Assignments {
		if a.At.File == f.Name && a.Path != fact.Straight && (!a.Path.IsFollowed() || hasLiteral(a)) {
			known.indirect[a.At.End] = true
		}
	}
}

// hasLiteral is false for a value that is computed, and so is no text that something else could look for.
func hasLiteral(a fact.Assignment) bool {
	return slices.ContainsFunc(slices.Concat(a.Value.Texts...), func(p value.Piece) bool { return p.Has(value.Verbatim) })
}

// Judge says whether it is safe to edit a literal, which has some traits, in the file of a key.
// The name that gets the literal stands at a span.
func (s *Survey) Judge(key, name string, at value.Span, traits value.Traits) Verdict {
	switch f := s.byKey[key]; {
	case f == nil || f.kind == language.Record || f.kind == language.Unknown:
		return Verdict{Reason: Record}
	case !f.Named && (f.kind == language.Document || f.kind == language.Notebook):
		return Verdict{Reason: Document}
	case !f.Named && f.kind == language.Test:
		return Verdict{Reason: Test}
	case traits.Has(value.Borrowed) || f.indirect[at.End] || f.claims[at.End] == fact.Unclaimed:
		return Verdict{Reason: Indirect}
	}
	use, known := s.uses[name]
	for i := 0; !known && use == (value.Span{}) && i < len(s.files); i++ {
		use = s.files[i].firstUse(name)
	}
	s.uses[name] = use
	if use != (value.Span{}) {
		return Verdict{Reason: Used, Use: use}
	}
	return Verdict{}
}
