//go:build linux

package gda

import (
	"encoding/binary"

	"github.com/rocshmem-go/rocshmem/internal/native/verbs"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
)

// native returns the NIC's own request for an atomic operation, if it has one.
func native(a backend.Atomic) (r verbs.Request, ok bool) {
	r = verbs.Request{Opcode: verbs.FetchAdd, Operand: a.Operand, Compare: a.Compare}
	if a.Op == backend.CompareSwap {
		r.Opcode = verbs.CompareSwap
	}
	return r, a.Size == 8 && (a.Op == backend.Add || a.Op == backend.CompareSwap)
}

func (s *stream) StartAtomic(pe int, at backend.Address, a backend.Atomic, old []byte) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	r, ok := native(a)
	if !ok {
		return s.emulate(pe, at, a, old)
	}
	_, result, err := s.postAtomic(pe, at, r)
	if err == nil && old != nil {
		s.bounce.arrivals = append(s.bounce.arrivals, arrival{old, result})
	}
	return err
}

func (s *stream) Atomic(pe int, at backend.Address, a backend.Atomic) (uint64, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	r, ok := native(a)
	if !ok {
		err := s.emulate(pe, at, a, s.old[:])
		if err == nil {
			err = s.settle()
		}
		return binary.LittleEndian.Uint64(s.old[:]), err
	}
	l, result, err := s.postAtomic(pe, at, r)
	if err == nil {
		err = s.await("atomic", func() bool { return l.inFlight == 0 })
	}
	if err != nil {
		return 0, err
	}
	return binary.NativeEndian.Uint64(result), nil
}

// postAtomic starts one of the NIC's own atomics, and returns where the old value will be.
func (s *stream) postAtomic(pe int, at backend.Address, r verbs.Request) (l *link, result []byte, err error) {
	if l, err = s.link("atomic", pe); err != nil {
		return nil, nil, err
	}
	if r.Local, err = s.reserve("atomic", 8); err != nil {
		return nil, nil, err
	}
	r.LocalKey = s.bounce.key
	return l, r.Local, s.post("atomic", l, at, r)
}
