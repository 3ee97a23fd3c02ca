//go:build linux

package hip

import (
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/rocshmem-go/rocshmem/internal/native/sanitizer"
)

// A cpuQueue has a goroutine only while it has work. After its first failure it
// runs nothing more.
type cpuQueue struct {
	mu               sync.Mutex
	progress         sync.Cond
	tasks            []cpuTask
	queued, finished uint64
	err              error
	sanitized        *sanitizer.Stream // or nil
}

type cpuTask struct {
	run     func() error
	start   func() // if not nil, called first, even when run is not
	release func() // if not nil, called even when run is not
}

func (c *cpu) newQueue() (queue, error) {
	q := &cpuQueue{}
	q.progress.L = &q.mu
	if c.sanitizer != nil {
		q.sanitized = c.sanitizer.NewStream()
	}
	return q, nil
}

func (q *cpuQueue) add(task cpuTask) error {
	if q.sanitized != nil {
		task.start = q.sanitized.Queue()
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.queued == q.finished {
		go q.drain()
	}
	q.queued++
	q.tasks = append(q.tasks, task)
	return q.err
}

func (q *cpuQueue) drain() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.tasks) > 0 {
		task, err := q.tasks[0], q.err
		q.tasks[0], q.tasks = cpuTask{}, q.tasks[1:]
		q.mu.Unlock()
		if task.start != nil {
			task.start()
		}
		if err == nil {
			err = task.run()
		}
		if q.sanitized != nil {
			q.sanitized.Finished()
		}
		if task.release != nil {
			task.release()
		}
		q.mu.Lock()
		q.err = err
		q.finished++
		q.progress.Broadcast()
	}
}

func (q *cpuQueue) wait() error {
	q.mu.Lock()
	defer q.mu.Unlock()
	for last := q.queued; q.finished < last; {
		q.progress.Wait()
	}
	q.awaited()
	return q.err
}

func (q *cpuQueue) done() (bool, error) {
	q.mu.Lock()
	done, err := q.finished == q.queued, q.err
	q.mu.Unlock()
	if done {
		q.awaited()
	} else {
		runtime.Gosched() // a caller that polls must not starve drain
	}
	return done && err == nil, err
}

func (q *cpuQueue) close() error {
	_ = q.wait()
	return nil
}

func (q *cpuQueue) write(dst Pointer, src []byte) error {
	if err := q.wait(); err != nil {
		return err
	}
	if !q.hostMay(dst, len(src), writes) {
		return badRange()
	}
	return guarded(func() { copy(dst.view(len(src)), src) })
}

func (q *cpuQueue) read(dst []byte, src Pointer) error {
	if err := q.wait(); err != nil {
		return err
	}
	if !q.hostMay(src, len(dst), reads) {
		return badRange()
	}
	return guarded(func() { copy(dst, src.view(len(dst))) })
}

func (q *cpuQueue) copy(dst, src Pointer, bytes uint64) error {
	may := q.checker()
	return q.add(cpuTask{run: func() error {
		if !may(src, bytes, reads) || !may(dst, bytes, writes) {
			return badRange()
		}
		return guarded(func() { copy(dst.view(int(bytes)), src.view(int(bytes))) })
	}})
}

func (q *cpuQueue) zero(dst Pointer, bytes uint64) error {
	may := q.checker()
	return q.add(cpuTask{run: func() error {
		if !may(dst, bytes, writes) {
			return badRange()
		}
		return guarded(func() { clear(dst.view(int(bytes))) })
	}})
}

func badRange() error { return failure(illegalAddress, "the range is not all in device memory") }

// guarded turns an access to a bad address into an error.
func guarded(access func()) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); fault != nil {
			err = badRange()
		}
	}()
	access()
	return nil
}
