package scan

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
)

const (
	// longest is the length of the longest word that can be a name.
	longest = 128
	// maxLookalikes bounds the words of one text for which the slow search for a near name is made.
	maxLookalikes = 20_000
)

// Scanner finds the names of one catalog. It is safe for concurrent use.
type Scanner struct {
	catalog  catalog.Catalog
	prefixes []string
	needles  []string // each name holds one of them
}

// New returns the scanner of a catalog.
func New(c catalog.Catalog) *Scanner {
	s := &Scanner{catalog: c, prefixes: c.Prefixes()}
	// The first prefix may have a slip. That spares one of its halves, if the letter between them is in neither.
	stem := strings.TrimSuffix(s.prefixes[0], "_")
	middle := (len(stem) - 1) / 2
	s.needles = []string{stem[:middle], stem[middle+1:], strings.ToLower(s.prefixes[0][middle+1:])}
	for _, prefix := range s.prefixes {
		if !slices.ContainsFunc(s.needles, func(needle string) bool { return strings.Contains(prefix, needle) }) {
			s.needles = append(s.needles, prefix)
		}
	}
	return s
}

// wordsWith returns the start and the end of each word that holds a needle, in order.
func wordsWith(text string, needles ...string) [][2]int {
	var all [][2]int
	for _, needle := range needles {
		for rest := text; ; {
			i := strings.Index(rest, needle)
			if i < 0 {
				break
			}
			hit := len(text) - len(rest) + i
			start, end := hit-len(lastWord(rest[:i])), hit+len(needle)+len(FirstWord(rest[i+len(needle):]))
			if end-start <= longest {
				all = append(all, [2]int{start, end})
			}
			rest = text[end:]
		}
	}
	slices.SortFunc(all, func(a, b [2]int) int { return a[0] - b[0] })
	return slices.Compact(all)
}

// Holds reports whether a text has a name, or a bare prefix from which a script may build names. It keeps no part of it.
func (s *Scanner) Holds(text string) bool {
	words := wordsWith(text, s.needles...)
	return len(s.namesAmong(text, words)) > 0 || slices.ContainsFunc(words, func(w [2]int) bool {
		return slices.Contains(s.prefixes, strings.TrimSuffix(text[w[0]:w[1]], "_")+"_")
	})
}

// name is where a name stands in a text.
type name struct {
	catalog.Name
	start, end int
	path       fact.Path // Doubtful for the end of a longer name, as in MY_N
}

func (s *Scanner) names(text string) []name { return s.namesAmong(text, wordsWith(text, s.needles...)) }

// namesAmong finds the name in each word, which may start with an escape, an option's letter or another prefix.
func (s *Scanner) namesAmong(text string, words [][2]int) []name {
	var all []name
	known := map[string]catalog.Name{}
	identify := func(word string) catalog.Name {
		if _, declared := s.catalog.Lookup(word); !declared && len(known) >= maxLookalikes {
			return known[word]
		}
		known[word] = s.catalog.Identify(strings.Clone(word))
		return known[word]
	}
	for _, w := range words {
		word, before := text[w[0]:w[1]], text[max(w[0]-1, 0):w[0]]
		if before == "-" && word[0] == 'D' { // -DN is a compiler's definition
			continue
		}
		if before == `\` && startsWithAny(word, "nrt") || before == "-" && s.prefixAt(word) == 1 {
			word = word[1:]
		}
		n, at := name{Name: identify(word), start: w[1] - len(word), end: w[1]}, s.prefixAt(word)
		switch {
		case n.Kind > catalog.Context, n.Kind == catalog.Context && at >= 0:
			all = append(all, n)
		case at > 0 && word[at-1] == '_':
			n.Name, n.start = identify(word[at:]), n.start+at
			if word[:at] != "APPTAINERENV_" && word[:at] != "SINGULARITYENV_" { // which Apptainer takes off
				n.path = fact.Doubtful
			}
			if n.Kind == catalog.Setting || n.Kind == catalog.Unknown && n.path != fact.Doubtful {
				all = append(all, n)
			}
		}
	}
	return all
}

// prefixAt returns the offset of a prefix in a word, or -1.
func (s *Scanner) prefixAt(word string) int {
	for _, prefix := range s.prefixes {
		if at := strings.Index(word, prefix); at >= 0 {
			return at
		}
	}
	return -1
}

// counts reports whether a mention may be meant as a setting. Programs and builds have names of their
// own under the prefix, so one that is not in the catalog must stand as a variable of the environment does.
func (s *site) counts(n name) bool {
	literal := s.Role == Sets && s.Value.Known()
	switch {
	case n.path == fact.Doubtful, n.Kind == catalog.Context:
		return literal
	case n.Kind == catalog.Setting:
		return true
	case s.exported:
		return s.Role == Sets || s.Role <= Reads && n.Meant != ""
	case n.Open && s.isIdentifier(): // the program's own, which an open list allows
		return false
	}
	ownVariables := s.lang.Quoting == language.Required || s.lang.Embeds == language.Recipes
	return s.Role == Sets && s.Name == strings.ToUpper(s.Name) && (n.Meant != "" || literal && !ownVariables)
}

func isWordRune(c rune) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// FirstWord returns the letters, digits and underscores with which s starts.
func FirstWord(s string) string { return s[:len(s)-len(strings.TrimLeftFunc(s, isWordRune))] }

func lastWord(s string) string { return s[len(strings.TrimRightFunc(s, isWordRune)):] }

// startsWithAny reports whether the first byte of s is among some.
func startsWithAny(s, chars string) bool { return s != "" && strings.IndexByte(chars, s[0]) >= 0 }
