// Carries out one atomic operation for the host, which cannot reach GPU memory.
#include <rocshmem/update.hpp>

extern "C" __global__ void host_atomic(void *word, unsigned op, unsigned size, unsigned long long operand,
                                       unsigned long long compare, unsigned long long *old) {
  if (size == 4) *old = rs::update<unsigned>(op, (unsigned *)word, operand, compare);
  else *old = rs::update<unsigned long long>(op, (unsigned long long *)word, operand, compare);
}
