// Carries out one atomic operation for the host, which cannot reach GPU memory.
#include <rocshmem/atomics.hpp>

template <class T> __device__ T apply(T *word, unsigned op, T operand, T compare) {
  switch (op) {
  case rs::ADD: return atomicAdd_system(word, operand);
  case rs::SWAP: return atomicExch_system(word, operand);
  case rs::COMPARE_SWAP: return atomicCAS_system(word, compare, operand);
  case rs::AND: return atomicAnd_system(word, operand);
  case rs::OR: return atomicOr_system(word, operand);
  case rs::XOR: return atomicXor_system(word, operand);
  }
  return *(volatile T *)word;
}

extern "C" __global__ void host_atomic(void *word, unsigned op, unsigned size, unsigned long long operand,
                                       unsigned long long compare, unsigned long long *old) {
  if (size == 4) *old = apply<unsigned>((unsigned *)word, op, operand, compare);
  else *old = apply<unsigned long long>((unsigned long long *)word, op, operand, compare);
}
