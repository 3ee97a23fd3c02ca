//go:build linux

package queue

import (
	"fmt"
	"sync/atomic"

	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
)

// lane carries out the commands of one of the kernels' contexts, a batch at a time.
type lane struct {
	backend.Stream
	finished *atomic.Uint64 // the word that kernels wait on
	backlog  []command      // taken from the queue, and not started
	started  uint64         // the sequence number of the last that was
	busy     bool           // some that were started are not complete
	awaited  bool           // and a thread waits for one of those
}

func (l *lane) idle() bool { return !l.busy && len(l.backlog) == 0 }

// admit hands the next command of the queue to its lane.
func (q *Queue) admit(c *command) error {
	if err := q.check(c, q.admitted); err != nil {
		return err
	}
	q.admitted++
	l := q.lanes[c.context]
	if l == nil {
		l = &lane{finished: region.Word64(q.shared.Host, q.kernels.BufferCount*bufferBytes+8+8*uint64(c.context))}
		q.lanes[c.context] = l
	}
	if l.Stream == nil && (c.kind == quiet || c.kind == fence) { // a context that stays near needs no stream
		l.finished.Store(c.sequence)
		return nil
	}
	if l.Stream == nil {
		var err error
		if l.Stream, err = q.network.NewStream(fmt.Sprintf("device context %d", c.context)); err != nil {
			return err
		}
		q.cleanup.Push(l.Close)
	}
	if l.idle() {
		q.active = append(q.active, l)
	}
	l.backlog = append(l.backlog, *c)
	q.backlog++
	return nil
}

// advance starts a lane's backlog, and sees what is complete. While a thread waits
// it starts no more, or a busy context would never be found complete.
func (q *Queue) advance(l *lane) error {
	if !l.awaited {
		for i := range l.backlog {
			c := &l.backlog[i]
			if err := q.start(l, c); err != nil {
				return err
			}
			l.started, l.awaited = c.sequence, l.awaited || c.awaited()
		}
		q.backlog -= len(l.backlog)
		l.backlog = l.backlog[:0]
	}
	complete, err := l.Test()
	if err != nil {
		return err
	}
	l.busy, l.awaited = !complete, l.awaited && !complete
	if !l.awaited {
		l.finished.Store(l.started)
	}
	return nil
}

func (q *Queue) start(l *lane, c *command) error {
	pe, remote := int(c.pe), backend.Address(c.remote)
	switch c.kind {
	case put, putWords:
		return l.Put(pe, remote, q.local(c), true)
	case get:
		return l.Get(pe, remote, q.local(c), true)
	case atomicOp:
		return l.StartAtomic(pe, remote, c.atomic(), q.local(c))
	case postAtomic:
		return l.StartAtomic(pe, remote, c.atomic(), nil)
	case fence:
		l.Fence()
	}
	return nil
}
