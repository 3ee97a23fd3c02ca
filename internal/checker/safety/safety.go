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
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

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
	// Disguised means that its name is a link to a file of another kind, such as a log.
	Disguised bool
}

// Survey knows how the checked files use each name.
type Survey struct {
	unsafe bool
	files  []*surveyed
	byKey  map[string]*surveyed
	uses   map[string]value.Span // by name: the first place that may read it, or zero
}

// New returns an empty survey. With unsafe, it holds an edit back only for the kind of its file.
func New(unsafe bool) *Survey {
	return &Survey{unsafe: unsafe, byKey: map[string]*surveyed{}, uses: map[string]value.Span{}}
}

type surveyed struct {
	File
	kind language.Kind
	// claims has the claim on each mention, by its end, and indirect has the assignments among them that are not straight.
	claims   map[int]fact.Claim
	indirect map[int]bool
}

// Add makes f known under a key that is the same for all of its names. All files
// must be added before the first call of Hold.
func (s *Survey) Add(key string, f File) {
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

// Hold takes the edits from a finding, which is about the file of a key, if any of them may not be made. It says why.
func (s *Survey) Hold(key string, found *finding.Finding) {
	f := s.byKey[key]
	isIndirect := func(e finding.Edit) bool {
		return e.Traits.Has(value.Borrowed) || f.indirect[e.Name.End] || f.claims[e.Name.End] == fact.Unclaimed
	}
	switch {
	case f == nil || f.kind == language.Record || f.kind == language.Unknown:
	case f.Disguised:
		found.Held = "this is a link to a file of another kind, so it is not fixed"
	case !f.Named && f.Language.HasProse():
		found.Held = "a document may show this value on purpose, so it is fixed only if you name the file"
	case !f.Named && f.kind == language.Test:
		found.Held = "a test may have this value on purpose, so it is fixed only if you name the file"
	case s.unsafe:
		return
	case slices.ContainsFunc(found.Edits, isIndirect):
		found.Held = "this text may serve more than the setting, so only --unsafe-fixes changes it"
	case s.use(found.Name) != value.Span{}:
		use := s.use(found.Name)
		*found = found.RelatedTo(use)
		found.Held = finding.PosOf(use).String() + " may use this value too, so only --unsafe-fixes changes it"
	default:
		return
	}
	found.Edits = nil
}

// use returns the first place that may read a variable, or zero.
func (s *Survey) use(name string) value.Span {
	use, known := s.uses[name]
	for i := 0; !known && use == (value.Span{}) && i < len(s.files); i++ {
		use = s.files[i].firstUse(name)
	}
	s.uses[name] = use
	return use
}
