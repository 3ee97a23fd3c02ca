package scan

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Hop follows a reference to the literals that the same file gives to its name, and no further.
// It serves the languages that have no reader:
//
//	HEAP ?= 8GB
//	export N = $(HEAP)
type Hop struct {
	file  textfile.File
	src   func() source
	given map[string]literals
}

// literals are those that a file gives to a name.
type literals struct {
	texts   []value.Text
	partial bool // it gives it something else too
}

// Past these limits a reference stays unknown. Each name costs a search of the file.
const maxHopNames, maxHopValues = 200, 32

// NewHop returns one that follows nothing, unless a name has one meaning in all of a file, as in a Makefile.
// Programs and documents have scopes and examples, and most readers follow their own references.
func NewHop(f textfile.File, l language.Language) *Hop {
	hasReader := l.Form != language.Text && l.Form != language.YAML
	if hasReader || l.Program || l.HasProse() || l.Kind == language.Record {
		return &Hop{}
	}
	return &Hop{f, sync.OnceValue(func() source { return newSource(value.Whole(f.Name, f.Text), l) }), map[string]literals{}}
}

var (
	reference = pattern(`^\\?(?:\$*(?:\{\{-?|[({]) *|\$+)([\w.-]+?)` + filters + ` *(?:-?\}\}|[)}]|)$`)
	// own matches a name to which the file itself can give a value, unlike .Values.size or secrets.SIZE.
	own = pattern(`^(?:(?:env|envs|matrix|inputs|params)\.)?([\w-]+)$|(?s:.*)`)
	// list matches YAML's two ways to write a list of plain literals, from the colon of its key.
	list = pattern(`^:([ \t]*\[[\w.,"' ]+\]|([ \t]*\r?\n *- +[\w."']+)+[ \t]*(\r?\n|$))`)
)

// Follow returns the value of a variable, with each text filled in. It may also have the literals of
// another name, which override a default.
func (h *Hop) Follow(v fact.Variable, override string) value.Value {
	if h.given == nil || v.At.File != h.file.Name {
		return v.Value
	}
	var all []value.Text
	for _, text := range v.Value.Texts {
		all = append(all, h.Fill(text, v.Name)...)
	}
	all = append(all, h.literals(override, v.Name).texts...)
	if len(all) > len(v.Value.Texts) {
		v.Value.Why = cmp.Or(v.Value.Why, value.Expression.At(v.At))
	}
	v.Value.Texts = all
	return v.Value
}

// Fill returns what the text of a variable may be, if its one hole is such a reference. Any other stays as it is.
func (h *Hop) Fill(text value.Text, variable string) (all []value.Text) {
	before, after, _ := text.Cut(value.Hole)
	why := text.Reason()
	if why.At.File != h.file.Name || why.Cause != value.Template && why.Cause != value.Expression || !after.Known() {
		return []value.Text{text}
	}
	given := h.literals(reference().ReplaceAllString(h.file.Text[why.At.Start:why.At.End], "$1"), variable)
	for _, literal := range given.texts {
		all = append(all, slices.Concat(before, literal, after))
	}
	if all == nil || given.partial {
		all = append(all, text)
	}
	return all
}

// literals returns those of a name in a reference, unless that is the variable which the reference is for.
func (h *Hop) literals(path, variable string) literals {
	name := own().ReplaceAllString(path, "$1")
	all, known := h.given[name]
	if name == variable || name == "" || !known && len(h.given) >= maxHopNames {
		return literals{}
	} else if known {
		return all
	}
	src := h.src()
	for _, w := range wordsWith(h.file.Text, name) {
		if w.end-w.start != len(name) || strings.HasSuffix(h.file.Text[:w.start], "-") {
			continue
		}
		s := src.site(w)
		s.read()
		if s.Role != Sets || s.Path == fact.Doubtful {
			continue
		}
		items := []value.Text{s.Value}
		if written := list().FindString(s.text[s.end:]); written != "" { // as in the matrix of a workflow
			items = s.pieces.Slice(s.end, s.end+len(written)).Split(spaces+":[],-", `"'`)
		}
		for _, text := range items {
			if text.Known() && text.Size() > 0 && len(all.texts) < maxHopValues { // an empty one asks the caller for a value
				all.texts = append(all.texts, text.With(value.Borrowed))
			} else {
				all.partial = true
			}
		}
	}
	h.given[name] = all
	return all
}
