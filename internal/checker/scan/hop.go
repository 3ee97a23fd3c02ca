package scan

import (
	"regexp"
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
	src   *source
	file  string
	given map[string][]value.Text
}

// Past these limits a reference stays unknown. Each name costs a search of the file.
const (
	maxHopNames  = 200
	maxHopValues = 32
)

// NewHop returns the Hop of a file.
func NewHop(f textfile.File, l language.Language) *Hop {
	return &Hop{src: newSource(Whole(f), l), file: f.Name, given: map[string][]value.Text{}}
}

var (
	reference = regexp.MustCompile(`^\\?\$*(?:\{\{-?|[({]|) *([\w.-]+?)` + filters + ` *(?:-?\}\}|[)}]|)$`)
	// ownName matches a name that the file itself can give a value, unlike .Values.size or secrets.SIZE.
	ownName = regexp.MustCompile(`^(?:(?:env|envs|matrix|inputs|params)\.)?([\w-]+)$`)
)

func plainName(path string) string {
	if parts := ownName.FindStringSubmatch(path); parts != nil {
		return parts[1]
	}
	return ""
}

// Follow returns the value of a variable, with each text whose one hole is such a reference filled in.
func (h *Hop) Follow(v fact.Variable) value.Value {
	followed := v.Value
	followed.Texts = nil
	for _, text := range v.Value.Texts {
		followed.Texts = append(followed.Texts, h.fill(text, v.Name)...)
	}
	if len(followed.Texts) > len(v.Value.Texts) && followed.Why == (value.Reason{}) {
		followed.Why = value.Reason{Cause: value.Expression, At: v.At}
	}
	return followed
}

func (h *Hop) fill(text value.Text, own string) []value.Text {
	i := slices.IndexFunc(text, func(p value.Piece) bool { return p.S == value.Hole })
	if i < 0 || !text[i+1:].Known() {
		return []value.Text{text}
	}
	why := text[i].Why
	if why.At.File != h.file || why.Cause != value.Template && why.Cause != value.Expression {
		return []value.Text{text}
	}
	parts := reference.FindStringSubmatch(h.src.text[why.At.Start:why.At.End])
	if parts == nil || parts[0] == parts[1] || plainName(parts[1]) == own {
		return []value.Text{text}
	}
	given := h.Given(plainName(parts[1]))
	var all []value.Text
	for _, literal := range given {
		if literal.Known() {
			all = append(all, slices.Concat(text[:i], literal, text[i+1:]))
		}
	}
	if len(all) == 0 || len(all) < len(given) {
		all = append(all, text)
	}
	return all
}

// Given returns what the file gives to a name. It has a text with a hole for each value that is no literal.
func (h *Hop) Given(name string) []value.Text {
	all, known := h.given[name]
	if known || name == "" || len(h.given) >= maxHopNames {
		return all
	}
	for start, end := range (&Scanner{needles: []string{firstWord(name)}}).words(h.src.text) {
		end = max(end, start+len(name)) // a name with a hyphen is several words
		if !strings.HasPrefix(h.src.text[start:], name) || end > start+len(name) || strings.HasSuffix(h.src.text[:start], "-") {
			continue
		}
		s := newSite(h.src, start, end)
		s.classify()
		if s.Role != Sets || s.Path == fact.Doubtful {
			continue
		}
		for _, text := range s.items() {
			if text.Size() == 0 { // it asks the caller for a value
				text = value.Unknown(value.Reason{Cause: value.Expression, At: s.At})
			}
			all = append(all, text.With(value.Borrowed))
		}
		if len(all) > maxHopValues {
			all = append(all[:maxHopValues], value.Unknown(value.Reason{Cause: value.Expression, At: s.At}))
			break
		}
	}
	h.given[name] = all
	return all
}

// list matches YAML's two ways to write a list of plain literals, from the colon of its key.
var list = regexp.MustCompile(`^:(?:[ \t]*\[([\w.,"' ]+)\]|((?:[ \t]*\r?\n *- +[\w."']+)+)[ \t]*(?:\r?\n|$))`)

// items returns the value of a mention, or each item if it is a list, as in the matrix of a workflow.
func (s *site) items() []value.Text {
	at := list.FindStringSubmatchIndex(s.text[s.end:min(s.end+window, len(s.text))])
	if at == nil {
		return []value.Text{s.Value}
	}
	return s.slice(s.end+max(at[2], at[4]), s.end+max(at[3], at[5])).Split(spaces+",-", `"'`)
}
