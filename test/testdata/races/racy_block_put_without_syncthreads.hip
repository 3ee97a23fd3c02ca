// racy; threads 128; lines 3 and 4: put_wg does not start with a barrier
__global__ void K(long *a, long *b, uint64_t *signal) {
  b[127 - threadIdx.x] = threadIdx.x;
  rocshmem_long_put_wg(a, b, 128, 1 - rocshmem_my_pe());
}
