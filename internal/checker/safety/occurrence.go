package safety

import (
	"iter"
	"regexp"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/scan"
)

var (
	word = regexp.MustCompile(`\\n|\w+`)
	// dump matches a command that writes the whole environment to a file, or to a filter that takes it apart.
	dump = regexp.MustCompile(`^(env|printenv|export -p)[ \t]*(>[ \t]*[\w"$]|\|[ \t]*(cut|awk|tr|xargs|while)\b)`)
	// search matches the text before a pattern, in which any fragment of a name may find it.
	search = regexp.MustCompile(`(grep|awk|sed|rg)\s[^\n|]*$|\$\{!$`)
)

// occurrences yields the start and the end of each place where a file has a name. Outside its comments, it
// also yields each part from which a program could build or find the name: the N_ of "N_$1", or the HEAP of "grep HEAP".
func occurrences(f *fact.File, name string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		inCode := scan.InCode(f.File, f.Language)
		for _, at := range word.FindAllStringIndex(f.Text, -1) {
			start, end := at[0], at[1]
			whole := strings.HasSuffix(f.Text[start:end], name)
			if (whole || (readsAll(f.Text, start, end) || isPart(f.Text, start, end, name)) && inCode(start)) && !yield(start, end) {
				return
			}
		}
	}
}

// readsAll reports whether a word reads variables with no name: in a dump, or as the $_ that may be any export's last word.
func readsAll(text string, start, end int) bool {
	switch text[start:end] {
	case "env", "printenv", "export":
		return (start == 0 || strings.ContainsAny(text[start-1:start], " \t\n(;`")) && dump.MatchString(text[start:])
	case "_":
		return strings.HasSuffix(text[:start], "$") || strings.HasSuffix(text[:start], "${")
	}
	return false
}

// isPart takes a word such as HEAP for a name of the program's own, unless it is quoted, searched for, or open at one end.
func isPart(text string, start, end int, name string) bool {
	word := text[start:end]
	if len(word) < 3 || len(word) > len(name) || !strings.Contains(name, strings.ToUpper(word)) {
		return false
	}
	// Workflows and some libraries look a variable up in any case.
	if strings.EqualFold(word, name) || search.MatchString(text[max(start-200, 0):start]) {
		return true
	}
	parts := strings.Trim(word, "_")
	quoted := strings.ContainsAny(text[max(start-1, 0):start], `"'`) && strings.ContainsAny(text[end:min(end+1, len(text))], `"'`)
	// The last part alone, such as SIZE, is too common to stand for the name.
	wholeParts := strings.Contains("_"+name+"_", "_"+parts+"_") && (strings.Contains(parts, "_") || !strings.HasSuffix(name, parts))
	stored := strings.HasSuffix(text[:start], "=") // as in prefix=N
	return wholeParts && (quoted || parts != word || strings.HasPrefix(name, word) && (stored || strings.Contains(word, "_")))
}
