package envvar

import (
	"errors"
	"os"
	"slices"
	"strings"
)

// maxExpansion bounds the text that one expansion goes through. A few variables that
// quote each other many times would otherwise take hours, or all memory.
const maxExpansion = 1 << 20

const (
	errNoName advice = `has a "${" that is not a plain ${NAME}; expand knows no form such as ${NAME:-default}, so use envDefault`
	errDollar advice = `has a "$" that expand would drop; write ${name} for a variable that may be empty, ` +
		`and put text with a "$" in a field without expand, or write %24 in a URL`
)

// A quotation is what ${NAME} is replaced by.
type quotation struct {
	text   string
	final  bool // a "$" in it starts no reference: it may be a part of a password
	hidden bool
}

// An expansion replaces the references in one text.
type expansion struct {
	quote  func(name string) quotation
	open   []string // the names being replaced; a reference back to one comes to nothing
	length int      // of all the texts quoted so far
	hidden bool     // one of them must not be shown
	err    error    // a part of one of them was dropped, and is no reference
}

func (x *expansion) expand(text string) string {
	if strings.Contains(text[strings.LastIndexByte(text, '}')+1:], "${") || strings.Contains(text, "${}") {
		x.err = errNoName // os.Expand drops these without a call
	}
	return os.Expand(text, func(name string) string {
		if x.length > maxExpansion || slices.Contains(x.open, name) {
			return ""
		}
		q := x.quote(name)
		x.length, x.hidden = x.length+len(q.text), x.hidden || q.hidden
		if q.text == "" && x.err == nil {
			x.err = checkEmptyReference(text, name)
		}
		if q.final {
			return q.text
		}
		x.open = append(x.open, name)
		expanded := x.expand(q.text)
		x.open = x.open[:len(x.open)-1]
		return expanded
	})
}

// checkEmptyReference tells an optional variable from what only looks like one, as in pa$word and pa$$.
func checkEmptyReference(text, name string) error {
	switch {
	case len(name) == 1 && strings.ContainsAny(name, "*#$@!?-0123456789"): // a shell's own
		return errDollar
	case strings.ContainsFunc(name, func(r rune) bool { return !isWordPart(r) && r != '_' && r != '.' }):
		return errNoName
	case name != strings.ToUpper(name) && strings.Contains(text[1:], "$"+name): // within the text, with no braces
		return errDollar
	}
	return nil
}

// expand replaces the references in the text of r.
func (l *loader) expand(s *slot, r *reading) error {
	x := expansion{quote: l.quote, open: []string{s.fullName()}}
	text := x.expand(r.text)
	r.quotesSecret = x.hidden || errors.Is(x.err, errDollar) // such text is often a password
	if x.length > maxExpansion {
		return because(ErrRange, "expands to more than %v", Size(maxExpansion))
	}
	if x.err == nil {
		r.text = text
	}
	return x.err
}

// quote gives the text of a variable that is already filled, which may be its default.
// Of any other name it gives what the sources hold.
func (l *loader) quote(name string) quotation {
	s := l.slotNamed(name)
	if s == nil {
		text, isContent := l.sources.lookup(name)
		return quotation{text: text, final: isContent, hidden: isContent || isSecretName(name)}
	}
	if q, filled := l.quotable[s]; filled {
		return q
	}
	found := l.sources.find(s.variable, s.prefix, nil)
	if len(found) == 0 {
		return quotation{}
	}
	r := &found[0]
	r.text, r.path = r.Raw, strings.TrimSpace(r.Raw)
	if r.isPath && !s.file {
		r.text, _ = readFile(r.path) // the error is reported when s is filled
	}
	q := s.quotation(r)
	q.final = !s.expand || r.isContent || r.isPath && !s.file
	return q
}

func (l *loader) slotNamed(name string) *slot {
	for i := range l.slots {
		s := &l.slots[i]
		if own, ok := strings.CutPrefix(name, s.prefix); ok && slices.Contains(s.names, own) {
			return s
		}
	}
	return nil
}

// quotation returns the text of r, or the path for a variable with the option file.
func (v *variable) quotation(r *reading) quotation {
	if v.file {
		return quotation{text: r.path, final: true, hidden: v.secret || r.quotesSecret || r.isContent}
	}
	hidden := v.standIn(r) != "" || v.mayMask(r.text)
	return quotation{text: v.scalar.trim(r.text), final: true, hidden: hidden}
}
