//go:build linux

package hip

import (
	"runtime"
	"sync"
)

// A worklist runs tasks in order, on a goroutine that it has only while there is
// work. After its first failure it runs nothing more.
type worklist struct {
	mu               sync.Mutex
	progress         sync.Cond
	tasks            []task
	queued, finished uint64
	err              error
}

type task struct {
	run     func() error
	release func() // if not nil, called even when run is not
}

func newWorklist() *worklist {
	q := &worklist{}
	q.progress.L = &q.mu
	return q
}

func (q *worklist) add(t task) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.queued == q.finished {
		go q.drain()
	}
	q.queued++
	q.tasks = append(q.tasks, t)
	return q.err
}

func (q *worklist) drain() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.tasks) > 0 {
		t, err := q.tasks[0], q.err
		q.tasks[0], q.tasks = task{}, q.tasks[1:]
		q.mu.Unlock()
		if err == nil {
			err = t.run()
		}
		if t.release != nil {
			t.release()
		}
		q.mu.Lock()
		q.err = err
		q.finished++
		q.progress.Broadcast()
	}
}

func (q *worklist) wait() error {
	q.mu.Lock()
	defer q.mu.Unlock()
	for last := q.queued; q.finished < last; {
		q.progress.Wait()
	}
	return q.err
}

func (q *worklist) done() (bool, error) {
	q.mu.Lock()
	done, err := q.finished == q.queued, q.err
	q.mu.Unlock()
	if !done {
		runtime.Gosched() // a caller that polls must not starve drain
	}
	return done && err == nil, err
}
