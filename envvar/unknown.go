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
	if u.Origin != "" {
		text = u.Origin + ": " + text
	}
	if u.Nearest != "" {
		text += "; did you mean " + u.Nearest + "?"
	}
	return quote.Terminal(text)
}

// Unknown returns the names that start with the prefix, in upper or lower case, and
// that a load from the same sources would not read. They are sorted by name. Unknown
// reads no file and unsets nothing.
//
// A registry with no prefix cannot tell its names from those of other programs. It
// reports only a name that shares its first word with a variable and is near to it.
func (r *Registry[T]) Unknown(sources ...Source) []UnknownName {
	if r.check() != nil {
		return nil
	}
	l := r.newLoader(new(T), sources)
	read := l.namesRead()

	// The first item of a slice is offered even when there is none. The one after its
	// last is offered too, and wins a tie, since a name after a gap should have had its index.
	fields := withItems(r.fields, andNext(itemsInSources(l.sources)))
	next := slices.DeleteFunc(fields, func(f field) bool {
		return !slices.ContainsFunc(f.names, func(name string) bool { _, ok := read[name]; return !ok })
	})
	var names []string
	for _, f := range slices.Concat(next, l.fields, r.variables) {
		for _, name := range f.names {
			names = append(names, strings.ReplaceAll(name, anyIndex, "0"))
		}
	}

	var unknown []UnknownName
	for e := range merge(l.sources).All() {
		if _, ok := read[e.Name]; ok {
			continue
		}
		if meant, ok := resembles(e.Name, r.prefix, names); ok {
			unknown = append(unknown, UnknownName{e.Name, e.Origin, meant})
		}
	}
	slices.SortFunc(unknown, func(a, b UnknownName) int { return strings.Compare(a.Name, b.Name) })
	return unknown
}

// namesRead has a key for each name that a load reads, itself or by expansion.
func (l *loader) namesRead() map[string]string {
	read := map[string]string{}
	for _, f := range l.fields {
		if f.Expand {
			l.addReferences(read, f.DefaultValue, nil, maxExpansion)
			for _, e := range f.find(l.sources, nil) {
				l.addReferences(read, e.Raw, nil, maxExpansion)
			}
		}
	}
	for _, f := range l.fields {
		for _, name := range f.names {
			read[name] = ""
		}
	}
	return read
}

// resembles reports whether name was meant to be one of names, and which.
func resembles(name, prefix string, names []string) (meant string, ok bool) {
	find := nearest.Name
	start := prefix
	if prefix == "" {
		// SSL_CERT_FILE is another program's, even beside our own SSL_CERT.
		find, start = nearest.Word, name[:strings.IndexByte(name, '_')+1]
	}
	rest, under := strings.CutPrefix(lowerASCII(strings.TrimSpace(name)), lowerASCII(start))
	if !under || start == "" {
		return "", false
	}
	// What all names share says nothing of how near two of them are.
	var rests, whole []string
	for _, candidate := range names {
		if rest, ok := strings.CutPrefix(lowerASCII(candidate), lowerASCII(start)); ok {
			rests, whole = append(rests, rest), append(whole, candidate)
		}
	}
	if near, ok := find(rest, rests); ok {
		return whole[slices.Index(rests, near)], true
	}
	return "", prefix != ""
}
