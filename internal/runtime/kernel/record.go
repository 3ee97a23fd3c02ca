//go:build linux

package kernel

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/runtime/synclog"
	"github.com/rocshmem-go/rocshmem/internal/text/ranges"
)

// Record is rs::Record of state.hpp: the earliest reports of a PE's kernels.
type Record struct {
	Failed, Count          uint32
	GridArrived, GridRound uint32
	Reports                [16]report
}

// RecordBytes includes the keys that follow a Record, by which kernels avoid
// reporting one thing twice.
func RecordBytes(pes int) uint64 { return uint64(region.SizeOf[Record]() + 4*(pes+lineKeys)) }

const lineKeys = 256

type report struct {
	Kind, Line, Block, Thread uint32
	Expired, Detail           uint32
	A, B, C                   uint64
}

// The kinds of report, as in state.hpp.
const (
	missingPE     = 1 + iota // A: the PE; B: how many arrived; C: of how many
	missingBlocks            // B of C arrived
	unmetWait                // A: offset; B: value seen; C: value wanted; Detail: comparison and type
	badPE                    // A: the PE; B: how many there are
	badRange                 // A: offset; B: bytes; C: size of the heap
	badAlignment             // A: offset; B: bytes
	badContext               // A: the limit
	badTeam
	badOperator // A: its number
	unfinished  // A: the PE, or -1; B: the context
	badIdentity
)

// Circumstances are what only the PE knows about the errors of its kernels.
type Circumstances struct {
	Source              string
	Expired, Stopped    error // the causes for which a wait ends
	Argument, Exhausted error
}

// Err returns one error for each thing that went wrong, the earliest first.
func (r *Record) Err(w Circumstances) error {
	reports := slices.Clone(r.Reports[:min(int(r.Count), len(r.Reports))])
	var errs []error
	for len(reports) > 0 {
		first := reports[0]
		var missing []int
		reports = slices.DeleteFunc(reports, func(other report) bool {
			same := other == first || first.Kind == missingPE && other.Kind == missingPE && other.Line == first.Line
			if same {
				missing = append(missing, int(other.A))
			}
			return same
		})
		if first.Kind != 0 {
			errs = append(errs, fmt.Errorf("%s:%d: block %d, thread %d: %w", w.Source, first.Line, first.Block, first.Thread, first.err(w, missing)))
		}
	}
	if lost := int(r.Count) - len(r.Reports); lost > 0 {
		errs = append(errs, fmt.Errorf("and %d later reports", lost))
	}
	return errors.Join(errs...)
}

func (r report) err(w Circumstances, missing []int) error {
	cause := cmp.Or(w.Stopped, errors.New("stopped by an earlier report"))
	if r.Expired != 0 {
		cause = w.Expired
	}
	switch r.Kind {
	case missingPE:
		slices.Sort(missing)
		text := fmt.Sprintf("barrier: %d of %d arrived; missing: %s", r.B, r.C, ranges.Named("PE", missing))
		if unlisted := int(r.C-r.B) - len(missing); unlisted > 0 {
			text += fmt.Sprintf(" and %d more", unlisted)
		}
		return fmt.Errorf("%s (%w)", text, cause)
	case missingBlocks:
		return fmt.Errorf("grid barrier: %d of %d blocks arrived (%w)", r.B, r.C, cause)
	case unmetWait:
		return fmt.Errorf("wait: the value at heap offset %d is %s, and never became %s %s (%w)",
			int64(r.A), synclog.Number(uint64(r.Detail), r.B), synclog.Comparison(uint64(r.Detail)), synclog.Number(uint64(r.Detail), r.C), cause)
	case badPE:
		return fmt.Errorf("%w: there is no PE %d among %d", w.Argument, int64(r.A), r.B)
	case badRange:
		return fmt.Errorf("%w: %d bytes at offset %d are not inside the symmetric heap of %d", w.Argument, r.B, int64(r.A), r.C)
	case badAlignment:
		return fmt.Errorf("%w: a word of %d bytes at offset %d is not aligned", w.Argument, r.B, r.A)
	case badContext:
		return fmt.Errorf("the context is not valid: it was destroyed, or the pool was %w at %d; raise ROCSHMEM_MAX_NUM_CONTEXTS", w.Exhausted, r.A)
	case badOperator:
		return fmt.Errorf("%w: there is no comparison or signal operation %d", w.Argument, int64(r.A))
	case unfinished:
		if int64(r.A) < 0 {
			return fmt.Errorf("flush of device context %d: not complete (%w)", r.B, cause)
		}
		return fmt.Errorf("device context %d: an operation on PE %d is not complete (%w)", r.B, r.A, cause)
	case badIdentity:
		return fmt.Errorf("%w: the scan's Identity is not that of its operator", w.Argument)
	case badTeam:
		return fmt.Errorf("%w: this PE is not in the team", w.Argument)
	}
	return fmt.Errorf("a report of the unknown kind %d", r.Kind)
}
