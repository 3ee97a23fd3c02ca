// Every thread waits, so the grid fills the GPU until the host has signalled so often.
extern "C" __global__ void __launch_bounds__(1024, 2) await_signals(uint64_t *signal, uint64_t count, long *started) {
  if (blockIdx.x == 0 && threadIdx.x == 0) rocshmem_long_p(started, 1, rocshmem_my_pe());
  if (threadIdx.x == 0) rocshmem_signal_wait_until(signal, ROCSHMEM_CMP_GE, count);
  __syncthreads();
}

// This one gives the runtime no say.
extern "C" __global__ void __launch_bounds__(1024, 2) spin(volatile uint64_t *signal, uint64_t count, long *started) {
  if (blockIdx.x == 0 && threadIdx.x == 0) rocshmem_long_p(started, 1, rocshmem_my_pe());
  while (threadIdx.x == 0 && *signal < count) continue;
  __syncthreads();
}
