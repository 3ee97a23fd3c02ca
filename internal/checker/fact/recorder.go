package fact

import (
	"slices"
	"sort"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Reader records the facts of a file. If it gives up, it returns an [*Error], and
// what it has recorded is dropped.
type Reader func(r *Recorder, f *File) error

// Error is the reason that a reader gave up.
type Error struct{ value.Reason }

func (e *Error) Error() string { return string(e.Cause) + ": " + e.Subject }

// Recorder gathers the facts of one source. A reader appends to them.
type Recorder struct {
	Facts
	Catalog catalog.Catalog
	// Tree holds the files that the source may name. Nil is a tree with none.
	Tree *textfile.Tree
	// Scan gives a file its mentions.
	Scan func(*File)
	// Escaped holds text that goes to a file, a pipe or a program which is not followed, with its
	// variables expanded. After the reader, each setting in it becomes an Unseen assignment.
	Escaped []value.Text
	// MayEscape is Escaped for the output of code whose caller is not known. Its assignments are Doubtful.
	MayEscape []value.Text
	// Steps counts the work on all of the source's shell code, which has one budget.
	Steps int

	byName map[string]*File
}

// Add scans a file, unless it is known already.
func (r *Recorder) Add(text textfile.File) *File {
	if f := r.byName[text.Name]; f != nil {
		return f
	}
	if r.byName == nil {
		r.byName = map[string]*File{}
	}
	f := &File{File: text, Language: language.Of(text.Name, text.Text)}
	r.Scan(f)
	f.Claims = make([]Claim, len(f.Mentions))
	r.Files, r.byName[f.Name] = append(r.Files, f), f
	return f
}

// Open adds a file of the tree that the source names.
func (r *Recorder) Open(name string) (*File, error) {
	text, err := r.Tree.Open(name)
	if err != nil {
		return nil, err
	}
	return r.Add(text), nil
}

// Follows reports whether the values of a name are to be followed.
func (r *Recorder) Follows(name string) bool { return r.Catalog.Identify(name).Kind.Followed() }

// IsSetting reports whether some program reads a name.
func (r *Recorder) IsSetting(name string) bool {
	return r.Catalog.Identify(name).Kind == catalog.Setting
}

// MayStart reports whether a name with such a start could be a setting's.
func (r *Recorder) MayStart(start string) bool {
	return slices.ContainsFunc(r.Catalog.Prefixes(), func(prefix string) bool {
		return strings.HasPrefix(prefix, start) || strings.HasPrefix(start, prefix)
	})
}

// Claim says what the mentions within a span are.
func (r *Recorder) Claim(at value.Span, c Claim) {
	_, claims := r.Within(at)
	for i := range claims {
		claims[i] = max(claims[i], c)
	}
}

// ClaimText is Claim for the known pieces of a text.
func (r *Recorder) ClaimText(t value.Text, c Claim) {
	for _, p := range t {
		if p.S > value.Hole {
			r.Claim(p.At, c)
		}
	}
}

// Mentions reports whether the scanner found a name in the known pieces of a text.
func (r *Recorder) Mentions(t value.Text) bool {
	return slices.ContainsFunc(t, func(p value.Piece) bool { return p.S != value.Hole && r.MentionsAt(p.At) })
}

// MentionsAt reports whether the scanner found a name within a span.
func (r *Recorder) MentionsAt(at value.Span) bool {
	mentions, _ := r.Within(at)
	return len(mentions) > 0
}

// Within returns the mentions within a span, and their claims.
func (r *Recorder) Within(at value.Span) ([]value.Span, []Claim) {
	f := r.byName[at.File]
	if f == nil {
		return nil, nil
	}
	from := sort.Search(len(f.Mentions), func(i int) bool { return f.Mentions[i].End > at.Start })
	n := sort.Search(len(f.Mentions)-from, func(i int) bool { return f.Mentions[from+i].Start >= at.End })
	return f.Mentions[from : from+n], f.Claims[from : from+n]
}

// Assign records an assignment, and claims its name.
func (r *Recorder) Assign(a Assignment) {
	r.Assignments = append(r.Assignments, a)
	r.Claim(a.At, Assigns)
}
