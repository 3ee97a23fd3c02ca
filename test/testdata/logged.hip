// PE 0 forgets the signal of the last round. The tests know these lines.
extern "C" __global__ void forgetful(long *data, uint64_t *signal, int rounds) {
  for (int round = 1; round <= rounds; round++) {
    __syncthreads();
    if (rocshmem_my_pe() == 1) rocshmem_signal_wait_until(signal, ROCSHMEM_CMP_GE, round);
    else if (round < rounds) rocshmem_long_put_signal_wg(data, data, 2, signal, round, ROCSHMEM_SIGNAL_SET, 1);
  }
}

extern "C" __global__ void everything(long *data, uint64_t *, int rounds) {
  for (int round = 0; round < rounds; round++) {
    __syncwarp();
    rocshmem_fence();
    if (threadIdx.x == 3) rocshmem_long_atomic_add(data, rocshmem_long_g(data + 1, 0) + 5, 0), rocshmem_quiet();
    rocshmem_barrier_all_wg();
  }
}

extern "C" __global__ void fault(long *data, uint64_t *, int) {
  rocshmem_quiet();
  __threadfence_system();
  *(volatile long *)(data[1] + 8) = 1;
}

extern "C" __global__ void counting(long *data, uint64_t *, int rounds) {
  for (int round = 0; round < rounds && threadIdx.x == 0; round++) rocshmem_long_atomic_add(data, round, 0);
}

// The second wavefront goes on after the first has failed.
extern "C" __global__ void heedless(long *data, uint64_t *, int) {
  if (threadIdx.x == 0) rocshmem_quiet(), rocshmem_long_p(data, 1, -1);
  if (threadIdx.x != warpSize) return;
  for (uint64_t start = hipx_clock_ns(); !rs::failed() && hipx_clock_ns() - start < 60000000000;) hipx_yield();
  rocshmem_fence();
}
