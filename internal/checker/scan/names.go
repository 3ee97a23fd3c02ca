package scan

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
)

const (
	// longest is the length of the longest word that can be a name.
	longest = 128
	// maxLookalikes bounds the words of one text for which the slow search for a near name is made.
	maxLookalikes = 20_000
)

// Scanner finds the names of one catalog. It is safe for concurrent use.
type Scanner struct {
	Catalog  catalog.Catalog
	prefixes []string
	needles  []string // each name holds one of them
}

// New returns the scanner of a catalog.
func New(c catalog.Catalog) *Scanner {
	s := &Scanner{Catalog: c, prefixes: c.Prefixes()}
	// The first prefix may have a typo. One cannot damage both "ROC" and "HMEM", so the search is for each.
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

// span is where a word stands in a text.
type span struct{ start, end int }

// wordsWith returns each word that holds a needle, in order.
func wordsWith(text string, needles ...string) (all []span) {
	for _, needle := range needles {
		for before, after, found := strings.Cut(text, needle); found; before, after, found = strings.Cut(after, needle) {
			start := len(text) - len(after) - len(needle) - len(lastWord(before))
			after = strings.TrimLeftFunc(after, isWordRune)
			if end := len(text) - len(after); end-start <= longest {
				all = append(all, span{start, end})
			}
		}
	}
	slices.SortFunc(all, func(a, b span) int { return a.start - b.start })
	return slices.Compact(all)
}

// Holds reports whether a text has a name, or a bare prefix from which a script may build names. It keeps no part of it.
func (s *Scanner) Holds(text string) bool { return s.names(text) != nil }

// name is a word that is one, or is a bare prefix.
type name struct {
	catalog.Name
	span
	path fact.Path // Doubtful for the end of a longer name, as in MY_N
}

// glued matches what may precede a name within its word: an escape, an option's letter, or a prefix that Apptainer takes off.
var glued = pattern(`^(\\[nrt]|-[a-z]|.?(APPTAINER|SINGULARITY)ENV_)$`)

func (s *Scanner) names(text string) (all []name) {
	known := map[string]catalog.Name{}
	identify := func(word string) catalog.Name {
		if _, declared := s.Catalog.Lookup(word); declared || len(known) < maxLookalikes {
			known[word] = s.Catalog.Identify(strings.Clone(word))
		}
		return known[word]
	}
	for _, w := range wordsWith(text, s.needles...) {
		word, at := text[w.start:w.end], s.prefixAt(text[w.start:w.end])
		lead := text[max(w.start-1, 0) : w.start+max(at, 0)]
		if lead == "-D" { // a compiler's definition
			continue
		} else if at > 0 && glued().MatchString(lead) {
			w.start, word, at = w.start+at, word[at:], 0
		}
		switch is := identify(word); {
		case is.Kind > catalog.Context, is.Kind == catalog.Context && at >= 0, slices.Contains(s.prefixes, word),
			slices.Contains(s.prefixes, word+"_"):
			all = append(all, name{Name: is, span: w})
		case at > 0 && word[at-1] == '_' && identify(word[at:]).Kind == catalog.Setting:
			all = append(all, name{known[word[at:]], span{w.start + at, w.end}, fact.Doubtful})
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
	case n.Kind != catalog.Unknown:
		return n.Kind == catalog.Setting
	case s.exported:
		return s.Role == Sets || s.Role <= Reads && n.Meant != ""
	case n.Open && s.isIdentifier: // the program's own, which an open list allows
		return false
	}
	return s.Role == Sets && s.Name == strings.ToUpper(s.Name) && (n.Meant != "" || literal && !s.lang.Program && !s.lang.Make)
}

func isWordRune(c rune) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// FirstWord returns the letters, digits and underscores with which s starts.
func FirstWord(s string) string { return s[:len(s)-len(strings.TrimLeftFunc(s, isWordRune))] }

func lastWord(s string) string { return s[len(strings.TrimRightFunc(s, isWordRune)):] }
