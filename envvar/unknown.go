package envvar

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/text/nearest"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// UnknownName is a name that looks like one of a registry's, but that nothing
// reads. It does not hold the text, which may be a secret under a misspelled name.
type UnknownName struct {
	Name    string
	Origin  string
	Nearest string // the variable that was probably meant, or empty
}

// String returns one line that is safe on a terminal.
func (u UnknownName) String() string {
	text := "nothing reads " + quote.Word(u.Name)
	if u.Nearest != "" {
		text += "; did you mean " + u.Nearest + "?"
	}
	return quote.Terminal(withOrigin(u.Origin, text))
}

func withOrigin(origin, text string) string {
	if origin == "" {
		return text
	}
	return origin + ": " + text
}

// Unknown returns the names that start with the prefix, in upper or lower case, and
// that a load from the same sources would not read. They are sorted by name. Unknown
// reads no file and unsets nothing.
//
// A registry with no prefix cannot tell its names from those of other programs. It
// reports only a name that shares its first word with a variable and is near to it.
func (r *Registry[T]) Unknown(sources ...Source) []UnknownName {
	return r.newLoader(new(T), sources).unknown()
}

func (l *loader) unknown() []UnknownName {
	var unknown []UnknownName
	done, names := l.namesRead(), l.namesOffered()
	for _, source := range slices.Backward(l.sources.sources) {
		for e := range source.All() {
			if done[e.Name] || l.options.EmptyIsUnset && strings.TrimSpace(e.Raw) == "" {
				continue
			}
			if meant, ok := resembles(e.Name, l.options.Prefix, names); ok {
				unknown, done[e.Name] = append(unknown, UnknownName{e.Name, e.Origin, meant}), true
			}
		}
	}
	slices.SortFunc(unknown, func(a, b UnknownName) int { return strings.Compare(a.Name, b.Name) })
	return unknown
}

// namesRead returns each name that a load looks at, itself or by expansion.
func (l *loader) namesRead() map[string]bool {
	read := make(map[string]bool, len(l.slots))
	for _, s := range l.slots {
		for _, name := range slices.Concat(s.names, s.fileNames) {
			read[s.prefix+name] = true
		}
		if !s.expand {
			continue
		}
		x := expansion{quote: func(name string) quotation {
			read[name] = true
			text, inFolder := l.sources.lookup(name)
			return quotation{text: text, final: inFolder}
		}}
		x.expand(s.defaultText)
		for _, r := range l.sources.find(s.variable, s.prefix, nil) {
			x.expand(r.Raw)
		}
	}
	return read
}

// namesOffered returns the names that a misspelled one may stand for. Those of the item after the
// last of a slice are first, to win a tie: a name after a gap should have had that index.
func (l *loader) namesOffered() (names []string) {
	var next []slot
	for _, item := range l.next {
		if !strings.HasSuffix("_"+item.prefix, "_0_") {
			next = item.group.documented(next, item.prefix)
		}
	}
	for _, s := range slices.Concat(next, l.slots, l.variables) {
		prefix := strings.ReplaceAll(s.prefix, anyIndex, "0")
		for _, name := range slices.Concat(s.names, s.fileNames) {
			if !strings.Contains(prefix, anyKey) && !slices.Contains(s.deprecated, name) {
				names = append(names, prefix+name)
			}
		}
	}
	return names
}

// resembles reports whether name was meant to be one of names, and which.
func resembles(name, prefix string, names []string) (meant string, ok bool) {
	find := nearest.Name
	start := prefix
	if prefix == "" {
		// SSL_CERT_FILE is another program's, even beside our own SSL_CERT.
		find, start = nearest.Word, name[:strings.IndexByte(name, '_')+1]
	}
	rest, under := cutPrefixFold(strings.TrimSpace(name), start)
	if !under || start == "" {
		return "", false
	}
	// What all names share says nothing of how near two of them are.
	var rests, whole []string
	for _, candidate := range names {
		if rest, ok := cutPrefixFold(candidate, start); ok {
			rests, whole = append(rests, rest), append(whole, candidate)
		}
	}
	if near, ok := find(rest, rests); ok {
		return whole[slices.Index(rests, near)], true
	}
	return "", prefix != ""
}

// cutPrefixFold is strings.CutPrefix in any case.
func cutPrefixFold(s, prefix string) (rest string, found bool) {
	if len(s) < len(prefix) || !strings.EqualFold(s[:len(prefix)], prefix) {
		return s, false
	}
	return s[len(prefix):], true
}
