// The stored logs know these lines.
#define KERNEL(name) extern "C" __global__ void name(long *data, uint64_t *signal)

__device__ int next_pe() { return (rocshmem_my_pe() + 1) % ::rocshmem_n_pes(); }

// Makes each kind of event that the log has.
KERNEL(events) {
  __syncthreads();
  __syncwarp();
  if (threadIdx.x > 0) return;
  rocshmem_long_p(data, 7, next_pe());
  rocshmem_fence();
  rocshmem_long_atomic_add(data + 1, -5, next_pe());
  rocshmem_quiet();
  rocshmem_long_put_signal(data + 2, data + 11, 1, signal, 3, ROCSHMEM_SIGNAL_SET, next_pe());
  rocshmem_signal_wait_until(signal, ROCSHMEM_CMP_GE, 3);
  rocshmem_long_wait_until(data + 1, ROCSHMEM_CMP_LT, -1);
  rocshmem_barrier_all();
  data[3] = rocshmem_long_g(data, next_pe());
}

// Makes more events than the smallest log holds.
KERNEL(flood) {
  if (threadIdx.x > 0) return;
  for (int i = 0; i < 200; i++) rocshmem_long_atomic_add(data, i, next_pe());
}
