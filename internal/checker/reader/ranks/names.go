package ranks

import (
	"bytes"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/captured"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/label"
)

// names says what the names in a dump are. It remembers, since each rank has much the same ones.
type names struct {
	catalog  catalog.Catalog
	prefixes [][]byte
	known    map[string]*name
}

type name struct {
	text string
	// next is the name that last came after it. Ranks list their variables in one order, so it mostly does again.
	next     *name
	followed bool
	clue     bool
	capitals bool
	host     int         // its index in hostNames, or -1
	sizeOf   label.Style // the launcher that gives its number of ranks in this variable
}

func newNames(c catalog.Catalog) names {
	n := names{catalog: c, known: map[string]*name{}}
	for _, prefix := range c.Prefixes() {
		n.prefixes = append(n.prefixes, []byte(prefix))
	}
	return n
}

func (n *names) identify(text []byte) *name {
	found, ok := n.known[string(text)]
	if ok {
		return found
	}
	const most, longest = 1 << 14, 256
	if len(text) > longest {
		return &name{host: -1}
	}
	if len(n.known) == most {
		for _, old := range n.known {
			old.next = nil
		}
		clear(n.known)
	}
	key := string(text)
	kind := n.catalog.Identify(key).Kind
	found = &name{text: key, followed: kind.Followed(), clue: kind == catalog.Clue, capitals: inCapitals(text), sizeOf: sizeNames[key]}
	found.host = slices.Index(hostNames[:], key)
	n.known[key] = found
	return found
}

// after is identify for a name that follows another, which may be nil.
func (n *names) after(previous *name, text []byte) *name {
	if previous == nil {
		return n.identify(text)
	}
	if previous.next == nil || previous.next.text != string(text) {
		previous.next = n.identify(text)
	}
	return previous.next
}

// assignedIn returns a followed name that stands before an = anywhere in a text, or "". A name
// that is all of the text counts too: its line was cut short.
func (n *names) assignedIn(text []byte) string {
	for _, prefix := range n.prefixes {
		for rest := text; ; {
			i := bytes.Index(rest, prefix)
			if i < 0 {
				break
			}
			start := rest[i:]
			rest = bytes.TrimLeft(start[len(prefix):], "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
			word := start[:len(start)-len(rest)]
			if (len(word) == len(text) || bytes.HasPrefix(rest, []byte("="))) && n.identify(word).followed {
				return string(word)
			}
		}
	}
	return ""
}

// inCapitals tells most variables from a message such as "loss=3".
func inCapitals(name []byte) bool {
	return bytes.HasPrefix(name, []byte("BASH_FUNC_")) || !bytes.ContainsFunc(name, func(c rune) bool { return 'a' <= c && c <= 'z' })
}

// isVariable reports whether a line is, on its own, one of "env" or "export -p".
func isVariable(line []byte) bool {
	var p captured.Parser
	kind, _, _ := p.Line(line)
	return kind != captured.Other
}
