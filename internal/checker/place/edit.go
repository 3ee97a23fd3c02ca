package place

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// edit gives f the edits that respell its literals. Package safety says which may be made.
func (in *index) edit(f *finding.Finding, given []mention.Mention) {
	misfit := false
	for _, m := range given {
		value, fits := in.spell(m, f.Advice.Value)
		// A tool may insist on a boolean, which is not worth changing for a note.
		retypes := f.Severity == finding.Note && m.Shape != mention.Word && m.Quote == 0 && (m.Value == "true" || m.Value == "false")
		switch {
		case value == m.Value || m.Doubtful || m.ValueSpan == (mention.Span{}) || retypes:
		case !fits || !in.staysWhole(m):
			misfit = true
		default:
			f.Edits = append(f.Edits, finding.Edit{
				Start: in.savedOffset(m.ValueSpan.Start), End: in.savedOffset(m.ValueSpan.End), Text: value, NameOffset: m.Start,
				Line: m.ValueLine, Column: in.column(m.ValueLine, m.ValueSpan.Start), EndColumn: in.column(m.ValueLine, m.ValueSpan.End),
			})
		}
	}
	if misfit && !mention.IsRecord(in.Name) {
		f.Message = strings.TrimSuffix(f.Message, ".") + "; the new value may not fit the quotes or the text around it, so change it by hand"
	}
}

// around returns what stands before and after m's literal on its line, up to a bound.
func (in *index) around(m mention.Mention) (before, after string) {
	const reach = 400
	return in.Text[max(in.starts[m.ValueLine-1], m.ValueSpan.Start-reach):m.ValueSpan.Start], in.Text[m.ValueSpan.End:min(in.starts[m.ValueLine], m.ValueSpan.End+reach)]
}

var (
	unquotedAction = lazy.Compile(`:\s+\{\{`)
	goesOn         = lazy.Compile(`^(\\\r?\n|["'] +["']\w+[^\w=])`)
)

// staysWhole is false for a literal that goes on in the next line or string, and for the default of
// a template's action that would then give YAML a bare number.
func (in *index) staysWhole(m mention.Mention) bool {
	before, after := in.around(m)
	return !goesOn().MatchString(after) && (!m.Default || !unquotedAction().MatchString(before) || strings.Contains(after, "quote"))
}

// dropOverlaps leaves each span to one finding. A respelling has the quotes that another finding would add.
func dropOverlaps(all []finding.Finding) {
	type start struct {
		file   string
		offset int
	}
	taken := map[start]bool{}
	for _, respelling := range []bool{true, false} {
		for i := range all {
			if f := &all[i]; f.Code == finding.Misread == respelling {
				f.Edits = slices.DeleteFunc(f.Edits, func(e finding.Edit) bool {
					defer func() { taken[start{f.File, e.Start}] = true }()
					return taken[start{f.File, e.Start}]
				})
			}
		}
	}
}

var (
	typedInYAML = lazy.Compile(`^(?i:-?[0-9.]+(e-?[0-9]+)?|0x[0-9a-f]+|true|false|yes|no|on|off|y|n)$`)
	afterKey    = lazy.Compile(`:\s*(&\S+\s+)?$`)
)

// spell returns what to write in the place of m's literal, and whether that is
// sure to be read as value in any language.
func (in *index) spell(m mention.Mention, value string) (text string, fits bool) {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.:/,^="
	fits = value != "" && strings.Trim(value, plain) == "" && (strings.Contains(m.Value, ",") || !strings.Contains(value, ","))
	if m.Shape == mention.Word || m.ValueSpan.Start == 0 || m.Quote != 0 || m.Default || !typedInYAML().MatchString(value) || mention.KeepsQuotes(in.Name) {
		return value, fits
	}
	// YAML would take it for a number or a boolean, which Kubernetes refuses.
	before, _ := in.around(m)
	if !afterKey().MatchString(before) && (strings.TrimSpace(before) != "" || !afterKey().MatchString(in.Text[max(m.ValueSpan.Start-200, 0):m.ValueSpan.Start])) {
		return value, fits
	}
	// New quotes could end the string that holds the YAML.
	if mention.IsProgram(in.Name, in.Text) || strings.Count(before, "'")%2 == 1 || mention.IsShell(in.Name, in.Text) && !in.inHereDocument(m.ValueSpan.Start) {
		return value, false
	}
	// JSON, whose keys are quoted, has only double quotes.
	if before = strings.TrimRight(before, " \t:"); strings.Contains(before, `"`) && (!strings.HasSuffix(before, `"`) || strings.HasSuffix(before, `\"`)) {
		return "'" + value + "'", fits
	}
	return `"` + value + `"`, fits
}

var hereDocument = lazy.Compile(`^<<-?\s*["'\\]?(\w+)`)

// inHereDocument reports whether the last here-document that starts shortly before an offset is open there.
func (in *index) inHereDocument(offset int) bool {
	before := in.Text[max(offset-32<<10, 0):offset]
	before = before[max(strings.LastIndex(before, "<<"), 0):]
	opened := hereDocument().FindStringSubmatch(before)
	for line := range strings.Lines(before) {
		if opened == nil || strings.TrimSpace(line) == opened[1] {
			return false
		}
	}
	return true
}
