// racy; threads 1; lines 4 and 6
extern "C" __global__ void K(long *a, long *b, uint64_t *signal) {
  if (rocshmem_my_pe() == 0) {
    while (*signal != 1) {}
  } else {
    rocshmem_signal_set(signal, 1, 0);
  }
}
