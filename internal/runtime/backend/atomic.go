//go:build linux

package backend

import (
	"fmt"

	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
)

// Op is an atomic operation. Kernels get its numbers from [AtomicsHeader].
type Op uint32

// The atomic operations. Each returns the old value.
const (
	Fetch Op = iota
	Add
	Swap
	CompareSwap
	And
	Or
	Xor
)

// AtomicsHeader returns the text of <rocshmem/atomics.hpp>, which declares the
// operations for kernels.
func AtomicsHeader() string {
	return fmt.Sprintf(`#ifndef ROCSHMEM_ATOMICS_HPP
#define ROCSHMEM_ATOMICS_HPP
namespace rs {
enum Op { FETCH = %d, ADD = %d, SWAP = %d, COMPARE_SWAP = %d, AND = %d, OR = %d, XOR = %d };
}
#endif
`, Fetch, Add, Swap, CompareSwap, And, Or, Xor)
}

// Atomic is one atomic operation on an aligned word of 4 or 8 bytes.
type Atomic struct {
	Op               Op
	Size             uint32
	Operand, Compare uint64
}

// Apply returns what a makes of the old value. Only its low Size bytes count.
func (a Atomic) Apply(old uint64) uint64 {
	switch a.Op {
	case Add:
		return old + a.Operand
	case Swap:
		return a.Operand
	case CompareSwap:
		if (old^a.Compare)<<(64-8*a.Size) == 0 {
			return a.Operand
		}
	case And:
		return old & a.Operand
	case Or:
		return old | a.Operand
	case Xor:
		return old ^ a.Operand
	}
	return old
}

// On does a to the word at the start of host memory, and returns the old value.
func (a Atomic) On(memory []byte) uint64 {
	if a.Size == 4 {
		return update(region.Word32(memory, 0), a)
	}
	word := region.Word64(memory, 0)
	if a.Op == Add {
		return word.Add(a.Operand) - a.Operand
	}
	return update(word, a)
}

type word[T any] interface {
	Load() T
	CompareAndSwap(old, value T) bool
}

func update[T uint32 | uint64](w word[T], a Atomic) uint64 {
	for {
		old := w.Load()
		if value := T(a.Apply(uint64(old))); value == old || w.CompareAndSwap(old, value) {
			return uint64(old)
		}
	}
}
