package printout

import (
	"bytes"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/scan"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// others keeps the values on a log's other lines, such as the trace of "set -x" and the library's
// complaints. A printout has the values after parsing, so only these show an 8GB or a typo.
type others struct {
	catalog     catalog.Catalog
	scanner     *scan.Scanner
	file        string
	assignments []fact.Assignment
	seen        map[[2]string]bool
	scans       int
	stopped     int // the line at which a limit was passed, or 0
}

// A log may go on without end, so only so many lines are scanned, and so many distinct values kept.
const (
	maxScans  = 200_000
	maxOthers = 10_000
)

func newOthers(c catalog.Catalog, file string) *others {
	return &others{catalog: c, scanner: scan.New(c), file: file, seen: map[[2]string]bool{}}
}

func (o *others) take(text []byte, number int) {
	if o.stopped > 0 || !bytes.Contains(text, []byte("SHMEM_")) || bytes.HasPrefix(text, []byte("#")) {
		return
	}
	o.scans++
	if o.scans > maxScans || len(o.assignments) >= maxOthers {
		o.stopped = number
		return
	}
	at := value.Span{File: o.file, Line: number}
	for _, m := range o.scanner.Text(value.Computed(string(text), at), language.Language{}) {
		key := [2]string{m.Name, m.Value.String()}
		if m.Role != scan.Sets || !m.Value.Known() || o.seen[key] || !o.catalog.Identify(m.Name).Kind.Followed() {
			continue
		}
		path := fact.Indirect
		if m.Shape != scan.Word || m.Path == fact.Doubtful { // a message may have a name before a colon
			path = fact.Doubtful
		}
		name, literal := strings.Clone(key[0]), strings.Clone(key[1]) // or they would keep the whole line
		o.seen[[2]string{name, literal}] = true
		v := fact.Variable{Name: name, At: at, Value: value.Of(value.Computed(literal, at))}
		o.assignments = append(o.assignments, fact.Assignment{Variable: v, Path: path})
	}
}
