// Wrong programs for two PEs. The tests know their lines.
#define KERNEL extern "C" __global__ void

KERNEL no_signal(long *a, long *b, uint64_t *signal) {
  if (threadIdx.x == 0) rocshmem_signal_wait_until(signal + 2, ROCSHMEM_CMP_GE, 1);
  __syncthreads();
  if (threadIdx.x % 64 == 1) printf("ran on past the wait\n");
}

KERNEL no_signal_in_wave(long *a, long *b, uint64_t *signal) {
  if (threadIdx.x >= warpSize) return;
  if (threadIdx.x == 0) rocshmem_signal_wait_until(signal + 2, ROCSHMEM_CMP_GE, 1);
  __syncwarp();
  if (threadIdx.x == 1) printf("ran on past the wait\n");
}

KERNEL queued(long *a, long *b, uint64_t *signal) {
  if (threadIdx.x == 0) printf("ran on in a later launch\n");
}

KERNEL other_operator(long *a, long *b, uint64_t *signal) {
  if (rocshmem_my_pe() == 1) rocshmem_long_max_reduce_wg(ROCSHMEM_TEAM_WORLD, a, b, 4);
  else rocshmem_long_sum_reduce_wg(ROCSHMEM_TEAM_WORLD, a, b, 4);
}

KERNEL other_call(long *a, long *b, uint64_t *signal) {
  if (rocshmem_my_pe() == 1) rocshmem_barrier_all_wg(), rocshmem_barrier_all_wg();
  else rocshmem_long_prod_reduce_wg(ROCSHMEM_TEAM_WORLD, a, b, 1);
}

KERNEL other_type(long *a, long *b, uint64_t *signal) {
  if (rocshmem_my_pe() == 1) rocshmem_double_sum_reduce_wg(ROCSHMEM_TEAM_WORLD, (double *)a, (double *)b, 4);
  else rocshmem_long_sum_reduce_wg(ROCSHMEM_TEAM_WORLD, a, b, 4);
}

KERNEL other_count(long *a, long *b, uint64_t *signal) { rocshmem_long_sum_reduce_wg(ROCSHMEM_TEAM_WORLD, a, b, 2 + rocshmem_my_pe()); }

KERNEL other_root(long *a, long *b, uint64_t *signal) { rocshmem_long_broadcast_wg(ROCSHMEM_TEAM_WORLD, a, b, 2, rocshmem_my_pe()); }

KERNEL skipped_barrier(long *a, long *b, uint64_t *signal) {
  if (rocshmem_my_pe() != 1) rocshmem_barrier_all_wg();
  rocshmem_barrier_all_wg();
  rocshmem_barrier_all_wg();
}

KERNEL in_place(long *a, long *b, uint64_t *signal) { rocshmem_long_alltoall_wg(ROCSHMEM_TEAM_WORLD, a, a + 1, 1); }

KERNEL too_many(long *a, long *b, uint64_t *signal) {
  size_t expected[] = {1, 1}, sent[] = {2, 1}, offsets[] = {0, 2};
  rocshmem_long_alltoallv_wg(ROCSHMEM_TEAM_WORLD, a, expected, offsets, b, sent, offsets);
}

KERNEL crowded(long *a, long *b, uint64_t *signal) {
  if (rocshmem_my_pe() == 0 && threadIdx.x % 64 == 0) {
    while (threadIdx.x && rocshmem_long_atomic_fetch(a, 0) == 0) {}
    for (uint64_t start = hipx_clock_ns(); threadIdx.x && hipx_clock_ns() - start < 100000000;) {}
    rocshmem_long_p(a, 1, 0);
    rocshmem_barrier_all();
  }
}

KERNEL part_of_a_block(long *a, long *b, uint64_t *signal) {
  if (threadIdx.x == 0) rocshmem_barrier_all_wg();
  __syncthreads();
}

KERNEL own_loop(long *a, long *b, uint64_t *signal) {
  if (threadIdx.x == 0) while (atomicAdd(a, 0) == 0) {}
  if (threadIdx.x == 64) while (rocshmem_long_g(a, 0) == 0) {}
}
