//go:build linux

package hip

import "sync"

// A Stream runs its work in order, and never waits for another stream.
type Stream struct {
	device *Device
	queue  queue
	life   lifetime

	// A device cannot take a kernel back, so a guarded stream keeps each in held
	// until the work before it has ended. Both are nil for any other stream.
	stop  func() bool
	held  *worklist
	order sync.Mutex // keeps work that skips held from overtaking it
}

// NewStream returns an empty stream.
func (d *Device) NewStream() (*Stream, error) { return d.NewGuardedStream(nil) }

// NewGuardedStream returns a stream that calls stop before it starts each kernel,
// when all earlier work has ended, and skips the kernel if the answer is true. Stop
// may be called on any goroutine, and must not use the stream. On a GPU, the host
// then starts each queued kernel, which costs some microseconds between two.
func (d *Device) NewGuardedStream(stop func() bool) (s *Stream, err error) {
	err = d.do("NewStream", func() error {
		q, err := d.platform.newQueue()
		if err != nil {
			return err
		}
		s = &Stream{device: d, queue: q, stop: stop}
		if stop != nil {
			s.held = newWorklist()
		}
		d.streams.add(s, struct{}{})
		return nil
	})
	return s, err
}

// launch starts a kernel, or on a guarded stream that is busy, holds it back.
func (s *Stream) launch(kernel task) error {
	if s.held == nil {
		defer kernel.release()
		return kernel.run()
	}
	s.order.Lock()
	defer s.order.Unlock()
	start := func() error {
		if s.stop() {
			return nil
		}
		return kernel.run()
	}
	if idle, err := s.done(); idle || err != nil {
		defer kernel.release()
		if err != nil {
			return err
		}
		return start()
	}
	return s.held.add(task{release: kernel.release, run: func() error {
		if err := s.queue.wait(); err != nil {
			return err
		}
		return start()
	}})
}

// enqueue hands work to the device, after any kernels that are held back.
func (s *Stream) enqueue(work func() error) error {
	if s.held == nil {
		return work()
	}
	s.order.Lock()
	defer s.order.Unlock()
	if empty, _ := s.held.done(); empty { // add returns any failure
		return work()
	}
	return s.held.add(task{run: work})
}

// flush waits until the device has all the work that was held back.
func (s *Stream) flush() error {
	if s.held == nil {
		return nil
	}
	return s.held.wait()
}

func (s *Stream) done() (bool, error) {
	if s.held != nil {
		if done, err := s.held.done(); !done {
			return false, err
		}
	}
	return s.queue.done()
}

func (s *Stream) wait() error { return s.after(s.queue.wait) }

func (s *Stream) after(call func() error) error {
	if err := s.flush(); err != nil {
		return err
	}
	return call()
}

// Write copies to the device after the stream's earlier work, and waits until
// the bytes are there.
func (s *Stream) Write(dst Pointer, src []byte) error {
	return s.do("Write", func() error { return s.after(func() error { return s.queue.write(dst, src) }) })
}

// Read copies from the device after the stream's earlier work, and waits for it.
func (s *Stream) Read(dst []byte, src Pointer) error {
	return s.do("Read", func() error { return s.after(func() error { return s.queue.read(dst, src) }) })
}

// Copy queues a copy between two ranges of device memory that do not overlap.
func (s *Stream) Copy(dst, src Pointer, bytes uint64) error {
	return s.do("Copy", func() error { return s.enqueue(func() error { return s.queue.copy(dst, src, bytes) }) })
}

// Zero queues the clearing of device memory.
func (s *Stream) Zero(dst Pointer, bytes uint64) error {
	return s.do("Zero", func() error { return s.enqueue(func() error { return s.queue.zero(dst, bytes) }) })
}

// Done reports whether the stream has finished all its work. It does not wait.
func (s *Stream) Done() (done bool, err error) {
	err = s.do("Done", func() (err error) {
		done, err = s.done()
		return err
	})
	return done, err
}

// Synchronize waits for the work queued so far.
func (s *Stream) Synchronize() error { return s.do("Synchronize", s.wait) }

// Close waits for the stream's work, whatever its outcome, and releases the
// stream. A second call does nothing.
func (s *Stream) Close() error {
	if s == nil || s.device == nil {
		return unmade("Close", "stream", "NewStream")
	}
	d := s.device
	if d.life.enter("device") != nil {
		return nil // closing the device closes its streams
	}
	defer d.life.leave()
	d.streams.take(s)
	return d.check("Close", s.close())
}

func (s *Stream) close() error {
	if !s.life.end() {
		return nil
	}
	_ = s.flush() // the outcome of the work is for Synchronize to report
	return s.queue.close()
}

// do runs a call while the stream is open, and checks it.
func (s *Stream) do(method string, call func() error) error {
	if s == nil || s.device == nil {
		return unmade(method, "stream", "NewStream")
	}
	if err := s.life.enter("stream"); err != nil {
		return s.device.check(method, err)
	}
	defer s.life.leave()
	return s.device.check(method, call())
}
