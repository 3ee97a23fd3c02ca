package scan

import (
	"iter"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
)

const (
	// longest is the length of the longest word that can be a name.
	longest = 128
	// maxWords bounds the words whose answers are kept. Past it only exact names are found,
	// since a search for the name that was meant is slow.
	maxWords = 20_000
)

// needlesOf returns texts of which each prefix keeps one through any one slip, and a long one in lower case too.
// They are its two halves, less the letter between them, so that two swapped letters spoil only one.
// An exact prefix is its own needle.
func needlesOf(prefixes []string, exact ...string) []string {
	var all []string
	for _, prefix := range prefixes {
		if holdsAnother(prefix, prefixes) {
			continue
		}
		stem := prefix
		if len(prefix) > len("NCCL_") {
			stem = strings.TrimSuffix(prefix, "_")
		}
		middle := (len(stem) - 1) / 2
		if middle < 1 || slices.Contains(exact, prefix) {
			all = append(all, prefix)
			continue
		}
		all = append(all, stem[:middle], stem[middle+1:])
		if tail := prefix[middle+1:]; len(tail) > len("NET_") { // a shorter one is a part of too many words
			all = append(all, strings.ToLower(tail))
		}
	}
	slices.Sort(all)
	all = slices.Compact(all)
	return slices.DeleteFunc(slices.Clone(all), func(needle string) bool { return needle == "" || holdsAnother(needle, all) })
}

func holdsAnother(text string, others []string) bool {
	return slices.ContainsFunc(others, func(other string) bool { return other != text && strings.Contains(text, other) })
}

// Possible reports whether a text can hold a mention. It costs one search for each of a few needles.
func (s *Scanner) Possible(text string) bool {
	return slices.ContainsFunc(s.needles, func(needle string) bool { return strings.Contains(text, needle) })
}

// words yields the start and the end of each word that holds a needle.
func (s *Scanner) words(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		next := slices.Repeat([]int{-1}, len(s.needles)) // where each occurs again
		for from := 0; ; {
			hit := len(text)
			for i, needle := range s.needles {
				if next[i] < from {
					next[i] = len(text)
					if at := strings.Index(text[from:], needle); at >= 0 {
						next[i] = from + at
					}
				}
				hit = min(hit, next[i])
			}
			if hit == len(text) {
				return
			}
			start, end := hit-len(lastWord(text[from:hit])), hit+len(firstWord(text[hit:]))
			if end-start <= longest && !yield(start, end) {
				return
			}
			from = max(end, hit+1)
		}
	}
}

// Lookalikes counts the distinct words of a text that may be names, up to a bound.
func (s *Scanner) Lookalikes(text string) int {
	words := map[string]bool{}
	for start, end := range s.words(text) {
		if len(words) < maxWords && strings.Contains(text[start:end], "_") {
			words[text[start:end]] = true
		}
	}
	return len(words)
}

// Names finds names, and remembers what the catalog said of each word. It is for one goroutine.
type Names struct {
	scanner *Scanner
	known   map[string]catalog.Name
}

// Names returns a new one.
func (s *Scanner) Names() *Names { return &Names{scanner: s, known: map[string]catalog.Name{}} }

// Holds reports whether a text has a name, or a bare prefix from which a script may build names.
// It keeps no part of the text.
func (n *Names) Holds(text string) bool {
	if len(n.known) >= maxWords {
		clear(n.known)
	}
	for start, end := range n.scanner.words(text) {
		_, found := n.within(text, start, end)
		if found || slices.ContainsFunc(n.scanner.prefixes, func(p string) bool { return strings.TrimSuffix(p, "_") == text[start:end] }) {
			return true
		}
	}
	return false
}

// name is where a name stands in a text.
type name struct {
	catalog.Name
	start, end int
	// suffix means that it is the end of a longer name, as in MY_N.
	suffix bool
}

func (n *Names) in(text string) iter.Seq[name] {
	return func(yield func(name) bool) {
		for start, end := range n.scanner.words(text) {
			if found, ok := n.within(text, start, end); ok && !yield(found) {
				return
			}
		}
	}
}

// containerPrefixes are those that Apptainer takes off a name as it passes the variable on.
var containerPrefixes = []string{"APPTAINERENV_", "SINGULARITYENV_"}

// within finds the name in a word, which may start with an escape, an option's letter or another prefix.
func (n *Names) within(text string, start, end int) (name, bool) {
	word, before := text[start:end], text[max(start-1, 0):start]
	if !strings.Contains(word, "_") && n.prefixAt(word) != 0 || before == "-" && word[0] == 'D' { // -DN is a compiler's definition
		return name{}, false
	}
	if before == `\` && strings.IndexByte("nrt", word[0]) >= 0 || before == "-" && n.prefixAt(word[1:]) == 0 {
		start, word = start+1, word[1:]
	}
	at := n.prefixAt(word)
	if whole := n.identify(word); whole.Kind > catalog.Context || whole.Kind == catalog.Context && at >= 0 {
		return name{Name: whole, start: start, end: end}, true
	}
	if at <= 0 || word[at-1] != '_' {
		return name{}, false
	}
	found := name{n.identify(word[at:]), start + at, end, !slices.Contains(containerPrefixes, word[:at])}
	return found, found.Kind == catalog.Setting || found.Kind == catalog.Unknown && !found.suffix
}

// prefixAt returns the offset of a prefix in a word, or -1.
func (n *Names) prefixAt(word string) int {
	for _, prefix := range n.scanner.prefixes {
		if at := strings.Index(word, prefix); at >= 0 {
			return at
		}
	}
	return -1
}

func (n *Names) identify(word string) catalog.Name {
	found, ok := n.known[word]
	if ok {
		return found
	}
	word = strings.Clone(word)
	if len(n.known) < maxWords {
		n.known[word] = n.scanner.catalog.Identify(word)
		return n.known[word]
	}
	if _, declared := n.scanner.catalog.Lookup(word); declared {
		found.Kind = catalog.Setting
	}
	return found
}

// counts reports whether a mention may be meant as a setting. Programs and builds have names of their
// own under the prefix, so one that is not in the catalog must stand as a variable of the environment does.
func (s *site) counts(n name) bool {
	literal := s.Role == Sets && s.Value.Known()
	switch {
	case n.suffix, n.Kind == catalog.Context:
		return literal
	case n.Kind == catalog.Setting:
		return true
	case s.exported:
		return s.Role == Sets || n.Meant != ""
	}
	ownVariables := s.Quoting == language.Required || s.Embeds == language.Recipes
	return s.Role == Sets && s.Name == strings.ToUpper(s.Name) && (n.Meant != "" || literal && !ownVariables)
}

// Words yields the start and the end of each run of letters, digits and underscores. The n of \n is in none.
func Words(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for i := 0; i < len(text); i++ {
			n := len(firstWord(text[i:]))
			if strings.HasPrefix(text[i:], `\n`) {
				i++
			} else if n > 0 && !yield(i, i+n) {
				return
			}
			i += max(n-1, 0)
		}
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool { return c == '_' || isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }

// firstWord returns the letters, digits and underscores with which s starts.
func firstWord(s string) string {
	n := 0
	for n < len(s) && isWordByte(s[n]) {
		n++
	}
	return s[:n]
}

// lastWord returns those with which s ends.
func lastWord(s string) string {
	n := len(s)
	for n > 0 && isWordByte(s[n-1]) {
		n--
	}
	return s[n:]
}

// startsWithAny reports whether the first byte of s is among some.
func startsWithAny(s, chars string) bool { return s != "" && strings.IndexByte(chars, s[0]) >= 0 }
