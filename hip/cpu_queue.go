//go:build linux

package hip

import "runtime/debug"

// A cpuQueue is a stream of the CPU.
type cpuQueue struct{ *worklist }

func (cpu) newQueue() (queue, error) { return &cpuQueue{newWorklist()}, nil }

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
	return q.add(task{run: func() error {
		return guarded(func() { copy(dst.view(int(bytes)), src.view(int(bytes))) })
	}})
}

func (q *cpuQueue) zero(dst Pointer, bytes uint64) error {
	return q.add(task{run: func() error {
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
