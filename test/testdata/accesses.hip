// Wrong accesses, and kernels for the host to race with. The tests know their lines.
#define KERNEL extern "C" __global__ void
__device__ int total;

KERNEL past_the_end(long *a) { a[4] = 1; }
KERNEL before_the_start(long *a) { a[0] = a[-1]; }
KERNEL long_put(long *a) { rocshmem_long_put(a + 16, a, 2, 0); }
KERNEL past_shared(long *a) {
  __shared__ int few[4], next[4];
  next[0] = 0, few[a[0] + 4] = 1;
  a[0] = few[0] + next[0];
}
KERNEL unwritten(long *a) {
  __shared__ int few[4];
  few[a[0]] = 1;
  a[0] = few[2];
}
KERNEL past_dynamic(long *a) {
  extern __shared__ long room[];
  room[0] = room[1] = 1;
  room[2] = 1;
}
KERNEL own_values(long *a) { total = blockIdx.x + 1; }
KERNEL wild(long *a) { *(long *)(0x1234567800000000 + a[0] + 8) = 1; }
KERNEL flood_shared(long *a) {
  __shared__ volatile int few[4];
  for (long i = a[0];; i++) few[i] = -1;
}
KERNEL store(long *a) { a[1] = 7; }
KERNEL send(long *a) { rocshmem_long_p(a + 1, 7, 1 - rocshmem_my_pe()); }
__global__ void answer_host(long *a, volatile int *flags) {
  while (!flags[0]) {}
  a[1] = a[0];
  __threadfence_system();
  flags[1] = 1;
}

__global__ void many_poll(volatile long *flag) {
  int reads = 0;
  if (threadIdx.x == 63) *flag = 1;
  while (!*flag) reads++;
  assert(threadIdx.x != 0 || reads > 200);
  assert(threadIdx.x != 62 || reads < 16);
}
