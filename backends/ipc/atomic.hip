// Carries out one atomic operation for the host, which cannot reach GPU memory.
// The numbers of op are those of backends.Op.
template <class T> __device__ T apply(T *word, unsigned op, T operand, T compare) {
  switch (op) {
  case 1: return atomicAdd_system(word, operand);
  case 2: return atomicExch_system(word, operand);
  case 3: return atomicCAS_system(word, compare, operand);
  case 4: return atomicAnd_system(word, operand);
  case 5: return atomicOr_system(word, operand);
  case 6: return atomicXor_system(word, operand);
  }
  return *(volatile T *)word;
}

extern "C" __global__ void host_atomic(void *word, unsigned op, unsigned size, unsigned long long operand,
                                       unsigned long long compare, unsigned long long *old) {
  if (size == 4) *old = apply<unsigned>((unsigned *)word, op, operand, compare);
  else *old = apply<unsigned long long>((unsigned long long *)word, op, operand, compare);
}
