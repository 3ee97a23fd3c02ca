package scan

import (
	"slices"
	"strings"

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
	lang  language.Language
	src   source // made on first use
	given map[string]literals
}

// literals are those that a file gives to a name.
type literals struct {
	texts   []value.Text
	partial bool // it gives it something else too
}

// Past these limits a reference stays unknown. Each name costs a search of the file.
const maxHopNames, maxHopValues = 200, 32

// NewHop returns nil, which follows nothing, unless a name has one meaning in all of a file, as in a Makefile.
// Programs and documents have scopes and examples, and most readers follow their own references.
func NewHop(f textfile.File, l language.Language) *Hop {
	hasReader := l.Form != language.Text && l.Form != language.YAML
	if hasReader || l.Program || l.HasProse() || l.Kind == language.Record {
		return nil
	}
	return &Hop{file: f, lang: l, given: map[string]literals{}}
}

var (
	reference = pattern(`^\\?(?:\$*(?:\{\{-?|[({]) *|\$+)([\w.-]+?)` + filters + ` *(?:-?\}\}|[)}]|)$`)
	scope     = pattern(`^(env|envs|matrix|inputs|params)\.`)
	// list matches YAML's two ways to write a list of plain literals, from the colon of its key.
	list = pattern(`^:(?:[ \t]*\[([\w.,"' ]+)\]|((?:[ \t]*\r?\n *- +[\w."']+)+)[ \t]*(?:\r?\n|$))`)
)

// ownName returns the name in a reference if the file itself can give it a value, unlike .Values.size or secrets.SIZE.
func ownName(path string) string {
	if name := scope().ReplaceAllString(path, ""); !strings.Contains(name, ".") {
		return name
	}
	return ""
}

// Follow returns the value of a variable, with each text whose one hole is such a reference filled in. The
// variable may also have the literals of another name, which override a default.
func (h *Hop) Follow(v fact.Variable, override string) value.Value {
	if h == nil || v.At.File != h.file.Name {
		return v.Value
	}
	followed := v.Value
	followed.Texts = nil
	for _, text := range v.Value.Texts {
		followed.Texts = append(followed.Texts, h.fill(text, v.Name)...)
	}
	if override != v.Name {
		followed.Texts = append(followed.Texts, h.literals(override).texts...)
	}
	if len(followed.Texts) > len(v.Value.Texts) && followed.Why == (value.Reason{}) {
		followed.Why = value.Reason{Cause: value.Expression, At: v.At}
	}
	return followed
}

func (h *Hop) fill(text value.Text, own string) (all []value.Text) {
	i, why := slices.IndexFunc(text, func(p value.Piece) bool { return p.S == value.Hole }), text.Reason()
	if why.At.File != h.file.Name || why.Cause != value.Template && why.Cause != value.Expression || !text[i+1:].Known() {
		return []value.Text{text}
	}
	var given literals
	if parts := reference().FindStringSubmatch(h.file.Text[why.At.Start:why.At.End]); parts != nil && ownName(parts[1]) != own {
		given = h.literals(ownName(parts[1]))
	}
	for _, literal := range given.texts {
		all = append(all, slices.Concat(text[:i], literal, text[i+1:]))
	}
	if all == nil || given.partial {
		all = append(all, text)
	}
	return all
}

func (h *Hop) literals(name string) literals {
	all, known := h.given[name]
	if known || name == "" || len(h.given) >= maxHopNames {
		return all
	}
	if h.src.lang == nil {
		h.src = newSource(Whole(h.file), h.lang)
	}
	src := h.src
	for _, w := range wordsWith(h.file.Text, name) {
		if w.end-w.start != len(name) || strings.HasSuffix(h.file.Text[:w.start], "-") {
			continue
		}
		s := src.site(w)
		if s.read(); s.Role != Sets || s.Path == fact.Doubtful {
			continue
		}
		items := []value.Text{s.Value}
		if at := list().FindStringSubmatchIndex(s.text[s.end:]); at != nil { // as in the matrix of a workflow
			items = s.pieces.Slice(s.end+max(at[2], at[4]), s.end+max(at[3], at[5])).Split(spaces+",-", `"'`)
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
