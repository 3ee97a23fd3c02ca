// Every thread puts its number, then draws a ticket and puts that too.
extern "C" __global__ void produce(long *heap) {
  long me = blockIdx.x * blockDim.x + threadIdx.x;
  rocshmem_long_p(heap + 1 + 2 * me, me, 1);
  rocshmem_long_p(heap + 2 + 2 * me, rocshmem_long_atomic_fetch_add(heap, 1, 1), 1);
}
