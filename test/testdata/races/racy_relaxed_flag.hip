// racy; threads 128; lines 4 and 8: the load acquires, but the store does not release
__global__ void K(long *a, long *b, uint64_t *signal) {
  if (threadIdx.x == 64) {
    b[0] = 7;
    __hip_atomic_store(signal, 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
  } else if (threadIdx.x == 0) {
    while (__hip_atomic_load(signal, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_AGENT) == 0) {}
    a[0] = b[0];
  }
}
