// Each PE puts its rank into the next one's box.
extern "C" __global__ void ring(long *box) {
  int me = rocshmem_my_pe();
  rocshmem_long_p(box, me, (me + 1) % rocshmem_n_pes());
  rocshmem_barrier_all();
}
