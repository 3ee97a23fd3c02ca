// racy; threads 1; lines 4 and 9: the quiet is that of the default context, and the put is not
__global__ void K(long *a, long *b, uint64_t *signal) {
  if (rocshmem_my_pe() == 0) {
    rocshmem_ctx_long_p(rocshmem_ctx_array[0], b, 7, 1);
    rocshmem_quiet();
    rocshmem_uint64_atomic_set(signal, 1, 1);
  } else {
    rocshmem_uint64_wait_until(signal, ROCSHMEM_CMP_EQ, 1);
    a[0] = b[0];
  }
}
