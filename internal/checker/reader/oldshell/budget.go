package shell

import (
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
)

// Past these limits a script is not followed. A step takes about 0.3 µs, and
// keeps up to 50 bytes.
const (
	maxNesting  = 500 // of syntax, and of calls and launchers
	maxWork     = 10_000_000
	baseWork    = 50_000 // for a command that is not a script of its own, with workPerByte
	workPerByte = 100
	parseCost   = 200
)

// Past these, a value becomes unresolved.
const (
	maxValues       = 32        // that one variable may have
	maxCombinations = 64        // of values, for one command
	maxUnrolled     = 256       // rounds of a loop
	maxRecursion    = 16        // calls of a function within itself
	maxEdited       = 1024      // bytes of a pattern or its subject
	maxValueSize    = 256 << 10 // Linux passes on no variable over 128 KiB
	maxPieces       = 1024      // of a variable's text, and items of an array
	// allowance is the work after which a loop, with all that is within it, is no
	// longer followed round by round.
	allowance = 100_000
)

// budget counts the work done on one script.
type budget struct {
	work, depth, tokens int
	withheld            int // the part of maxWork that this script never had
	// repeats counts the loops and other repetitions that are running, and
	// repeatStart is the work before the outermost.
	repeats, repeatStart int
}

// refusal unwinds the interpreter when a limit is passed.
type refusal struct{ error }

func catch(err *error) {
	switch p := recover().(type) {
	case nil:
	case refusal:
		*err = p.error
	default:
		panic(p)
	}
}

func (s *shell) spend(work int) {
	if s.work += work; s.work > maxWork {
		panic(refusal{job.Errorf(finding.Pos{File: s.main}, "its loops, calls or expansions take more steps than the limit of %d", maxWork-s.withheld)})
	}
}

// repeat counts a repetition, until the function that it returns is called.
func (b *budget) repeat() func() {
	if b.repeats++; b.repeats == 1 {
		b.repeatStart = b.work
	}
	return func() { b.repeats-- }
}

// overAllowance tells repetitions to give up exactness while there is work to spare.
func (b *budget) overAllowance() bool {
	return b.repeats > 0 && b.work-b.repeatStart > allowance || b.work-b.withheld > (maxWork-b.withheld)/2
}

// nest counts one level, until the function that it returns is called.
func (b *budget) nest(pos finding.Pos) func() {
	if b.depth++; b.depth > maxNesting {
		panic(refusal{&job.Error{Pos: pos, Err: errNesting}})
	}
	return func() { b.depth-- }
}
