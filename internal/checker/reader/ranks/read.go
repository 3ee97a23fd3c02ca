// Package ranks reads what the ranks of a job really got, from the job's output.
//
// A dump holds their environments, as "srun --label env" prints them. Ranks with equal
// variables make one launch, and all launches are parts of one job. A program may also print
// its own settings. Only that program's [Printer] knows how, and [Read] hands it each line.
package ranks

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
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

// Log sees each line of a job's output, with the label of the process that wrote it.
type Log interface {
	// Take reports whether the line is the log's alone, and so no part of an environment.
	Take(*label.Line) (own bool)
	// Facts has a launch for each group of equal printouts. The last stands for the job.
	Facts() fact.Facts
	// Stated has the values on the lines that are no printout's. Facts includes them, if there is a printout.
	Stated() fact.Facts
	// Messages has those that the program is known to print, and signs that the job has failed.
	Messages() []fact.Message
}

// Source is the part of a job's output that tells its settings.
type Source int

// The sources.
const (
	Either       Source = iota // the one that covers more ranks
	Environments               // the labelled output of env or "export -p"
	Printouts                  // those of the Printer
	AnyLog                     // as Either; with neither, the values that its lines state, and no launch
)

// Read records the facts of a job's output of any size, whose last launch stands for the job. Its memory
// grows with the ranks and with their distinct values, and not with the lines. The printer may be nil.
//
// The spans have a file and a line, but no offsets, since the text is not kept.
func Read(r *fact.Recorder, name string, text io.Reader, source Source, printer Printer) error {
	printer = cmp.Or[Printer](printer, noPrinter{})
	log, dump, binary := printer.NewLog(r.Catalog, name), newCollector(r.Catalog, name), nulFinder{Reader: text}
	err := label.Scan(&binary, func(line *label.Line) {
		if !log.Take(line) && source != Printouts {
			dump.take(line)
		}
	})
	environments, printed, messages := dump.facts(), log.Facts(), log.Messages()
	hasPrintout := len(printed.Launches) > 0
	isLog := source == AnyLog || source == Either && len(messages) > 0 && len(environments.Launches) == 0 ||
		source != Environments && HasOwn(messages)
	switch {
	case err != nil:
	case dump.err != nil:
		err = dump.err
	case binary.found && !hasPrintout && !HasOwn(messages): // a printout may hold a NUL, and a crash may leave a hole
		err = errors.New("is a binary file")
	case isLog && !hasPrintout && len(environments.Assignments) == 0:
		environments = log.Stated()
		environments.Gaps = append(environments.Gaps, NoPrintout(name, &environments, printer))
	case source == Printouts && !hasPrintout:
		err = printer.Absent()
	case len(environments.Launches) == 0 && (source == Environments || !hasPrintout):
		err = errors.New("has no line of a labelled environment, as 'srun --label env' prints it")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if source == Environments {
		printed = fact.Facts{}
	}
	r.Facts = choose(environments, printed)
	r.Log, r.Messages = isLog || hasPrintout || len(messages) > 0, messages
	return nil
}

// Probe reports what a text has of a printer's output, which may be nil.
func Probe(c catalog.Catalog, name, text string, printer Printer) (hasPrintout bool, messages []fact.Message) {
	log := cmp.Or[Printer](printer, noPrinter{}).NewLog(c, name)
	_ = label.Scan(strings.NewReader(text), func(line *label.Line) { log.Take(line) }) // a line that is too long is no printer's
	return len(log.Facts().Launches) > 0, log.Messages()
}

// HasOwn reports whether any of some messages is surely the program's.
func HasOwn(messages []fact.Message) bool {
	return slices.ContainsFunc(messages, func(m fact.Message) bool { return m.Own })
}

// NoPrintout returns the gap that keeps a log with no printout from passing for a job that sets nothing.
func NoPrintout(name string, facts *fact.Facts, printer Printer) fact.Gap {
	at := value.Span{File: name, Line: 1}
	why := value.Reason{Cause: value.NotFollowed, Subject: printer.Absent().Error(), At: at}
	stated := len(facts.Assignments) > 0 // then those values are what a check of it is about
	return fact.Gap{Kind: fact.NoPrintout, At: at, Why: why, Incomplete: !stated, Minor: stated}
}

// choose takes the environments or the printouts, of which a log may hold both. The other's values are still checked.
func choose(environments, printed fact.Facts) fact.Facts {
	if len(printed.Launches) == 0 {
		return environments
	}
	withSettings := slices.DeleteFunc(slices.Clone(environments.Launches), func(l fact.Launch) bool { return len(l.Env) == 0 })
	if size(withSettings) > size(printed.Launches) {
		environments.Assignments = append(environments.Assignments, printed.Assignments...)
		environments.Gaps = append(environments.Gaps, fact.Gap{Kind: fact.PrintoutNotRead, Incomplete: true, At: printed.Launches[0].At})
		return environments
	}
	printed.Assignments = append(printed.Assignments, environments.Assignments...)
	if len(withSettings) > 0 && len(environments.Launches) > 1 {
		printed.Gaps = append(printed.Gaps, fact.Gap{Kind: fact.RanksNotRead, Incomplete: true, At: withSettings[0].At})
	}
	return printed
}

// size counts the processes of some launches.
func size(launches []fact.Launch) int {
	n := 0
	for i := range launches {
		n += max(len(launches[i].Ranks.Numbers), 1)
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

// noPrinter is the Printer, and the Log, of a program that prints nothing.
type noPrinter struct{}

func (noPrinter) NewLog(catalog.Catalog, string) Log { return noPrinter{} }
func (noPrinter) Absent() error                      { return errors.New("has no printout of settings") }
func (noPrinter) Take(*label.Line) bool              { return false }
func (noPrinter) Facts() fact.Facts                  { return fact.Facts{} }
func (noPrinter) Stated() fact.Facts                 { return fact.Facts{} }
func (noPrinter) Messages() []fact.Message           { return nil }
