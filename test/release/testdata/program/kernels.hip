// Kernels as the first release took them. The stored logs know these lines.
#define KERNEL(name) extern "C" __global__ void name(long *data, uint64_t *signal, rocshmem_team_t team)

__device__ int next_pe() { return (rocshmem_my_pe() + 1) % ::rocshmem_n_pes(); }

// Makes each kind of event that the log has.
KERNEL(events) {
  __syncthreads();
  __syncwarp();
  if (threadIdx.x > 0) return;
  rocshmem_long_p(data, 7, next_pe());
  rocshmem_fence();
  rocshmem_long_atomic_add(data + 1, -5, next_pe());
  rocshmem_quiet();
  rocshmem_long_put_signal(data + 2, data + 11, 1, signal, 3, ROCSHMEM_SIGNAL_SET, next_pe());
  rocshmem_signal_wait_until(signal, ROCSHMEM_CMP_GE, 3);
  rocshmem_long_wait_until(data + 1, ROCSHMEM_CMP_LT, -1);
  rocshmem_barrier_all();
  data[3] = rocshmem_long_g(data, next_pe());
}

KERNEL(transfers) {
  __shared__ long mine[2];
  if (threadIdx.x < 2) mine[threadIdx.x] = 10 * rocshmem_my_pe() + threadIdx.x + 1;
  rocshmem_putmem_wg(data, mine, sizeof mine, next_pe());
  rocshmem_long_put_nbi_wave(data + 2, mine, 2, next_pe());
  rocshmem_putmem_signal_nbi_wg(data + 4, mine, sizeof mine, signal, 2, ROCSHMEM_SIGNAL_ADD, next_pe());
  rocshmem_barrier_all_wg();
  rocshmem_long_get_wg(data + 6, data, 2, next_pe());
  if (threadIdx.x > 0) return;
  data[8] = rocshmem_signal_fetch(signal);
  data[9] = rocshmem_long_test(data, ROCSHMEM_CMP_GT, 0);
  data[10] = rocshmem_ptr(data, rocshmem_my_pe()) == data;
}

KERNEL(atomics) {
  if (threadIdx.x > 0) return;
  int pe = next_pe();
  data[1] = rocshmem_long_atomic_swap(data, 12, pe);
  data[2] = rocshmem_long_atomic_compare_swap(data, 12, 14, pe);
  data[3] = rocshmem_long_atomic_fetch_and(data, 7, pe);
  data[4] = rocshmem_long_atomic_fetch_or(data, 9, pe);
  data[5] = rocshmem_long_atomic_fetch_xor(data, 5, pe);
  data[6] = rocshmem_long_atomic_fetch_inc(data, pe);
  data[7] = rocshmem_ctx_long_atomic_fetch(ROCSHMEM_CTX_DEFAULT, data, pe);
}

KERNEL(collectives) {
  __shared__ rocshmem_ctx_t ctx;
  if (team != ROCSHMEM_TEAM_WORLD || rocshmem_wg_team_create_ctx(team, 0, &ctx) != 0) return;
  if (threadIdx.x == 0) data[0] = rocshmem_ctx_my_pe(ctx) + 2;
  rocshmem_ctx_long_broadcast_wg(ctx, team, data + 1, data, 1, 2);
  rocshmem_ctx_long_sum_reduce_wg(ctx, team, data + 2, data, 1);
  rocshmem_long_prod_reduce_wg(team, data + 3, data, 1);
  rocshmem_long_min_reduce_wg(team, data + 4, data, 1);
  rocshmem_long_max_reduce_wg(team, data + 5, data, 1);
  rocshmem_ctx_sync_wg(ctx, team);
  rocshmem_grid_barrier();
  rocshmem_wg_ctx_destroy(&ctx);
  data[6] = rocshmem_team_translate_pe(team, 1, ROCSHMEM_TEAM_WORLD);
  data[7] = rocshmem_team_n_pes(ROCSHMEM_TEAM_INVALID);
  data[8] = rocshmem_max_num_teams();
}

KERNEL(language) {
  using namespace rocshmem;
  uint64_t start = hipx_clock_ns();
  atomicAdd(data, threadIdx.x);
  atomicMax(data + 1, __shfl_xor((int)threadIdx.x, 1));
  data[2] = __popcll(__ballot(threadIdx.x > 0));
  data[3] = __syncthreads_count(threadIdx.x < 3);
  data[4] = sqrtf(make_float2(49, 0).x) + min(2, 3);
  data[5] = warpSize == HIPX_WAVE_SIZE;
  hipx_yield();
  data[6] = hipx_clock_ns() >= start;
  hipx_exit();
}
