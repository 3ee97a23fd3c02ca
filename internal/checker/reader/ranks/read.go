// Package ranks reads what the ranks of a job really got, from the job's output.
//
// A dump holds their environments, as "srun --label env" prints them. A program may also print
// its own settings. Only that program's [Printer] knows how, and [Read] hands it each line.
// Either way the facts have a table with a row for each process, and equal rows make one launch.
package ranks

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/label"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Printer is a program that prints its settings among its other output.
type Printer interface {
	// NewLog starts to read a file.
	NewLog(c catalog.Catalog, file string) Log
	// Absent is the error for a log with no printout, such as "has no printout, which DEBUG=1 turns on".
	Absent() error
}

// Log sees the lines of a job's output, each with the label of the process that wrote it.
type Log interface {
	// Take reports whether the line is the log's alone, and so no part of an environment.
	Take(*label.Line) (own bool)
	// Facts has the printouts as launches, the values that other lines state, and the messages.
	Facts() fact.Facts
}

// Read returns the facts of a job's output of any size, and whether the text is surely that. They come
// from environments or printouts, as form says, or else from those that cover more ranks. With neither they have
// no launch. Their spans have a file and a line, but no offsets, since the text is not kept.
func Read(c catalog.Catalog, name string, text io.Reader, form language.Form, p Printer) (*fact.Facts, bool, error) {
	log, d, stream := p.NewLog(c, name), newDump(c, name), nulFinder{Reader: text}
	err := label.Scan(&stream, func(line *label.Line) {
		d.lines += min(len(line.Text), 1)
		if !d.takeUsual(line) && !log.Take(line) && form != language.Log {
			d.take(line)
		}
	})
	if d.tooLarge() {
		return nil, false, fmt.Errorf("%s: its ranks and their values are past the limit of %d MiB", name, maxKept>>20)
	}
	f, isDump := d.facts()
	printed := log.Facts()
	hasPrintout := len(printed.Launches) > 0
	printers := hasPrintout || slices.ContainsFunc(printed.Messages, func(m fact.Message) bool { return m.Own })
	switch {
	case err != nil:
	case stream.found && !printers: // a printout may hold a NUL, and a crash may leave a hole
		err = errors.New("is a binary file")
	case form == language.Ranks && len(f.Launches) == 0:
		err = errors.New("has no line of a labelled environment, as 'srun --label env' prints it")
	case form == language.Ranks:
	case hasPrintout:
		f = choose(f, printed)
	case form == language.Log:
		err = p.Absent()
	case len(f.Launches) == 0 || printers && len(f.Assignments) == 0:
		f = printed
		f.Gaps = append(f.Gaps, NoPrintout(name, &f, p))
	}
	if err != nil {
		return nil, false, fmt.Errorf("%s: %w", name, err)
	}
	f.Log, f.Messages = printers || len(printed.Messages) > 0, printed.Messages
	return &f, printers || isDump, nil
}

// NoPrintout returns the gap that keeps a log with no printout from passing for a job that sets nothing.
func NoPrintout(name string, facts *fact.Facts, p Printer) fact.Gap {
	at := value.Span{File: name, Line: 1}
	why := value.Reason{Cause: value.NotFollowed, Subject: p.Absent().Error(), At: at}
	stated := len(facts.Assignments) > 0 // then those values are what a check of it is about
	return fact.Gap{Kind: fact.NoPrintout, At: at, Why: why, Incomplete: !stated, Minor: stated}
}

// choose takes the environments or the printouts, of which a log may hold both. The other's values are still checked.
func choose(environments, printed fact.Facts) fact.Facts {
	taken, other, kind := printed, environments, fact.RanksNotRead
	if withSettings(&environments) > len(printed.Table.Lines) {
		taken, other, kind = environments, printed, fact.PrintoutNotRead
	}
	taken.Assignments = append(taken.Assignments, other.Assignments...)
	if kind == fact.PrintoutNotRead || len(environments.Launches) > 1 {
		taken.Gaps = append(taken.Gaps, fact.Gap{Kind: kind, Incomplete: true, At: other.Launches[0].At})
	}
	return taken
}

// withSettings counts the ranks that have any.
func withSettings(f *fact.Facts) (n int) {
	for _, l := range f.Launches {
		n += len(l.Ranks.Numbers) * min(len(l.Env), 1)
	}
	return n
}

// nulFinder notes whether its Reader gave a NUL.
type nulFinder struct {
	io.Reader
	found bool
}

func (n *nulFinder) Read(p []byte) (int, error) {
	count, err := n.Reader.Read(p)
	n.found = n.found || bytes.IndexByte(p[:count], 0) >= 0
	return count, err
}
