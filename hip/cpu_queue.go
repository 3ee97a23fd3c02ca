//go:build linux

package hip

import (
	"runtime"
	"runtime/debug"
	"sync"
)

// A cpuQueue has a goroutine only while it has work. After its first failure it
// runs nothing more.
type cpuQueue struct {
	mu               sync.Mutex
	progress         sync.Cond
	tasks            []cpuTask
	queued, finished uint64
	err              error
}

type cpuTask struct {
	run     func() error
	release func() // if not nil, called even when run is not
}

func (cpu) newQueue() (queue, error) {
	q := &cpuQueue{}
	q.progress.L = &q.mu
	return q, nil
}

func (q *cpuQueue) add(task cpuTask) error {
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
		if err == nil {
			err = task.run()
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
	return q.err
}

func (q *cpuQueue) done() (bool, error) {
	q.mu.Lock()
	done, err := q.finished == q.queued, q.err
	q.mu.Unlock()
	if !done {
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
	return guarded(func() { copy(dst.view(len(src)), src) })
}

func (q *cpuQueue) read(dst []byte, src Pointer) error {
	if err := q.wait(); err != nil {
		return err
	}
	return guarded(func() { copy(dst, src.view(len(dst))) })
}

func (q *cpuQueue) copy(dst, src Pointer, bytes uint64) error {
	return q.add(cpuTask{run: func() error {
		return guarded(func() { copy(dst.view(int(bytes)), src.view(int(bytes))) })
	}})
}

func (q *cpuQueue) zero(dst Pointer, bytes uint64) error {
	return q.add(cpuTask{run: func() error {
		return guarded(func() { clear(dst.view(int(bytes))) })
	}})
}

// guarded turns an access to a bad address into an error.
func guarded(access func()) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); fault != nil {
			err = failure(illegalAddress, "the range is not all in device memory")
		}
	}()
	access()
	return nil
}
