package safety

import (
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/scan"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

var (
	// dump matches a command that writes the whole environment to a file, or to a filter that takes it apart.
	dump = lazy.Regexp("^[\\s(;`](env|printenv|export -p)" + `[ \t]*(>[ \t]*[\w"$]|\|[ \t]*(cut|awk|tr|xargs|while)\b)`)
	// search matches the text before a pattern, in which any fragment of a name may find it.
	search = lazy.Regexp(`(grep|awk|sed|rg)\s[^\n|]*$|\$\{!$`)
)

// firstUse returns the first place in a file that may read a variable, or zero. Outside comments, so may each
// part from which a program could build or find the name: the N_ of "N_$1", or the HEAP of "grep HEAP".
func (f *surveyed) firstUse(name string) value.Span {
	if f.kind == language.Record || f.kind == language.Document && !f.Named {
		return value.Span{} // nothing runs it
	}
	inCode, text := scan.InCode(f.File.File.File, f.Language), " "+strings.ReplaceAll(f.Text, `\n`, "  ")+" "
	for start := 1; start < len(text); start++ {
		word := scan.FirstWord(text[start:])
		before, after, end := text[:start], text[start+len(word):], start-1+len(word)
		var reads bool
		if strings.HasSuffix(word, name) {
			// Text of no known kind may state a value, as a log does.
			assigns := f.claims[end] == fact.Assigns && (!f.indirect[end] || f.kind == language.Unknown)
			reads = !assigns && f.claims[end] != fact.Comment && f.claims[end] != fact.PassesOn
		} else {
			lastArgument := word == "_" && strings.HasSuffix(strings.TrimSuffix(before, "{"), "$") // of an export, maybe
			dumps := (strings.HasSuffix(word, "env") || word == "export") && dump().MatchString(text[start-1:])
			reads = (lastArgument || dumps || isPart(before, word, after, name)) && inCode(start-1)
		}
		if reads {
			return value.Span{File: f.Name, Line: 1 + strings.Count(before, "\n"), Start: start - 1, End: end}
		}
		start += len(word)
	}
	return value.Span{}
}

// isPart takes a word such as HEAP for a name of the program's own, unless it is quoted, searched for, or open at one end.
func isPart(before, word, after, name string) bool {
	if len(word) < 3 || len(word) > len(name) || !strings.Contains(name, strings.ToUpper(word)) {
		return false
	}
	// Workflows and some libraries look a variable up in any case.
	if strings.EqualFold(word, name) || search().MatchString(before[max(len(before)-200, 0):]) {
		return true
	}
	parts := strings.Trim(word, "_")
	quoted := strings.ContainsAny(before[len(before)-1:], `"'`) && strings.ContainsAny(after[:1], `"'`)
	// The last part alone, such as SIZE, is too common to stand for the name.
	telling := strings.Contains(parts, "_") || !strings.HasSuffix(name, parts)
	prefix := strings.HasPrefix(name, word) && (strings.HasSuffix(before, "=") || strings.Contains(word, "_"))
	return telling && strings.Contains("_"+name+"_", "_"+parts+"_") && (quoted || parts != word || prefix)
}
