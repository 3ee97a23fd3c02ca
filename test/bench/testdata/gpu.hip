// Our side of gpu.cu.
#define KERNEL extern "C" __global__ void

KERNEL put(char *to, const char *from, size_t chunk) {
  rocshmem_putmem_wg(to + blockIdx.x * chunk, from + blockIdx.x * chunk, chunk, 0);
}

KERNEL put_quiet(long *word, int n) {
  for (int i = 0; i < n; i++) rocshmem_long_p(word, i, 0), rocshmem_quiet();
}

KERNEL fetch_add(long *word, int n) {
  long sum = 0;
  for (int i = 0; i < n; i++) sum += rocshmem_long_atomic_fetch_add(word + (sum < 0), 1, 0); // each waits for the last
  word[2] = sum;
}

KERNEL ping_pong(long *word, long from, int n) {
  int me = rocshmem_my_pe();
  for (long i = from + 1; i <= from + n; i++) {
    if (me == 0) rocshmem_long_p(word, i, 1);
    rocshmem_long_wait_until(word, ROCSHMEM_CMP_EQ, i);
    if (me == 1) rocshmem_long_p(word, i, 0);
  }
}

KERNEL fill(int *data) {
  size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  data[i] = i * 2654435761u >> 20;
}

// The kernels of gpu_collectives.go.

KERNEL put_next(char *to, const char *from, size_t chunk, int skew) {
  rocshmem_putmem_wg(to + skew + blockIdx.x * chunk, from + blockIdx.x * chunk, chunk, (rocshmem_my_pe() + 1) % rocshmem_n_pes());
}

KERNEL sum(float *to, const float *from, int n) { rocshmem_float_sum_reduce_wg(ROCSHMEM_TEAM_WORLD, to, from, n); }

KERNEL barriers(float *, float *, int n) {
  for (int i = 0; i < n; i++) rocshmem_barrier_all();
}
