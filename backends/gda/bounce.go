//go:build linux

package gda

import (
	"errors"

	"github.com/rocshmem-go/rocshmem/internal/native/verbs"
	"github.com/rocshmem-go/rocshmem/internal/runtime/pinned"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
)

const (
	bounceSize = pinned.BounceBytes
	// bouncePiece lets the NIC send one piece while the next is copied.
	bouncePiece = 64 << 10
)

// bounce is registered memory that stands in for memory that the NIC cannot reach.
// It fills from the start, and a flush empties it.
type bounce struct {
	memory   *region.Region // nil until it is needed
	key      uint32
	used     int
	arrivals []arrival
}

// arrival is a get that has yet to be copied out.
type arrival struct{ to, from []byte }

// reserve returns n bytes, at most bouncePiece, that are aligned for atomics and
// are the caller's until the next flush.
func (s *stream) reserve(call string, n int) ([]byte, error) {
	b := &s.bounce
	if b.memory == nil {
		memory, err := region.Private(bounceSize, nil)
		if err != nil {
			return nil, err
		}
		registered, err := s.backend.register("the buffer of "+s.name, memory.Host, verbs.Private)
		if err != nil {
			return nil, errors.Join(err, memory.Close())
		}
		b.memory, b.key = memory, registered.LocalKey
	}
	if b.used+n > bounceSize {
		if err := s.flush(call); err != nil {
			return nil, err
		}
	}
	room := b.memory.Host[b.used:][:n]
	b.used += (n + 7) &^ 7
	return room, nil
}

// deliver may be called only when no request is in flight.
func (b *bounce) deliver() {
	for _, a := range b.arrivals {
		copy(a.to, a.from)
	}
	clear(b.arrivals)
	b.arrivals, b.used = b.arrivals[:0], 0
}

func (b *bounce) close() error { return b.memory.Close() }
