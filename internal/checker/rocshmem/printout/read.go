// Package printout reads a job's output for the settings that rocSHMEM's C++ library prints into it, and for the
// environments and the messages of failure that may stand beside those.
//
// A printout has the values after parsing. Only a log's other lines, such as the trace of
// "set -x" and the library's complaints, show an 8GB or a typo, so those are read too.
package printout

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/label"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/ranks"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// ErrAbsent is the error for a log with no printout.
var ErrAbsent = errors.New("has no printout of the C++ library's settings, which ROCSHMEM_DEBUG_LEVEL=ENV turns on")

// Read returns the facts of a job's output of any size, and whether the text is surely that. They come from
// environments or printouts, as form says, or else from those that cover more ranks. With neither they have no
// launch, and a last gap that keeps the log from passing for a job that sets nothing.
func Read(c catalog.Catalog, name string, text io.Reader, form language.Form) (*fact.Facts, bool, error) {
	g := &log{catalog: c, file: name, open: map[label.Label]*printout{}, seen: map[string]bool{}}
	dump, lines, binary := ranks.NewDump(c, name), 0, false
	err := label.Scan(text, func(line *label.Line) {
		lines += min(len(line.Text), 1)
		if dump.TakeUsual(line) {
			return
		}
		binary = binary || bytes.IndexByte(line.Text, 0) >= 0
		if !g.take(line) && form != language.Log {
			dump.Take(line)
		}
	})
	f, isDump, tooLarge := dump.Facts(lines)
	printed := g.facts()
	isLog := len(g.printouts) > 0 || slices.ContainsFunc(printed.Messages, func(m fact.Message) bool { return m.Own })
	switch err = cmp.Or(err, tooLarge); {
	case err != nil:
	case binary && !isLog: // a printout may hold a NUL, and a crash may leave a hole
		err = errors.New("is a binary file")
	case form == language.Ranks && len(f.Launches) == 0:
		err = errors.New("has no line of a labelled environment, as 'srun --label env' prints it")
	case form == language.Ranks:
	case len(g.printouts) > 0:
		f = choose(f, printed)
	case form == language.Log:
		err = ErrAbsent
	case !isDump || isLog && len(f.Assignments) == 0:
		why := value.Reason{Cause: value.NotFollowed, Subject: ErrAbsent.Error(), At: g.at(1)}
		stated := len(printed.Assignments) > 0 // then those values are what a check of it is about
		f = printed
		f.Gaps = append(f.Gaps, fact.Gap{Kind: fact.NoPrintout, At: why.At, Why: why, AlwaysNoted: !stated, OnlyIfSet: stated})
	}
	if err != nil {
		return nil, false, fmt.Errorf("%s: %w", name, err)
	}
	f.Log, f.Messages = isLog || len(printed.Messages) > 0, printed.Messages
	return &f, isLog || isDump, nil
}

// choose takes the environments or the printouts, of which a log may hold both. The other's values are still checked.
func choose(environments, printed fact.Facts) fact.Facts {
	withSettings := 0
	for _, l := range environments.Launches {
		withSettings += len(l.Ranks.Numbers) * min(len(l.Env), 1)
	}
	taken, other, kind := printed, environments, fact.RanksNotRead
	if withSettings > len(printed.Table.Lines) {
		taken, other, kind = environments, printed, fact.PrintoutNotRead
	}
	taken.Assignments = append(taken.Assignments, other.Assignments...)
	if kind == fact.PrintoutNotRead || len(environments.Launches) > 1 {
		taken.Gaps = append(taken.Gaps, fact.Gap{Kind: kind, AlwaysNoted: true, At: other.Launches[0].At})
	}
	return taken
}
