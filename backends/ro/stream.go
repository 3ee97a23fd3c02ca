//go:build linux

package ro

import (
	"slices"
	"sync/atomic"

	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
)

// A stream waits for its operations once they take about maxLoad bytes to hold.
const (
	maxLoad   = 4 << 20
	batchLoad = 512
)

// stream is a [backend.Stream].
type stream struct {
	engine  *engine
	name    string
	pending atomic.Int32 // batches that are not complete; changed under the engine's mutex
	lanes   map[int]*lane
	recent  *lane   // spares most operations the map
	held    []*lane // those that may have an open batch
	last    label
	fences  uint64
	load    int     // since it last had nothing outstanding
	old     [8]byte // the result of Atomic
}

func (e *engine) newStream(name string) *stream {
	return &stream{engine: e, name: name, lanes: map[int]*lane{}}
}

// batchFor returns the open batch of the lane to a PE, with room for an operation.
func (s *stream) batchFor(k kind, pe int, more extent) (*batch, error) {
	if s.recent == nil || s.recent.pe != pe {
		if s.recent = s.lanes[pe]; s.recent == nil {
			s.recent = &lane{pe: pe}
			s.lanes[pe] = s.recent
		}
	}
	l := s.recent
	s.load += recordBytes + more.recorded
	if s.load >= maxLoad {
		if err := s.Quiet(); err != nil {
			return nil, err
		}
	}
	if l.open != nil && !l.open.takes(more) {
		if err := s.submit(l); err != nil {
			return nil, err
		}
	}
	if l.open == nil {
		s.last = label{s, k, pe}
		l.open = batches.Get().(*batch)
		l.open.label, l.open.lane, l.open.firstFences = s.last, l, s.fences
		if !l.listed {
			l.listed, s.held = true, append(s.held, l)
		}
	}
	l.open.lastFences = s.fences
	return l.open, nil
}

func (s *stream) submit(l *lane) error {
	joined, err := s.engine.submit(l)
	if !joined {
		s.load += batchLoad
	}
	return err
}

// record adds a small operation. Result gets what it fetches, unless that is nil.
func (s *stream) record(pe int, r record, payload, result []byte) error {
	b, err := s.batchFor(r.kind(), pe, extent{recorded: r.size(), fetched: len(result), lastFences: s.fences})
	if err != nil {
		return err
	}
	if b.lane.fences != s.fences {
		r.word, b.lane.fences = r.word|fenced, s.fences
	}
	if result != nil {
		r.word, b.results, b.fetched = r.word|fetches, append(b.results, result), b.fetched+len(result)
	}
	b.message = r.appendTo(b.message, payload)
	b.records++
	return nil
}

// transfer adds a large operation, in pieces that one call of MPI can carry.
func (s *stream) transfer(k kind, pe int, at backend.Address, data []byte) error {
	for piece := range slices.Chunk(data, s.engine.maxTransfer) {
		b, err := s.batchFor(k, pe, extent{transfers: 1, lastFences: s.fences})
		if err != nil {
			return err
		}
		b.transfers = append(b.transfers, transfer{k, at, piece})
		at += backend.Address(len(piece))
	}
	return nil
}

func (s *stream) Put(pe int, to backend.Address, src []byte, later bool) error {
	if len(src) > maxRecorded {
		return s.complete(s.transfer(put, pe, to, src), later)
	}
	if err := s.record(pe, newRecord(put, to, len(src), 0), src, nil); err != nil || later {
		return err
	}
	return s.Send()
}

func (s *stream) Get(pe int, from backend.Address, dst []byte, later bool) error {
	if len(dst) > maxRecorded {
		return s.complete(s.transfer(get, pe, from, dst), later)
	}
	return s.complete(s.record(pe, newRecord(get, from, len(dst), 0), nil, dst), later)
}

// complete waits for an operation that was added, unless it may complete later.
func (s *stream) complete(err error, later bool) error {
	if err != nil || later {
		return err
	}
	return s.Quiet()
}

func (s *stream) StartAtomic(pe int, at backend.Address, a backend.Atomic, old []byte) error {
	var operands [16]byte
	order.PutUint64(operands[:], a.Operand)
	order.PutUint64(operands[8:], a.Compare)
	return s.record(pe, newRecord(update, at, int(a.Size), a.Op), operands[:], old)
}

func (s *stream) Atomic(pe int, at backend.Address, a backend.Atomic) (uint64, error) {
	clear(s.old[:])
	if err := s.complete(s.StartAtomic(pe, at, a, s.old[:a.Size]), false); err != nil {
		return 0, err
	}
	return order.Uint64(s.old[:]), nil
}

// Fence keeps the operations on either side from sharing a batch, unless all are records.
func (s *stream) Fence() { s.fences++ }

func (s *stream) Send() error {
	for _, l := range s.held {
		if l.listed = false; l.open == nil {
			continue
		}
		if err := s.submit(l); err != nil {
			return err
		}
	}
	s.held = s.held[:0]
	return nil
}

func (s *stream) Test() (bool, error) {
	if err := s.Send(); err != nil || s.pending.Load() > 0 && !s.engine.ended.Load() {
		return false, err
	}
	err := s.Quiet()
	return err == nil, err
}

func (s *stream) Quiet() error {
	err := s.Send()
	if s.load = 0; err != nil || s.pending.Load() == 0 {
		return err
	}
	return s.engine.await(s)
}

// Close does not wait: the worker completes what is outstanding in any case.
func (s *stream) Close() error {
	if s.engine.ended.Load() {
		return nil
	}
	return s.Send()
}
