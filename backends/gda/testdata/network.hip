// Each way that a kernel has of using the network. Every word of errors stays 0.
extern "C" __global__ void network(float *sums, float *terms, int n, long *words, uint64_t *signal, int *errors) {
  int me = rocshmem_my_pe(), pes = rocshmem_n_pes(), next = (me + 1) % pes, previous = (me + pes - 1) % pes;
  for (int i = threadIdx.x; i < n; i += blockDim.x) terms[i] = me + i % 1000;
  rocshmem_float_sum_reduce_wg(ROCSHMEM_TEAM_WORLD, sums, terms, n);
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    if (sums[i] != pes * (pes - 1) / 2 + pes * (i % 1000)) errors[0] = 1;
  }

  int block = n / pes;
  rocshmem_float_alltoall_wg(ROCSHMEM_TEAM_WORLD, sums, terms, block);
  for (int i = threadIdx.x; i < block * pes; i += blockDim.x) {
    if (sums[i] != i / block + (me * block + i % block) % 1000) errors[1] = 1;
  }
  rocshmem_barrier_all_wg();

  rocshmem_float_put_signal_wg(sums, terms, n, signal, 7, ROCSHMEM_SIGNAL_SET, next);
  if (threadIdx.x == 0) rocshmem_signal_wait_until(signal, ROCSHMEM_CMP_EQ, 7);
  __syncthreads();
  if (sums[n - 1 - threadIdx.x] != previous + (n - 1 - threadIdx.x) % 1000) errors[2] = 1;

  rocshmem_long_atomic_add(words, 1, next);
  if (rocshmem_float_g(terms + threadIdx.x, next) != next + threadIdx.x) errors[3] = 1;
  rocshmem_barrier_all_wg();
  if (*(volatile long *)words != blockDim.x) errors[4] = 1;
}

extern "C" __global__ void scatter(long *words, int each, int adds) {
  for (int i = 0; i < each; i++) {
    long *word = words + 2 * (i * blockDim.x + threadIdx.x);
    if (adds) rocshmem_long_atomic_add(word, 1, 1);
    else rocshmem_long_p(word, 1, 1);
  }
  rocshmem_quiet();
}
