package place

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// edit gives f the edit that respells its literal. Package safety says whether it may be made.
func (s setting) edit(f *finding.Finding) {
	a := f.Advice
	if a.Action != finding.Set || !a.Sure || a.Name != f.Name || s.literal == (value.Span{}) {
		return
	}
	old := s.text(s.literal)
	text, fits := s.spell(a.Value)
	// A tool may insist on a boolean, which is not worth changing for a note.
	retypes := f.Severity == finding.Note && !s.isWord() && !s.isQuoted() && (old == "true" || old == "false")
	switch {
	case text == old || retypes:
	case fits && s.staysWhole():
		at := s.literal
		f.Edits = []finding.Edit{{
			Start: s.savedOffset(at.Start), End: s.savedOffset(at.End), Text: text,
			Line: at.Line, Column: s.column(at.Line, at.Start), EndColumn: s.column(at.Line, at.End),
			Name: f.Written.Name, At: at, Traits: s.traits,
		}}
	case s.Language.Kind != language.Record:
		f.Held = "the new value may not fit the quotes or the text around it, so change it by hand"
	}
}

func (s setting) isQuoted() bool {
	before := s.before(s.literal)
	return strings.HasSuffix(before, `"`) || strings.HasSuffix(before, "'")
}

var (
	unquotedAction = regexp.MustCompile(`:\s+\{\{`)
	goesOn         = regexp.MustCompile(`^(\\\r?\n|["'] +["']\w+[^\w=])`)
	typedInYAML    = regexp.MustCompile(`^(?i:-?[0-9.]+(e-?[0-9]+)?|0x[0-9a-f]+|true|false|yes|no|on|off|y|n)$`)
	afterKey       = regexp.MustCompile(`^:\s*(&\S+\s+)?$`)
	hereDocument   = regexp.MustCompile(`^<<-?\s*["'\\]?(\w+)`)
)

// staysWhole is false for a literal that goes on in the next line or string, and for the default of
// a template's action that would then give YAML a bare number.
func (s setting) staysWhole() bool {
	after := s.after(s.literal)
	line, _, _ := strings.Cut(after, "\n")
	bare := s.traits.Has(value.Default) && unquotedAction.MatchString(s.before(s.literal)) && !strings.Contains(line, "quote")
	return !goesOn.MatchString(after) && !bare
}

// spell returns what to write in the place of the literal, and whether that is
// sure to be read as the wanted value in any language.
func (s setting) spell(wanted string) (text string, fits bool) {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.:/,^="
	if s.literal == (value.Span{}) {
		return wanted, false
	}
	fits = wanted != "" && strings.Trim(wanted, plain) == "" && (strings.Contains(s.text(s.literal), ",") || !strings.Contains(wanted, ","))
	isScalar := followsKey(s.Text[max(s.literal.Start-reach, 0):s.literal.Start])
	if !isScalar || s.traits.Has(value.Default) || !typedInYAML.MatchString(wanted) || s.Language.Quoting == language.Kept {
		return wanted, fits
	}
	// YAML would take it for a number or a boolean, which Kubernetes refuses. But new quotes
	// could end a string that holds the YAML.
	before := s.before(s.literal)
	inString := s.Language.Quoting == language.Required || s.Language.Form == language.Shell && !s.inHereDocument()
	if inString || strings.Count(before, "'")%2 == 1 {
		return wanted, false
	}
	// JSON, whose keys are quoted, has only double quotes.
	key := strings.TrimRight(before, " \t:")
	if strings.Contains(key, `"`) && (!strings.HasSuffix(key, `"`) || strings.HasSuffix(key, `\"`)) {
		return "'" + wanted + "'", fits
	}
	return `"` + wanted + `"`, fits
}

// followsKey reports whether a text ends in "key: ", or in "key: &anchor ".
func followsKey(text string) bool {
	colon := strings.LastIndexByte(text, ':')
	return colon >= 0 && afterKey.MatchString(text[colon:])
}

// inHereDocument reports whether the last here-document that starts shortly before the literal is open there.
func (s setting) inHereDocument() bool {
	before := s.Text[max(s.literal.Start-32<<10, 0):s.literal.Start]
	before = before[max(strings.LastIndex(before, "<<"), 0):]
	opened := hereDocument.FindStringSubmatch(before)
	for line := range strings.Lines(before) {
		if opened == nil || strings.TrimSpace(line) == opened[1] {
			return false
		}
	}
	return true
}

// dropOverlaps leaves each literal to one finding. A respelling has the quotes that another finding would
// add, so it goes first. Two settings that share a literal, and want it changed in different ways, get no edit.
func dropOverlaps(all []finding.Finding) {
	wanted, disputed := map[value.Span]finding.Edit{}, map[value.Span]bool{}
	owner := map[value.Span]int{}
	for i, f := range all {
		for _, e := range f.Edits {
			first, taken := wanted[e.At]
			if taken && all[owner[e.At]].Name != f.Name && first.Text != e.Text {
				disputed[e.At] = true
			}
			if !taken || f.Code == finding.Misread && all[owner[e.At]].Code != finding.Misread {
				wanted[e.At], owner[e.At] = e, i
			}
		}
	}
	for i := range all {
		all[i].Edits = slices.DeleteFunc(all[i].Edits, func(e finding.Edit) bool { return owner[e.At] != i || disputed[e.At] })
	}
}
