//go:build linux

package kernel

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/rocshmem-go/rocshmem/internal/runtime/barrier"
	"github.com/rocshmem-go/rocshmem/internal/runtime/site"
	"github.com/rocshmem-go/rocshmem/internal/runtime/synclog"
)

// Record is rs::Record of state.hpp: the earliest reports of a PE's kernels.
type Record struct {
	Failed, Count          uint32
	GridArrived, GridRound uint32
	Reports                [16]report
	Keys                   [256]uint32
}

type report struct {
	Kind, Block, Thread, Expired uint32
	Site                         site.ID
	A, B, C, D                   uint64
}

// Circumstances are what only the PE knows about the errors of its kernels.
type Circumstances struct {
	Expired, Stopped    error // the causes for which a wait ends
	Argument, Exhausted error
	// Element names what lies at an offset of the heap.
	Element func(offset uint64) string
	// Stall looks into the barrier that a team's kernels are in.
	Stall func(barrier.Team) barrier.Stall
	World barrier.Team
}

// cause returns why the wait of a report ended.
func (r report) cause(c Circumstances) error {
	if r.Expired != 0 {
		return c.Expired
	}
	return cmp.Or(c.Stopped, errors.New("stopped by an earlier report"))
}

// team returns that of a barrier's report. The upper half of A is the start of the call's signature.
func (r report) team() barrier.Team {
	return barrier.Team{Slot: int(uint32(r.A)), Start: int(r.B), Stride: int(r.C), Size: int(r.D)}
}

// An unplaced error is at no line of the user's.
type unplaced struct{ error }

// reportKinds is the one table behind the kernels' constants and their errors. A
// report's kind is its row, from 1.
var reportKinds = []struct {
	name string
	err  func(report, Circumstances) error
}{
	{"stalled_barrier", func(r report, c Circumstances) error {
		switch call := callName(r.A >> 32); {
		case call != "end":
			stall := c.Stall(r.team())
			return stall.WithDifference(fmt.Errorf("%s: %v (%w)", call, stall, r.cause(c)))
		case r.Expired != 0:
			return unplaced{fmt.Errorf("the kernel has ended here, but not on every PE (%w)", c.Expired)}
		}
		return unplaced{r.cause(c)}
	}},
	{"crowded_barrier", func(r report, c Circumstances) error {
		return fmt.Errorf("barrier: several threads of this PE were in it at once, but only one thread, wavefront or block may call it (%w)", r.cause(c))
	}},
	{"different_call", func(r report, c Circumstances) error {
		mine, theirs, other, at := describeCall(r.A, r.D>>32), describeCall(r.B, r.C>>site.Bits), uint32(r.D), site.ID(r.C&(1<<site.Bits-1))
		switch "end" {
		case callName(r.A):
			return unplaced{c.Stall(c.World).WithDifference(fmt.Errorf("the kernel ended without the %s that PE %d calls at %v", theirs, other, at))}
		case callName(r.B):
			return fmt.Errorf("PE %d ended its kernel without this %s", other, mine)
		}
		return fmt.Errorf("%w: this PE calls %s, but PE %d calls %s at %v", c.Argument, mine, other, theirs, at)
	}},
	{"missing_blocks", func(r report, c Circumstances) error {
		return fmt.Errorf("grid barrier: %d of %d blocks arrived (%w)", r.B, r.C, r.cause(c))
	}},
	{"unmet_wait", func(r report, c Circumstances) error { // D has the comparison and the type
		return fmt.Errorf("wait: %s is %s, and the wait never saw it %s %s (%w)",
			c.Element(r.A), synclog.Number(r.D, r.B), synclog.Comparison(r.D), synclog.Number(r.D, r.C), r.cause(c))
	}},
	{"unfinished", func(r report, c Circumstances) error {
		if int64(r.A) < 0 {
			return fmt.Errorf("flush of device context %d: not complete (%w)", r.B, r.cause(c))
		}
		return fmt.Errorf("device context %d: an operation on PE %d is not complete (%w)", r.B, r.A, r.cause(c))
	}},
	{"bad_pe", func(r report, c Circumstances) error {
		return fmt.Errorf("%w: there is no PE %d among %d", c.Argument, int64(r.A), r.B)
	}},
	{"bad_range", func(r report, c Circumstances) error {
		return fmt.Errorf("%w: %d bytes at offset %d are not inside the symmetric heap of %d; the address must lie in a buffer from Alloc",
			c.Argument, r.B, int64(r.A), r.C)
	}},
	{"bad_alignment", func(r report, c Circumstances) error {
		return fmt.Errorf("%w: a word of %d bytes at offset %d is not aligned", c.Argument, r.B, r.A)
	}},
	{"bad_context", func(r report, c Circumstances) error {
		return fmt.Errorf("the context is not valid: it was destroyed, or the pool was %w at %d; raise ROCSHMEM_MAX_NUM_CONTEXTS", c.Exhausted, r.A)
	}},
	{"bad_team", func(_ report, c Circumstances) error {
		return fmt.Errorf("%w: this PE is not in the team", c.Argument)
	}},
	{"bad_operator", func(r report, c Circumstances) error {
		return fmt.Errorf("%w: there is no comparison or signal operation %d", c.Argument, int64(r.A))
	}},
	{"bad_overlap", func(_ report, c Circumstances) error {
		return fmt.Errorf("%w: the source and the destination overlap", c.Argument)
	}},
	{"bad_count", func(r report, c Circumstances) error {
		return fmt.Errorf("%w: alltoallv: this PE sends %d elements to PE %d, which expects %d", c.Argument, r.A, r.C, r.B)
	}},
	{"bad_identity", func(_ report, c Circumstances) error {
		return fmt.Errorf("%w: the scan's Identity is not that of its operator", c.Argument)
	}},
}

func reportsHeader() string {
	names := []string{"no_report"}
	for _, kind := range reportKinds {
		names = append(names, kind.name)
	}
	return enum("", names)
}

func (r report) err(c Circumstances) error {
	err := reportKinds[r.Kind-1].err(r, c)
	if bare, ok := errors.AsType[unplaced](err); ok {
		return bare.error
	}
	return fmt.Errorf("%v: block %d, thread %d: %w", r.Site, r.Block, r.Thread, err)
}

// Err returns one error for each thing that went wrong, the earliest first.
func (r *Record) Err(c Circumstances) error {
	var errs []error
	for _, one := range r.Reports[:min(int(r.Count), len(r.Reports))] {
		switch {
		case one.Kind == 0: // its thread has yet to write it
		case int(one.Kind) > len(reportKinds):
			errs = append(errs, fmt.Errorf("a report of the unknown kind %d", one.Kind))
		default:
			errs = append(errs, one.err(c))
		}
	}
	if lost := int(r.Count) - len(r.Reports); lost > 0 {
		errs = append(errs, fmt.Errorf("and %d later reports", lost))
	}
	return errors.Join(errs...)
}
