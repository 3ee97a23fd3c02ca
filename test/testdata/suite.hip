// The kernels of the suite. Go checks what they leave in the heap.
#define KERNEL extern "C" __global__ void

__device__ int next_pe() { return (rocshmem_my_pe() + 1) % rocshmem_n_pes(); }

KERNEL facts(int *out, rocshmem_team_t team) {
  out[0] = rocshmem_my_pe(), out[1] = rocshmem_n_pes(), out[2] = rocshmem_max_num_teams();
  out[3] = rocshmem_team_my_pe(team), out[4] = rocshmem_team_n_pes(team);
  out[5] = rocshmem_ptr(out, rocshmem_my_pe()) == out;
}

// Each form moves one stretch of n bytes. With an odd n, each has another alignment.
KERNEL transfers(char *to, char *back, const char *from, int n) {
  int pe = next_pe();
  if (threadIdx.x == 0) rocshmem_putmem(to, from, n, pe);
  if (threadIdx.x < warpSize) rocshmem_putmem_nbi_wave(to + n, from + n, n, pe);
  rocshmem_putmem_wg(to + 2 * n, from + 2 * n, n, pe);
  rocshmem_char_put_nbi_wg(to + 3 * n, from + 3 * n, n, pe);
  rocshmem_barrier_all_wg();
  rocshmem_getmem_wg(back, to, n, pe);
  if (threadIdx.x < warpSize) rocshmem_getmem_wave(back + n, to + n, n, pe);
  if (threadIdx.x == 1) rocshmem_char_get_nbi(back + 2 * n, to + 2 * n, 2 * n, pe), rocshmem_quiet();
}

// Sources and destinations need not be in the heap.
KERNEL private_memory(int *box, int *out) {
  __shared__ int staged[300];
  for (int i = threadIdx.x; i < 300; i += blockDim.x) staged[i] = 1000 * rocshmem_my_pe() + i;
  __syncthreads();
  rocshmem_int_put_wg(box, staged, 300, next_pe());
  for (int i = threadIdx.x; i < 300; i += blockDim.x) staged[i] = -1;
  rocshmem_barrier_all_wg();
  rocshmem_int_get_wg(staged, box, 300, next_pe());
  for (int i = threadIdx.x; i < 300; i += blockDim.x) out[i] = staged[i];
}

KERNEL scalars(double *box, double *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  rocshmem_double_p(box + i, rocshmem_my_pe() + i / 4.0, next_pe());
  rocshmem_quiet();
  rocshmem_grid_barrier();
  if (i == 0) rocshmem_barrier_all();
  rocshmem_grid_barrier();
  out[i] = rocshmem_double_g(box + i, next_pe());
}

KERNEL tickets(long *counter, int *drawn) {
  rocshmem_int_atomic_inc(drawn + rocshmem_long_atomic_fetch_add(counter, 1, 0), 0);
}

KERNEL atomics(unsigned *word, float *real, unsigned *out) {
  int pe = next_pe();
  out[0] = rocshmem_uint_atomic_swap(word, 12, pe);
  out[1] = rocshmem_uint_atomic_compare_swap(word, 5, 6, pe);
  out[2] = rocshmem_uint_atomic_compare_swap(word, 12, 14, pe);
  out[3] = rocshmem_uint_atomic_fetch_and(word, 7, pe);
  out[4] = rocshmem_uint_atomic_fetch_or(word, 9, pe);
  out[5] = rocshmem_uint_atomic_fetch_xor(word, 5, pe);
  out[6] = rocshmem_uint_atomic_fetch(word, pe);
  rocshmem_float_atomic_set(real, 2.5f, pe);
}

// Data goes round the ring, and each PE adds 1 to all of it.
KERNEL relay(int *data, uint64_t *signal, int n, int laps) {
  for (int lap = 1; lap <= laps; lap++) {
    if (threadIdx.x == 0) rocshmem_signal_wait_until(signal, ROCSHMEM_CMP_GE, rocshmem_my_pe() ? lap : lap - 1);
    __syncthreads();
    for (int i = threadIdx.x; i < n; i += blockDim.x) data[n + i] = data[i] + 1;
    __syncthreads();
    rocshmem_int_put_signal_wg(data, data + n, n, signal, 1, ROCSHMEM_SIGNAL_ADD, next_pe());
  }
}

// The host talks to this kernel while it runs.
KERNEL answer(long *box) {
  rocshmem_long_wait_until(box, ROCSHMEM_CMP_NE, 0);
  rocshmem_long_p(box + 1, 2 * box[0], next_pe());
  rocshmem_fence();
  rocshmem_long_p(box + 2, 1, next_pe());
}

KERNEL collectives(long *dest, long *source, int n, rocshmem_team_t team) {
  if (team == ROCSHMEM_TEAM_INVALID) return;
  __shared__ rocshmem_ctx_t ctx;
  rocshmem_wg_team_create_ctx(team, 0, &ctx);
  rocshmem_ctx_long_broadcast_wg(ctx, team, dest, source, n, rocshmem_team_n_pes(team) - 1);
  rocshmem_ctx_long_sum_reduce_wg(ctx, team, dest + n, source, n);
  rocshmem_ctx_long_max_reduce_wg(ctx, team, source, source, n);
  // A team's context numbers PEs as the team does.
  if (threadIdx.x == 0) rocshmem_ctx_long_atomic_add(ctx, dest + 2 * n, 1, rocshmem_ctx_n_pes(ctx) - 1);
  rocshmem_ctx_barrier_wg(ctx, team);
  rocshmem_wg_ctx_destroy(&ctx);
}

// Counts how many blocks can hold a context at once, and uses each.
KERNEL contexts(int *count) {
  rocshmem_ctx_t ctx;
  bool got = rocshmem_wg_ctx_create(0, &ctx) == 0;
  if (got && threadIdx.x == 0) rocshmem_ctx_int_atomic_inc(ctx, count, next_pe());
  rocshmem_grid_barrier();
  if (got) rocshmem_wg_ctx_destroy(&ctx);
}
