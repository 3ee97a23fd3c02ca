package place

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// Edits gives findings the edits that their advice is sure of. Package safety says whether one may be made.
func Edits(all []finding.Finding, files []*fact.File) {
	pages, owners := pagesOf(files), map[value.Span]*finding.Finding{}
	for i := range all {
		f := &all[i]
		if s := settingOf(f, pages); f.Advice.Sure && s.hasLiteral {
			s.edit(f)
		}
		if f.Edits == nil {
			continue
		}
		// A literal is left to one finding. A respelling has the quotes that another would add, so it goes first.
		at := f.Edits[0].At
		switch owner := owners[at]; {
		case owner == nil:
			owners[at] = f
		case owner.Edits == nil, owner.Name != f.Name && owner.Edits[0].Text != f.Edits[0].Text:
			owner.Edits, f.Edits = nil, nil // two settings share it, and want different things of it
		case f.Code == finding.Misread && owner.Code != finding.Misread:
			owner.Edits, owners[at] = nil, f
		default:
			f.Edits = nil
		}
	}
}

// edit gives f the edit that respells its literal.
func (s setting) edit(f *finding.Finding) {
	at, old := s.literal, s.text(s.literal)
	text, fits := s.spell(f.Advice.Value)
	// A tool may insist on a boolean, which is not worth changing for a note.
	retypes := f.Severity == finding.Note && (old == "true" || old == "false") && strings.HasSuffix(s.before(at), " ")
	switch {
	case text == old || retypes:
	case fits && s.staysWhole():
		f.Edits = []finding.Edit{{
			Start: s.savedOffset(at.Start), End: s.savedOffset(at.End), Text: text,
			Line: at.Line, Column: s.column(at.Line, at.Start), EndColumn: s.column(at.Line, at.End),
			Name: f.Written.Name, At: at, Traits: s.traits,
		}}
	case s.Language.Kind != language.Record:
		f.Held = "the new value may not fit the quotes or the text around it, so change it by hand"
	}
}

// reach bounds the text beside a span that is looked at.
const reach = 400

// before returns what precedes a span on its line.
func (p *page) before(at value.Span) string {
	return p.Text[max(p.starts[at.Line-1], at.Start-reach):at.Start]
}

var (
	unquotedAction = lazy.Regexp(`:\s+\{\{`)
	quotes         = lazy.Regexp(`^.*quote`)
	plain          = lazy.Regexp(`^[\w.:/,^=-]+$`)
	goesOn         = lazy.Regexp(`^(\\\r?\n|["'] +["']\w+[^\w=])`)
	typedInYAML    = lazy.Regexp(`^(?i:-?[0-9.]+(e-?[0-9]+)?|0x[0-9a-f]+|true|false|yes|no|on|off|y|n)$`)
	noOpenQuote    = lazy.Regexp(`^([^"'\\]|"[^"'\\]*"|'[^"'\\]*')*$`)
	hereDocument   = lazy.Regexp(`^<<-?\s*["'\\]?(\w+)`)
	afterKey       = lazy.Regexp(`:\s*(&\S+\s+)?$`)
)

// staysWhole is false for a literal that goes on in the next line or string, and for the default of
// a template's action that would then give YAML a bare number.
func (s setting) staysWhole() bool {
	after := s.Text[s.literal.End:min(len(s.Text), s.literal.End+reach)]
	bare := s.traits.Has(value.Default) && unquotedAction().MatchString(s.before(s.literal)) && !quotes().MatchString(after)
	return !goesOn().MatchString(after) && !bare
}

// spell returns what to write in the place of the literal, and whether that is
// sure to be read as the wanted value in any language.
func (s setting) spell(wanted string) (text string, fits bool) {
	addsComma := strings.Contains(wanted, ",") && !strings.Contains(s.text(s.literal), ",")
	fits = plain().MatchString(wanted) && !addsComma
	isScalar := afterKey().MatchString(s.Text[max(s.literal.Start-reach, 0):s.literal.Start])
	if !isScalar || s.traits.Has(value.Default) || s.Language.KeepsQuotes || !typedInYAML().MatchString(wanted) {
		return wanted, fits
	}
	// YAML would take it for a number or a boolean, which Kubernetes refuses. But new quotes could end
	// a string that holds the YAML, so they go only where none is open, or after the quoted key of JSON.
	isCode := s.Language.Program || s.Language.Form == language.Shell && !s.inHereDocument()
	return `"` + wanted + `"`, fits && !isCode && noOpenQuote().MatchString(s.before(s.literal))
}

// inHereDocument reports whether the last here-document that starts shortly before the literal is open there.
func (s setting) inHereDocument() bool {
	before := s.Text[max(s.literal.Start-32<<10, 0):s.literal.Start]
	before = before[max(strings.LastIndex(before, "<<"), 0):]
	opened := hereDocument().FindStringSubmatch(before)
	ends := func(line string) bool { return strings.TrimSpace(line) == opened[1] }
	return opened != nil && !slices.ContainsFunc(strings.Split(before, "\n"), ends)
}
