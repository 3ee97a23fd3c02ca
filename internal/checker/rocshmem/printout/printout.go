// Package printout reads the settings that rocSHMEM's C++ library prints into a job's log:
//
//	################################################################################
//	#                   rocSHMEM Environment Variables                             #
//	################################################################################
//	# ROCSHMEM_HEAP_SIZE=8589934592
//	################################################################################
//
// The full form has a line for the name, and a later one with "Current: VALUE (using default)".
// Any line may start with other text, such as a timestamp.
package printout

import (
	"bytes"
	"errors"
	"regexp"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/label"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/ranks"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem/failure"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

const heading = "rocSHMEM Environment Variables"

var (
	headingLine = regexp.MustCompile(` {10}` + heading + `( {10,}#)? *$|# +` + heading + ` +#? *$`)
	settingLine = regexp.MustCompile(`(?s)# (ROCSHMEM_\w+)=(.*)`)
	// Some development versions print the full form with no #.
	nameLine    = regexp.MustCompile(`(?:# |^ +)(ROCSHMEM_\w+) *$`)
	currentLine = regexp.MustCompile(`(?s)(?:#|^) +Current:(?: {7}| +)(.*?) ?\((using default|set from environment)\) *$`)
)

// Printer is the C++ library, as a [ranks.Printer].
type Printer struct{}

// Absent implements [ranks.Printer].
func (Printer) Absent() error {
	return errors.New("has no printout of the C++ library's settings, which ROCSHMEM_DEBUG_LEVEL=ENV turns on")
}

// NewLog implements [ranks.Printer].
func (Printer) NewLog(c catalog.Catalog, file string) ranks.Log {
	return &log{file: file, writers: map[label.Label]*writer{}, catalog: c, others: others{seen: map[string]bool{}}}
}

// log finds the printouts among a job's other output.
type log struct {
	file      string
	printouts []*printout
	writers   map[label.Label]*writer
	last      int // the latest line of any printout
	lines     int // of all printouts
	stopped   int // the line at which they passed maxLines, or 0
	others    others
	catalog   catalog.Catalog
	failures  failure.Finder
}

// maxLines bounds the memory for a log that never ends.
const maxLines = 2_000_000

// printout is the values that one process ended with.
type printout struct {
	by     label.Label
	line   int
	values []printed
	all    bool // it lists the defaults too
	cut    bool // its end is missing
}

// printed is one setting of a printout.
type printed struct {
	name, text string
	line       int
	full       bool // it says whether it is the default
	isDefault  bool
	unknown    value.Cause
}

// Take implements [ranks.Log].
func (g *log) Take(line *label.Line) bool {
	if g.failures.Take(line) {
		g.others.take(label.Plain(line.Text), line.Number)
		return true
	}
	var w *writer
	if len(g.writers) > 0 {
		w = g.writers[line.By]
	}
	within := w != nil && (w.rules > 0 || g.last == line.Number-1)
	if !within && !bytes.Contains(line.Text, []byte("SHMEM")) || g.stopped > 0 {
		return false
	}
	text := label.Plain(line.Text)
	switch {
	case bytes.Contains(text, []byte(heading)) && headingLine.Match(text):
		g.start(line, text)
	case !within || !w.take(text, line.Number):
		g.others.take(text, line.Number)
		return false
	}
	g.last = line.Number
	g.lines++
	if g.lines > maxLines {
		g.stopped = line.Number
	}
	return bytes.HasPrefix(text, []byte("#"))
}

// Messages implements [ranks.Log].
func (g *log) Messages() []fact.Message { return g.failures.Messages(g.file) }

// start takes a heading.
func (g *log) start(line *label.Line, text []byte) {
	w := g.writers[line.By]
	if w == nil {
		w = &writer{lacking: map[string]*lacking{}}
		g.writers[line.By] = w
	}
	p := &printout{by: line.By, line: line.Number}
	w.printouts, g.printouts = append(w.printouts, p), append(g.printouts, p)
	w.padded = bytes.HasSuffix(text, []byte(" "))
	w.rules += 2 // one under the heading, and one at the end
}

// writer follows the printouts under one label. Several processes may share a label or
// have none, and then their lines may be mixed.
type writer struct {
	printouts []*printout
	rules     int      // how many lines of # are yet to come
	names     []string // those of the full form that wait for their value
	lacking   map[string]*lacking
	padded    bool // its lines end in spaces, as a copy from a terminal has them
}

// lacking is the printouts that have no line of one kind yet.
type lacking struct {
	known     int // so many of the writer's were considered
	printouts []*printout
}

// next returns the latest printout that has had no line for key, or nil. Where lines are
// mixed it may be another process's, but each setting keeps its values.
func (w *writer) next(key string) *printout {
	l := w.lacking[key]
	if l == nil {
		l = &lacking{}
		w.lacking[key] = l
	}
	l.printouts, l.known = append(l.printouts, w.printouts[l.known:]...), len(w.printouts)
	if len(l.printouts) == 0 {
		return nil
	}
	p := l.printouts[len(l.printouts)-1]
	l.printouts = l.printouts[:len(l.printouts)-1]
	return p
}

// take reports whether a line that comes within a printout belongs to it.
func (w *writer) take(text []byte, number int) bool {
	const rule = 80
	trimmed := bytes.TrimRight(text, " ")
	if w.padded {
		text = trimmed
	}
	switch {
	case len(trimmed)-len(bytes.TrimRight(trimmed, "#=")) >= rule:
		w.rules = max(w.rules-1, 0)
		return true
	case bytes.HasSuffix(trimmed, []byte("For more information, see:")):
		if p := w.next(""); p != nil {
			p.all = true
		}
		return true
	case bytes.Contains(text, []byte("Description:  ")):
		return true
	case bytes.Contains(text, []byte("ROCSHMEM_")), bytes.Contains(text, []byte("Current:")):
		return w.setting(text, number)
	}
	return w.rules > 0 && bytes.HasPrefix(text, []byte("#"))
}

// setting takes "# NAME=value", or a line of the full form.
func (w *writer) setting(text []byte, number int) bool {
	v := printed{line: number}
	if match := settingLine.FindSubmatch(text); match != nil {
		v.name, v.text = string(match[1]), string(match[2])
	} else if match := nameLine.FindSubmatch(text); match != nil {
		w.names = append(w.names, string(match[1]))
		return true
	} else if match := currentLine.FindSubmatch(text); match != nil && len(w.names) > 0 {
		v.name, w.names = w.names[0], w.names[1:]
		v.text, v.full, v.isDefault = string(match[1]), true, string(match[2]) == "using default"
		if len(w.names) > 0 && w.names[len(w.names)-1] != v.name {
			v.unknown = value.MixedLines
		}
	} else {
		return false
	}
	p := w.next(v.name)
	if p != nil {
		p.values = append(p.values, v)
	}
	return p != nil
}
