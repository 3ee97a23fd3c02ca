package heap

// Spaced places blocks far apart, and uses freed memory again as late as it can. An access that
// strays from a block, or that follows its Free, then meets no other block.
type Spaced struct {
	plain, room *Heap
	offsets     map[uint64]uint64 // in plain, by those in room
	unused      uint64            // no byte from here on was ever handed out
}

// minGap follows a block, unless that is larger, or there is no room.
const minGap = 64 << 10

// SpacedSize returns how much memory a Spaced needs to stand for a heap of a size.
func SpacedSize(size uint64) uint64 { return 2*size + 16*minGap }

// NewSpaced returns an empty heap that is full when one of size bytes would be.
func NewSpaced(size uint64) *Spaced {
	s := &Spaced{plain: New(size), room: New(SpacedSize(size)), offsets: map[uint64]uint64{}}
	s.room.Alloc(minGap) // for indices below the first block
	return s
}

// Alloc is that of a [Heap].
func (s *Spaced) Alloc(n uint64) (offset uint64, ok bool) {
	inPlain, ok := s.plain.Alloc(n)
	if !ok {
		return 0, false
	}
	wide := n + max(n, minGap)
	for _, try := range []struct{ from, size uint64 }{{s.unused, wide}, {0, wide}, {0, n + Alignment}, {0, n}} {
		if offset, ok = s.room.allocFrom(try.from, try.size); ok {
			s.offsets[offset], s.unused = inPlain, max(s.unused, offset+try.size)
			return offset, true
		}
	}
	s.plain.Free(inPlain)
	return 0, false
}

// Free is that of a [Heap].
func (s *Spaced) Free(offset uint64) {
	s.plain.Free(s.offsets[offset])
	s.room.Free(offset)
	delete(s.offsets, offset)
}

// Largest is that of a [Heap].
func (s *Spaced) Largest() uint64 { return min(s.plain.Largest(), s.room.Largest()) }
