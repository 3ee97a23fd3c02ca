package place

import (
	"regexp"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// The verbs that take a variable away.
const (
	unset  = "unset "
	remove = "remove "
)

// plainFix words a finding's advice in no file's language.
func plainFix(f *finding.Finding, verb string) {
	switch a := f.Advice; {
	case a.Action == finding.Set:
		f.Fix = a.Name + "=" + a.Value
		f.FixLine = quote.Assignment(f.Fix)
	case a.Action == finding.Rename:
		f.Fix = "rename it to " + a.Name
	case a.Action == finding.Add && a.Value != "":
		f.Fix = "add " + quote.Assignment(a.Name+"="+a.Value)
	case a.Action == finding.Add:
		f.Fix = "add " + a.Name + " with the same value"
	case a.Action == finding.Remove:
		f.Fix = verb + f.Name
	}
}

// fix words a finding's advice as the file's own statement, or else as a sentence.
func (s setting) fix(f *finding.Finding) {
	a := f.Advice
	if a.Action == finding.None {
		if f.Code == finding.Suspicious && s.name != (value.Span{}) && raised.MatchString(s.restOfLine()) {
			f.Fix = "write 1<<N for a power of two, since ^ is XOR"
		}
		return
	}
	if a.Action == finding.Set && a.Name == f.Name && s.comesFromElsewhere() && s.Language.Kind != language.Record {
		s.fixElsewhere(f)
		return
	}
	if s.name == (value.Span{}) || f.Code == finding.Unresolved || a.Action == finding.Remove {
		plainFix(f, s.removal())
		return
	}
	add := "add "
	if s.isExported() {
		add = "add export "
	}
	statement, restated := s.restate(a)
	switch newValue := quote.Word(a.Value); {
	case a.Action == finding.Set && s.isWord() && (!restated || !s.traits.Has(value.Default)):
		plainFix(f, remove)
	case a.Action == finding.Add && a.Value != "" && s.isWord() && (!restated || !s.traits.Has(value.Default)):
		f.Fix = add + quote.Assignment(a.Name+"="+a.Value)
	case restated && a.Action == finding.Add:
		f.Fix = add + statement
	case restated:
		f.Fix = statement
	case a.Value == "":
		plainFix(f, remove)
	case a.Action == finding.Add:
		f.Fix = "add " + a.Name + " with the value " + newValue
	case a.Name != f.Name:
		f.Fix = "rename it to " + a.Name + ", with the value " + newValue
	default:
		f.Fix = "give " + a.Name + " the value " + newValue
	}
}

func (s setting) comesFromElsewhere() bool {
	computed := s.literal == value.Span{} && s.value.Size() > 0 && s.value.Known()
	expands := s.name != value.Span{} && strings.Contains(s.restOfLine(), "$")
	return s.traits.Has(value.Borrowed) || computed && (expands || s.Language.Quoting == language.Required)
}

// fixElsewhere words a new value for one that the statement does not hold itself.
// To paste NAME=value over it would drop a loop or an override.
func (s setting) fixElsewhere(f *finding.Finding) {
	plainFix(f, remove)
	f.FixLine = "make its value come to " + quote.Word(f.Advice.Value)
	if len(s.value) == 1 && s.value[0].Has(value.Verbatim) {
		f.FixLine = "write " + quote.Word(f.Advice.Value) + " in place of " + quote.Word(s.value.String())
	}
	if s.Language.Form != language.Shell {
		f.Fix = f.FixLine
	}
}

func (s setting) restOfLine() string {
	rest, _, _ := strings.Cut(s.after(s.name), "\n")
	return rest
}

// isWord reports whether the setting is written NAME=value, in a language where that is one word.
func (s setting) isWord() bool {
	inQuotes := strings.HasSuffix(s.before(s.name), `"`) || strings.HasSuffix(s.before(s.name), "'")
	keyword := s.Language.Quoting == language.Required && !inQuotes && strings.IndexAny(s.after(s.name), `"'`) == 1
	return strings.HasPrefix(s.after(s.name), "=") && !keyword
}

func (s setting) isExported() bool {
	return s.isWord() && strings.HasPrefix(strings.TrimLeft(s.before(s.name), " \t"), "export ")
}

// removal returns the verb for the file. An export of Make or of a .env file is not a shell's.
func (s setting) removal() string {
	shell := s.Language.Form == language.Shell
	if s.name != (value.Span{}) {
		shell = shell && !strings.HasPrefix(s.after(s.name), " ") ||
			s.isExported() && s.Language.Embeds != language.Recipes && s.Language.Form != language.Dotenv
	}
	if shell {
		return unset
	}
	return remove
}

var (
	raised = regexp.MustCompile(`^="?\$\(\(.*\b2 *\^`)
	// opening matches the start of a statement, up to its name.
	opening = regexp.MustCompile(`(?:\b(?:ENV|setenv) +|(?:[\w.]+\[|\w+\()?["']?)$`)
	// reference matches the rest of a statement whose value is one word or one variable.
	reference = regexp.MustCompile(`^["']?\]?[ \t]*[:=,][ \t]*["']?(?:\$\w+|\$\{\w+\}|\$\(\w+\)|\w+)["']?[ \t]*(?:\r?\n|$)`)
	// valueKey matches what stands between the name and the value of an entry that has a key for each.
	valueKey = regexp.MustCompile(`["']?\bvalue["']?\s*[:=]\s*["']?$`)
)

// restate returns the setting's statement as the advice would have it. It fails for one that
// holds a command, a comment or another variable's value, which are not repeated.
func (s setting) restate(a finding.Advice) (statement string, ok bool) {
	start, old := opening.FindString(s.before(s.name)), s.text(s.name)
	if a.Value == "" {
		rest := strings.TrimSpace(reference.FindString(s.after(s.name)))
		return start + a.Name + strings.ReplaceAll(rest, old, a.Name), rest != "" && unclosed(start+rest) == ""
	}
	text, fits := s.spell(a.Value)
	if !fits || s.literal.Start < s.name.End || s.literal.Start > s.name.End+reach || s.traits.Has(value.Borrowed) {
		return "", false
	}
	between := s.Text[s.name.End:s.literal.Start]
	if !syntaxOnly.MatchString(strings.ReplaceAll(between, old, "")) {
		return "", false
	}
	head := start + a.Name + strings.Join(strings.Split(strings.ReplaceAll(between, old, a.Name), "\n"), " ")
	if key := valueKey.FindString(between); key != "" {
		if a.Name != old {
			return "", false
		}
		head = key
	}
	// Of setenv("N", "v", 1), what follows the value is left out.
	end, after := unclosed(head), s.after(s.literal)
	for !strings.HasPrefix(after, end) {
		end = end[:len(end)-1]
	}
	return strings.Join(strings.Fields(head), " ") + trailingSpace(head) + text + end, true
}

func trailingSpace(s string) string {
	if strings.HasSuffix(s, " ") || strings.HasSuffix(s, "\t") {
		return " "
	}
	return ""
}

// unclosed returns the quotes and brackets that would close those which a text leaves open.
func unclosed(text string) string {
	closers := map[rune]string{'(': ")", '[': "]", '{': "}", '"': `"`, '\'': "'"}
	open := ""
	for _, r := range text {
		if rest, closes := strings.CutPrefix(open, string(r)); closes {
			open = rest
		} else {
			open = closers[r] + open
		}
	}
	return open
}
