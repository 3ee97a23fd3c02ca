//go:build linux

package sanitizer

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/rocshmem-go/rocshmem/internal/native/dl"
)

// The structures of the same names in include/site.h and include/job.h.
type (
	site struct {
		kind           kind
		typ            uint32
		program, label uint32
		frames         [10]uint32
	}
	party struct {
		site                  uint32
		pe                    int32
		block, thread, kernel uint32
	}
	finding struct {
		problem           problem
		missing           uint32
		earlier, later    party
		via               uint32
		object, freed     uint32
		pe                int32
		offset            int64
		bytes, objectSize uint64
	}
	// counts is the start of a Job.
	counts struct{ found, running atomic.Uint32 }
)

// The blocks that are not a kernel's.
const (
	hostBlock   = 1<<32 - 1
	streamBlock = 1<<32 - 2
)

const maxFindings = 64

// byBlock is the type of a site at which a whole block makes the access.
const byBlock = 1

var errNoRoom = errors.New("the sanitizer has no more room to record the job, so it cannot judge the rest; " +
	"make the job smaller, or unset ROCSHMEM_HIP_SANITIZE")

// An Error is all that was found in a job. Every PE gets the same one.
type Error struct {
	findings []string
	faulty   bool // or else the sanitizer only ran out of room
}

func (e *Error) Error() string { return strings.Join(e.findings, "\n") }

// ErrFound matches an [Error] that has a race, a bad access or a misused call.
var ErrFound = errors.New("a race or a bad access")

// Is lets errors.Is match [ErrFound].
func (e *Error) Is(target error) bool { return target == ErrFound && e.faulty }

func (j *Job) counts() *counts { return (*counts)(unsafe.Pointer(&dl.Bytes(j.handle, 8)[0])) }

// Err returns nil until something has been found, and from then on one [Error].
func (j *Job) Err() error {
	j.reporting.RLock()
	defer j.reporting.RUnlock()
	if j.closed || j.counts().found.Load() == 0 {
		return nil
	}
	return j.verdict()
}

// grace lets running kernels go on after the first finding, to show their other faults too.
const grace = 250 * time.Millisecond

func (j *Job) report() error {
	for start := time.Now(); j.counts().running.Load() > 0 && time.Since(start) < grace; {
		time.Sleep(time.Millisecond)
	}
	var findings [maxFindings]finding
	var sites [maxFindings][3]site
	count := uint32(call("san_findings", j.handle, uintptr(unsafe.Pointer(&findings)), uintptr(unsafe.Pointer(&sites))))
	all := make([]located, count)
	for i := range all {
		all[i] = located{findings[i], j.locate(sites[i][0]), j.locate(sites[i][1]), j.locate(sites[i][2])}
	}
	e := &Error{}
	for _, f := range distinct(all) {
		e.findings = append(e.findings, j.describe(f))
		e.faulty = e.faulty || f.problem != exhausted
	}
	return e
}

// A place is a site with its line.
type place struct {
	kind    kind
	line    string
	byBlock bool
}

func (p place) String() string { return fmt.Sprintf("the %s at %s", kinds[p.kind].noun, p.line) }

func (j *Job) locate(s site) place {
	line := j.label(s.label).text
	if s.program != 0 {
		var offsets []uint64
		for _, offset := range s.frames {
			offsets = append(offsets, uint64(offset))
		}
		line = j.label(s.program).program.Line(offsets)
	}
	if line == "" {
		line = "an unknown line"
	}
	return place{s.kind, line, s.typ == byBlock}
}

// located is a finding with its lines.
type located struct {
	finding
	first, second, between place
}

// distinct keeps one finding of a kind for each pair of lines. A read that came before its
// store is told as the race that it is.
func distinct(all []located) []located {
	var kept []located
	for _, f := range all {
		repeats := func(other located) bool {
			return other.problem == f.problem && (other.first.line == f.first.line && other.second.line == f.second.line ||
				other.first.line == f.second.line && other.second.line == f.first.line)
		}
		explains := func(other located) bool {
			return f.problem == unwritten && other.problem == race && other.object == f.object &&
				(other.first.line == f.second.line || other.second.line == f.second.line)
		}
		if !slices.ContainsFunc(kept, repeats) && !slices.ContainsFunc(all, explains) {
			kept = append(kept, f)
		}
	}
	return kept
}

func (j *Job) describe(f located) string {
	by := j.access(f.later, f.second)
	switch f.problem {
	case race:
		return fmt.Sprintf("race on %s\n%s\n%s\n  %s", j.element(f.finding), j.access(f.earlier, f.first), by, f.advice())
	case partOfBlock:
		return j.partial(f, "_wg", "block")
	case partOfWave:
		return j.partial(f, "_wave", "wavefront")
	case crowded:
		return fmt.Sprintf("PE %d enters a team's barrier or collective twice, and nothing orders the two\n%s: enters it\n%s: enters it\n"+
			"  only one thread, wavefront or block of each PE may call it", f.later.pe, j.who(f.earlier, f.first), j.who(f.later, f.second))
	case exhausted:
		return errNoRoom.Error()
	case useAfterFree:
		return fmt.Sprintf("use after free of %s\n%s\n  it was freed at %s", j.element(f.finding), by, j.label(f.freed).text)
	case unwritten:
		return fmt.Sprintf("read of %s, which nothing has written\n%s\n  __shared__ memory starts with no value in each block",
			j.element(f.finding), by)
	}
	if f.object == 0 {
		return fmt.Sprintf("access out of bounds, to a part of the heap that is in no buffer\n%s", by)
	}
	return fmt.Sprintf("access out of bounds, to %s\n%s\n  %s", j.element(f.finding), by, j.bounds(f.finding))
}

// partial words a call that only some threads of its group have made.
func (j *Job) partial(f located, suffix, group string) string {
	text := fmt.Sprintf("a %s call is made by only %d of the %d threads of a %s\n%s: makes it\n",
		suffix, f.bytes, f.objectSize, group, j.who(f.later, f.second))
	if f.earlier.site != 0 {
		text += j.who(f.earlier, f.first) + ": makes another\n"
	}
	return text + "  all must make it, even those that have nothing else to do"
}

func (f located) advice() string {
	between := f.between.String()
	switch {
	case f.via == 0:
		between = f.second.String()
	case kinds[f.between.kind].verb != "":
		between = "the flag at " + f.between.line
	}
	return strings.NewReplacer("$A", f.first.String(), "$B", f.second.String(), "$V", between).Replace(missing[f.missing].text)
}

// who reads "  app.hip:5: PE 0, block 1, thread 2 of kernel ring".
func (j *Job) who(p party, at place) string {
	who := fmt.Sprintf("block %d, thread %d of kernel %s", p.block, p.thread, j.label(p.kernel).text)
	switch {
	case p.block == hostBlock:
		who = "the host"
	case p.block == streamBlock:
		who = "a stream"
	case at.byBlock:
		who = fmt.Sprintf("all of block %d of kernel %s", p.block, j.label(p.kernel).text)
	}
	return fmt.Sprintf("  %s: PE %d, %s", at.line, p.pe, who)
}

// access adds ": a put writes it".
func (j *Job) access(p party, at place) string {
	k, article := kinds[at.kind], "a"
	if strings.HasPrefix(k.noun, "a") {
		article = "an"
	}
	return fmt.Sprintf("%s: %s %s %s", j.who(p, at), article, k.noun, k.verb)
}

func (l label) unit() string {
	if l.elementSize == 1 {
		return "byte"
	}
	return "element"
}

// index rounds down, so that the bytes just before a buffer are its element -1.
func (l label) index(offset int64) int64 {
	size := int64(l.elementSize)
	return (offset - (offset%size+size)%size) / size
}

// element names what a finding is about.
func (j *Job) element(f finding) string {
	if f.object == 0 {
		return "a variable on the thread's stack"
	}
	l := j.label(f.object)
	text := l.text
	first, last := l.index(f.offset), l.index(f.offset+int64(min(f.bytes, 1<<60))-1)
	switch {
	case first != last:
		text = fmt.Sprintf("%ss %d to %d of %s", l.unit(), first, last, text)
	case first != 0 || f.objectSize != l.elementSize || !l.variable:
		text = fmt.Sprintf("%s %d of %s", l.unit(), first, text)
	}
	if !l.shared {
		text += fmt.Sprintf(", on PE %d", f.pe)
	}
	return text
}

func (j *Job) bounds(f finding) string {
	l := j.label(f.object)
	count, plural := f.objectSize/l.elementSize, "s"
	if count == 1 {
		plural = ""
	}
	return fmt.Sprintf("that has %d %s%s", count, l.unit(), plural)
}
