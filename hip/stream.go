//go:build linux

package hip

// A Stream runs its work in order, and never waits for another stream.
type Stream struct {
	device *Device
	queue  queue
	life   lifetime
}

// NewStream returns an empty stream.
func (d *Device) NewStream() (s *Stream, err error) {
	err = d.do("NewStream", func() error {
		q, err := d.platform.newQueue()
		if err == nil {
			s = &Stream{device: d, queue: q}
			d.streams.add(s, struct{}{})
		}
		return err
	})
	return s, err
}

// Write copies to the device after the stream's earlier work, and waits until
// the bytes are there.
func (s *Stream) Write(dst Pointer, src []byte) error {
	return s.do("Write", func() error { return s.queue.write(dst, src) })
}

// Read copies from the device after the stream's earlier work, and waits for it.
func (s *Stream) Read(dst []byte, src Pointer) error {
	return s.do("Read", func() error { return s.queue.read(dst, src) })
}

// Copy queues a copy between two ranges of device memory that do not overlap.
func (s *Stream) Copy(dst, src Pointer, bytes uint64) error {
	return s.do("Copy", func() error { return s.queue.copy(dst, src, bytes) })
}

// Zero queues the clearing of device memory.
func (s *Stream) Zero(dst Pointer, bytes uint64) error {
	return s.do("Zero", func() error { return s.queue.zero(dst, bytes) })
}

// Done reports whether the stream has finished all its work. It does not wait.
func (s *Stream) Done() (done bool, err error) {
	err = s.do("Done", func() (err error) {
		done, err = s.queue.done()
		return err
	})
	return done, err
}

// Synchronize waits for the work queued so far.
func (s *Stream) Synchronize() error {
	return s.do("Synchronize", func() error { return s.queue.wait() })
}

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
