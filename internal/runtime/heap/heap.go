// Package heap keeps the books of a symmetric heap. It is deterministic, so PEs
// that make the same calls get the same offsets.
package heap

import "slices"

// Alignment suits the widest access of a GPU, and keeps blocks off each other's
// cache lines.
const Alignment = 128

// Heap hands out ranges of offsets, first fit.
type Heap struct {
	size uint64
	used []span // in order
}

type span struct{ start, end uint64 }

// New returns an empty heap of size bytes.
func New(size uint64) *Heap { return &Heap{size: size} }

// Alloc returns the offset of n free bytes. An empty block takes one.
func (h *Heap) Alloc(n uint64) (offset uint64, ok bool) { return h.allocFrom(0, n) }

func (h *Heap) allocFrom(lowest, n uint64) (offset uint64, ok bool) {
	n = max(n, 1)
	for i := range len(h.used) + 1 {
		gap := h.gap(i)
		gap.start = min(max(gap.start, (lowest+Alignment-1)&^(Alignment-1)), gap.end)
		if gap.end-gap.start >= n {
			h.used = slices.Insert(h.used, i, span{gap.start, gap.start + n})
			return gap.start, true
		}
	}
	return 0, false
}

// gap returns the usable space before block i.
func (h *Heap) gap(i int) span {
	gap := span{0, h.size}
	if i < len(h.used) {
		gap.end = h.used[i].start
	}
	if i > 0 {
		gap.start = min((h.used[i-1].end+Alignment-1)&^(Alignment-1), gap.end)
	}
	return gap
}

// Free returns the block at offset.
func (h *Heap) Free(offset uint64) {
	h.used = slices.DeleteFunc(h.used, func(s span) bool { return s.start == offset })
}

// Largest returns the size of the largest block that Alloc could give.
func (h *Heap) Largest() uint64 {
	var largest uint64
	for i := range len(h.used) + 1 {
		largest = max(largest, h.gap(i).end-h.gap(i).start)
	}
	return largest
}
