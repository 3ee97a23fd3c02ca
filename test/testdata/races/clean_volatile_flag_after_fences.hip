// clean; threads 128; each thread fences its own store, and one sets a volatile flag on the peer
__global__ void K(long *a, long *b, uint64_t *signal) {
  int other = 1 - rocshmem_my_pe(), t = threadIdx.x;
  ((long *)rocshmem_ptr(b, other))[t] = t;
  __threadfence_system();
  __syncthreads();
  if (t == 0) *(volatile uint64_t *)rocshmem_ptr(signal, other) = 1;
  while (*(volatile uint64_t *)signal == 0) {}
  a[t] = b[127 - t];
}
