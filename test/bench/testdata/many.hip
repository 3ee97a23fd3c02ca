// Our side of many.c. Each kernel runs as one block, and makes n operations on PE 1.
#define MANY(name, operation)                                                       \
  extern "C" __global__ void name(long *words, unsigned size, long *local, int n) { \
    for (unsigned i = threadIdx.x; i < n; i += blockDim.x) {                        \
      long *scattered = words + i * 2654435761u % size;                             \
      operation;                                                                    \
    }                                                                               \
    rocshmem_quiet();                                                               \
  }

MANY(put, rocshmem_long_p(scattered, i, 1))
MANY(put_adjacent, rocshmem_long_p(words + i, i, 1))
MANY(get, rocshmem_long_get_nbi(local + i, scattered, 1, 1))
MANY(add, rocshmem_long_atomic_add(scattered, i, 1))
MANY(get_awaited, local[i] = rocshmem_long_g(scattered, 1))
MANY(fetch_add, local[i] = rocshmem_long_atomic_fetch_add(scattered, 1, 1))
