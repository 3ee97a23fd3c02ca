package printout

import (
	"bytes"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/scan"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// others keeps a log's other lines that may name a setting, such as the trace of "set -x" and the
// library's complaints. A printout has the values after parsing, so only these show an 8GB or a typo.
type others struct {
	lines   []otherLine
	seen    map[string]bool
	size    int // of the lines
	stopped int // the line at which a limit was passed, or 0
}

type otherLine struct {
	text   string
	number int
}

// A log may go on without end.
const (
	maxOtherLines  = 200_000
	maxOtherBytes  = 32 << 20
	maxOtherValues = 10_000
)

func (o *others) take(text []byte, number int) {
	switch {
	case o.stopped > 0 || o.seen[string(text)] || !bytes.Contains(text, []byte("SHMEM_")) || text[0] == '#':
	case len(o.lines) == maxOtherLines || o.size > maxOtherBytes:
		o.stopped = number
	default:
		line := otherLine{string(text), number}
		o.lines, o.seen[line.text] = append(o.lines, line), true
		o.size += len(text)
	}
}

// assignments returns each literal that the lines give to a setting, once.
func (o *others) assignments(c catalog.Catalog, file string) []fact.Assignment {
	var all []fact.Assignment
	scanner, seen := scan.New(c), map[[2]string]bool{}
	for _, line := range o.lines {
		if len(all) >= maxOtherValues {
			o.stopped = line.number
			break
		}
		at := value.Span{File: file, Line: line.number}
		for _, m := range scanner.Text(value.Computed(line.text, at), language.Named("job.log")) {
			key := [2]string{m.Name, m.Value.String()}
			if m.Role != scan.Sets || !m.Value.Known() || seen[key] || !c.Identify(m.Name).Kind.Followed() {
				continue
			}
			path := fact.Indirect
			if m.Shape != scan.Word || m.Path == fact.Doubtful { // a message may have a name before a colon
				path = fact.Doubtful
			}
			v := fact.Variable{Name: m.Name, At: at, Value: value.Of(value.Computed(m.Value.String(), at))}
			all, seen[key] = append(all, fact.Assignment{Variable: v, Path: path}), true
		}
	}
	return all
}
