package printout

import (
	"bytes"
	"regexp"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// others keeps the values on a log's other lines, such as the trace of "set -x" and the library's
// complaints. A printout has the values after parsing, so only these show an 8GB or a typo.
type others struct {
	recorder    *fact.Recorder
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

func newOthers(r *fact.Recorder, file string) *others {
	return &others{recorder: r, file: file, seen: map[[2]string]bool{}}
}

// assigned matches a literal after a name. A comma or a bracket after it belongs to the message.
var assigned = regexp.MustCompile(`^=(?:'([^'$]*)'|"([^"$]*)"|([^\s'"$%{<(]*?)[,;.)\]'"]*(?:\s|$))`)

func (o *others) take(text []byte, number int) {
	if o.stopped > 0 || !bytes.Contains(text, []byte("SHMEM_")) || bytes.HasPrefix(text, []byte("#")) {
		return
	}
	o.scans++
	if o.scans > maxScans || len(o.assignments) >= maxOthers {
		o.stopped = number
		return
	}
	const longest = 4 << 10
	line, at := string(text), value.Span{File: o.file, Line: number}
	for _, mention := range o.recorder.Scan(textfile.File{Text: line}) {
		match := assigned.FindSubmatch(text[mention.End:min(len(text), mention.End+longest)])
		if match == nil {
			continue
		}
		name, literal := string(text[mention.Start:mention.End]), string(bytes.Join(match[1:], nil))
		if key := [2]string{name, literal}; o.recorder.Follows(name) && !o.seen[key] {
			o.seen[key] = true
			v := fact.Variable{Name: name, At: at, Value: value.Of(value.Computed(literal, at))}
			o.assignments = append(o.assignments, fact.Assignment{Variable: v, Path: fact.Indirect})
		}
	}
}
