//go:build linux

package hip

import (
	"runtime"
	"sync/atomic"

	"github.com/rocshmem-go/rocshmem/internal/native/gpuapi"
)

// A copy goes through pinned memory in pieces, by turns through each half of it, so
// that the host fills or empties one half while the GPU works on the other.
const (
	stagingSize  = 1 << 20  // of each queue
	bulkSize     = 16 << 20 // of what a long copy borrows
	longCopy     = 2 << 20
	leastPiece   = 128 << 10 // a smaller one would save less than its call costs
	piecesWanted = 8
)

// pipeline is the state of one copy.
type pipeline struct {
	halves [2]Pointer
	piece  int
	crew   *crew // nil unless the copy is long
}

// through runs a copy of so many bytes.
func (q *gpuQueue) through(bytes int, run func(pipeline) error) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	staging, size, p := q.staging, stagingSize, pipeline{}
	if bytes >= longCopy {
		if bulk, err := q.gpu.takeStaging(bulkSize); err == nil { // or else the queue's own will do
			defer q.gpu.returnStaging(bulk, bulkSize)
			staging, size = bulk, bulkSize
		}
		p.crew = newCrew(bytes)
		defer p.crew.dismiss()
	}
	p.halves, p.piece = [2]Pointer{staging, staging + Pointer(size/2)}, min(max(bytes/piecesWanted, leastPiece)&^4095, size/2)
	return run(p)
}

func (q *gpuQueue) write(dst Pointer, src []byte) error {
	return q.through(len(src), func(p pipeline) error {
		for i, at := 0, 0; at < len(src); i, at = i+1, at+p.piece {
			half, n := p.halves[i%2], min(p.piece, len(src)-at)
			p.crew.copy(half.view(n), src[at:][:n])
			if i > 0 { // this frees the other half
				if err := q.wait(); err != nil {
					return err
				}
			}
			if err := q.start(q.gpu.api.CopyToDevice, dst+Pointer(at), half, n); err != nil {
				return err
			}
		}
		return q.wait()
	})
}

func (q *gpuQueue) read(dst []byte, src Pointer) error {
	return q.through(len(dst), func(p pipeline) error {
		var to []byte // where the piece before belongs
		for i, at := 0, 0; at < len(dst) || len(to) > 0; i++ {
			n := min(p.piece, len(dst)-at)
			if n > 0 {
				if err := q.start(q.gpu.api.CopyToHost, p.halves[i%2], src+Pointer(at), n); err != nil {
					return err
				}
			}
			p.crew.copy(to, p.halves[(i+1)%2].view(len(to)))
			if n > 0 {
				if err := q.wait(); err != nil {
					return err
				}
			}
			to, at = dst[at:][:n], at+n
		}
		return nil
	})
}

func (q *gpuQueue) start(f gpuapi.Function, dst, src Pointer, bytes int) error {
	return q.gpu.callPlain(f, uintptr(dst), uintptr(src), uintptr(bytes), q.stream)
}

// A crew copies host memory on several cores, since one is far slower than the bus. Its
// goroutines poll: to wake them for each piece would take about as long as the piece.
type crew struct {
	job       atomic.Pointer[crewJob]
	dismissed atomic.Bool
}

type crewJob struct {
	dst, src    []byte
	taken, done atomic.Int64 // bytes
}

const (
	mostCopiers    = 8
	bytesPerCopier = 1 << 20 // fewer would not pay for its start
	looksPerYield  = 1 << 14
	crewShare      = 64 << 10
)

func newCrew(bytes int) *crew {
	c := new(crew)
	c.job.Store(new(crewJob))
	for range min(runtime.GOMAXPROCS(0)/2, mostCopiers, bytes/bytesPerCopier) - 1 {
		go func() {
			for looks := 1; !c.dismissed.Load(); looks++ {
				c.job.Load().help()
				yieldSometimes(looks)
			}
		}()
	}
	return c
}

// copy takes two slices of one length. A nil crew copies alone.
func (c *crew) copy(dst, src []byte) {
	if c == nil {
		copy(dst, src)
		return
	}
	job := &crewJob{dst: dst, src: src}
	c.job.Store(job)
	job.help()
	for looks := 1; job.done.Load() < int64(len(src)); looks++ {
		yieldSometimes(looks)
	}
}

func yieldSometimes(looks int) {
	if looks%looksPerYield == 0 {
		runtime.Gosched()
	}
}

func (j *crewJob) help() {
	length := int64(len(j.src))
	for j.taken.Load() < length {
		if at := j.taken.Add(crewShare) - crewShare; at < length {
			j.done.Add(int64(copy(j.dst[at:], j.src[at:min(at+crewShare, length)])))
		}
	}
}

func (c *crew) dismiss() { c.dismissed.Store(true) }
