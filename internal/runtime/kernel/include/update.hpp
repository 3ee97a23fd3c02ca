// The atomic operations on a word of a mapped heap, for kernels and for the host.
#ifndef ROCSHMEM_UPDATE_HPP
#define ROCSHMEM_UPDATE_HPP
#include <rocshmem/atomics.hpp>

namespace rs {

// U is unsigned or unsigned long long. It returns the old value.
template <class U> __device__ __forceinline__ U update(unsigned op, U *word, U operand, U expected) {
  switch (op) {
  case FETCH: return *(volatile U *)word;
  case ADD: return atomicAdd_system(word, operand);
  case SWAP: return atomicExch_system(word, operand);
  case COMPARE_SWAP: return atomicCAS_system(word, expected, operand);
  }
#ifdef __HIP_PLATFORM_AMD__
  // PCIe carries only the three above, and the others are lost on it without an error.
  U old = *(volatile U *)word;
  do {
    expected = old;
    old = atomicCAS_system(word, expected, op == AND ? expected & operand : op == OR ? expected | operand : expected ^ operand);
  } while (old != expected);
  return old;
#else
  return op == AND ? atomicAnd_system(word, operand) : op == OR ? atomicOr_system(word, operand) : atomicXor_system(word, operand);
#endif
}

} // namespace rs
#endif
