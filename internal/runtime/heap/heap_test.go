package heap

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

func TestBlocksNeverOverlapAndAllComesBack(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		size := rapid.Uint64Range(1, 5000).Draw(t, "size")
		h, live := New(size), []span{}
		for _, n := range rapid.SliceOf(rapid.Uint64Range(1, 1500)).Draw(t, "requests") {
			if n%3 == 0 && len(live) > 0 {
				h.Free(live[0].start)
				live = live[1:]
			}
			fits := n <= h.Largest()
			at, ok := h.Alloc(n)
			require.Equal(t, fits, ok)
			if !ok {
				continue
			}
			require.Zero(t, at%Alignment)
			require.LessOrEqual(t, at+n, size)
			for _, other := range live {
				require.True(t, at >= other.end || at+n <= other.start)
			}
			live = append(live, span{at, at + n})
		}
		for _, s := range live {
			h.Free(s.start)
		}
		require.Equal(t, size, h.Largest())
	})
}

func TestSpacedBlocksLieApartAndFillTheHeapAsPlainOnesDo(t *testing.T) {
	const size = 1 << 20
	s := NewSpaced(size)
	first, _ := s.Alloc(1000)
	second, _ := s.Alloc(1000)
	require.Greater(t, second-first, uint64(2000))
	s.Free(first)
	third, _ := s.Alloc(1000)
	require.Greater(t, third, second, "freed memory is not used again at once")
	_, ok := s.Alloc(size - 2048)
	require.True(t, ok)
	_, ok = s.Alloc(1000)
	require.False(t, ok)
}
