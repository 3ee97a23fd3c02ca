// Common ways to synchronize, for 4 blocks of 128 threads. Each is correct unless bug is set, and
// then its report must match the pattern above it.
#define KERNEL(name) __global__ void name(long *a, long *b, uint64_t *s, float *f, int *c, rocshmem_team_t team, int bug)
#define T threadIdx.x
#define G (blockIdx.x * blockDim.x + threadIdx.x)
#define ME rocshmem_my_pe()
#define N rocshmem_n_pes()
#define NEXT ((ME + 1) % N)

// want: no __threadfence, .* and the flag
KERNEL(last_block_done) {
  __shared__ bool last; __shared__ float part[128];
  part[T] = G; __syncthreads();
  for (int d = 64; d; d /= 2) { if (T < d) part[T] += part[T + d]; __syncthreads(); }
  if (T == 0) { f[1 + blockIdx.x] = part[0];
    if (!bug) __threadfence();
    last = atomicInc((unsigned *)c, gridDim.x) == gridDim.x - 1; }
  __syncthreads();
  if (last && T < gridDim.x) atomicAdd(f, f[1 + T]);
  __syncthreads();
  if (last && T == 0) { c[0] = 0; rocshmem_float_p(f + 100, f[0], NEXT); }
}

// want: no __syncthreads between the store .* which another thread sets
KERNEL(float_counter) {
  a[G] = G; __threadfence();
  if (!bug) __syncthreads();
  if (T == 0 && atomicAdd(f, 1.0f) == gridDim.x - 1) for (int i = 0; i < gridDim.x * 128; i++) b[0] += a[i];
}

// want: no __syncthreads between the store .* and the atomic
KERNEL(bins_cleared_late) {
  __shared__ int bins[8];
  if (T < 8) bins[T] = 0;
  if (!bug) __syncthreads();
  atomicAdd(&bins[T % 8], 1);
}

// want: in different blocks
KERNEL(sum_cleared_by_one_block) {
  if (bug && G == 0) c[0] = 0;
  if (T == 0) atomicAdd(c, 1);
}

// want: no fence between the put .* and the flag
KERNEL(float_flag) {
  rocshmem_long_p(b + G, G, NEXT);
  if (!bug) rocshmem_fence();
  rocshmem_float_atomic_set(f + G, 1, NEXT);
  while (atomicAdd(f + G, 0.0f) == 0) {}
  a[G] = b[G];
}

// want: no __threadfence
KERNEL(local_lock) {
  if (T % 64) return;
  while (atomicCAS(c, 0, 1) != 0) {}
  __threadfence();
  a[0] += 1;
  if (!bug) __threadfence();
  atomicExch(c, 0);
}

// want: no fence between the put .* and the flag
KERNEL(remote_lock) {
  if (T) return;
  while (rocshmem_long_atomic_compare_swap(b, 0, 1, 0)) {}
  rocshmem_long_p(a, rocshmem_long_g(a, 0) + 1, 0);
  if (!bug) rocshmem_quiet();
  rocshmem_long_atomic_set(b, 0, 0);
}

// want: no __threadfence, .* and the flag
KERNEL(look_back) {
  if (T) return;
  volatile int *ready = c;
  if (blockIdx.x) while (!ready[blockIdx.x - 1]) {}
  __threadfence();
  a[blockIdx.x] = 1 + (blockIdx.x ? a[blockIdx.x - 1] : 0);
  if (bug) __threadfence_block(); else __threadfence();
  ready[blockIdx.x] = 1;
}

// want: race on element 0
KERNEL(swap_loop) {
  unsigned long long *p = (unsigned long long *)a, old = *p, assumed;
  if (bug) { atomicExch(p, old + 1); return; }
  do { assumed = old; old = atomicCAS(p, assumed, __double_as_longlong(G + __longlong_as_double(assumed))); } while (assumed != old);
}

// want: in different blocks
KERNEL(found_flag) {
  if (G % 5 == 0) c[0] = bug ? blockIdx.x : 1;
}

// want: in different blocks
KERNEL(equal_stores) {
  b[bug ? T : G] = a[G];
  c[blockIdx.x] = 7; c[100] = 0; c[200 + T] = 1;
}

// want: no __syncthreads between the store .* and the collective
KERNEL(collectives) {
  if (blockIdx.x) return;
  __shared__ rocshmem_ctx_t ctx; rocshmem_wg_team_create_ctx(team, 0, &ctx);
  for (int i = 0; i < 3; i++) {
    a[T] = i + T;
    if (!bug) __syncthreads();
    rocshmem_ctx_long_sum_reduce_wg(ctx, team, b, a, 128);
    c[T] += b[127 - T];
    __syncthreads();
    rocshmem_ctx_long_broadcast_wg(ctx, team, b + 256, b, 128, i % N);
    c[T] += b[256 + T];
    rocshmem_ctx_barrier_wg(ctx, team);
  }
  rocshmem_wg_ctx_destroy(&ctx);
}

// want: no fence between the put .* and the flag
KERNEL(work_queue) {
  if (T % 32 == 1) { uint64_t slot = rocshmem_uint64_atomic_fetch_inc(s, 0); long item[2] = {G, ME};
    rocshmem_long_put(a + 2 * slot, item, 2, 0);
    if (!bug) rocshmem_fence();
    rocshmem_int_p(c + slot, 1, 0); }
  if (ME == 0 && G == 0) for (int i = 0; i < 4 * gridDim.x * N; i++) { rocshmem_int_wait_until(c + i, ROCSHMEM_CMP_NE, 0); b[0] += a[2 * i]; }
}

// want: only another thread of its block has waited for the get_nbi
KERNEL(prefetch) {
  __shared__ long t[2][128];
  rocshmem_long_get_nbi_wg(t[0], a, 128, NEXT);
  for (int i = 0; i < 4; i++) {
    if (T == 0) rocshmem_quiet();
    if (!bug) __syncthreads();
    if (i < 3) rocshmem_long_get_nbi_wg(t[~i & 1], a + 128 * (i + 1), 128, NEXT);
    b[G] += t[i & 1][127 - T];
    __syncthreads();
  }
}

// want: another thread of (the|its) block
KERNEL(one_thread_waits) {
  if (blockIdx.x) return;
  if (T == 0) { rocshmem_long_put_signal(b, a, 128, s, 1, ROCSHMEM_SIGNAL_SET, NEXT); rocshmem_signal_wait_until(s, ROCSHMEM_CMP_EQ, 1); }
  if (!bug) __syncthreads();
  c[T] = b[T];
}

// want: saw one word of the put
KERNEL(data_as_flag) {
  if (G) return;
  long pair[4] = {1, 2, 3, 4};
  rocshmem_long_put(b, pair, 4, NEXT);
  if (bug) rocshmem_long_wait_until(b + 3, ROCSHMEM_CMP_NE, 0); else rocshmem_long_wait_until_all(b, 4, nullptr, ROCSHMEM_CMP_NE, 0);
  a[0] = b[0] + b[3];
}

// want: __shared__ h .* which nothing has written
KERNEL(histogram) {
  __shared__ int h[16];
  if (T < (bug ? 8 : 16)) h[T] = 0;
  __syncthreads(); atomicAdd(h + G * 7 % 16, 1); __syncthreads();
  if (T < 16) rocshmem_int_atomic_add(c + T, h[T], 0);
}

// want: the flag at \S+ can come before the put
KERNEL(tail_as_flag) {
  rocshmem_long_p(a + rocshmem_int_atomic_fetch_inc(c, NEXT), G, NEXT);
  if (!bug) { rocshmem_fence(); rocshmem_int_atomic_inc(c + 1, NEXT); }
  rocshmem_int_wait_until(bug ? c : c + 1, ROCSHMEM_CMP_EQ, 512);
  if (T == 127) b[G] = a[(G + 128) % 512];
}

// want: no fence between the put at \S+ and the flag
KERNEL(to_all_and_self) {
  if (G) return;
  for (int p = 0; p < N; p++) rocshmem_long_p(a + ME, 1, p);
  if (!bug) rocshmem_fence();
  for (int p = 0; p < N; p++) rocshmem_int_atomic_set(c + ME, 1, p);
  for (int p = 0; p < N; p++) { rocshmem_int_wait_until(c + (ME + p) % N, ROCSHMEM_CMP_EQ, 1); b[0] += a[(ME + p) % N]; }
}

// want: in different blocks
KERNEL(one_word_for_all) {
  if (bug) c[0] = G; else atomicAdd(c, G);
}

// want: all of block \d of kernel \w+: a put writes it(?s:.*)_nbi_wg calls do not end with one
KERNEL(flag_after_block_put) {
  int at = 128 * blockIdx.x;
  rocshmem_long_put_nbi_wg(b + at, a + at, 128, NEXT);
  if (!bug) __syncthreads();
  if (T == 0) { rocshmem_fence(); rocshmem_uint64_atomic_set(s + blockIdx.x, 1, NEXT); }
  rocshmem_uint64_wait_until(s + blockIdx.x, ROCSHMEM_CMP_EQ, 1);
  c[G] = b[G];
}

// want: _nbi_wg calls do not end with one
KERNEL(each_wavefront_counts) {
  int at = 128 * blockIdx.x;
  rocshmem_long_put_nbi_wg(b + at, a + at, 128, NEXT);
  rocshmem_quiet(); __syncwarp();
  if (T % (bug ? 128 : 64) == 0) rocshmem_uint64_atomic_inc(s + blockIdx.x, NEXT);
  rocshmem_uint64_wait_until(s + blockIdx.x, ROCSHMEM_CMP_EQ, bug ? 1 : 2);
  c[G] = b[G];
}

// want: _nbi_wg calls do not end with one
KERNEL(block_get) {
  __shared__ long t[128];
  rocshmem_long_get_nbi_wg(t, a, 128, NEXT);
  rocshmem_quiet();
  if (!bug) __syncthreads();
  b[G] = t[127 - T];
}

// want: no __syncthreads between the store .* and the load
KERNEL(block_put_as_barrier) {
  __shared__ long t[128];
  t[T] = T;
  if (bug) rocshmem_long_put_nbi_wg(b + 128 * blockIdx.x, a, 128, NEXT); else rocshmem_long_put_wg(b + 128 * blockIdx.x, a, 128, NEXT);
  c[G] = t[127 - T];
}

// want: _wg call is made by only 1 of the 128 threads of a block\n.*: makes it\n.*: makes another
KERNEL(one_thread_for_the_block) {
  if (blockIdx.x) return;
  if (!bug || T == 0) rocshmem_long_put_wg(b, a, 128, NEXT);
  rocshmem_barrier_all_wg();
}

// want: _wg call is made by only 100 of the 128 threads of a block
KERNEL(early_return) {
  if (bug && T >= 100) return;
  rocshmem_long_get_nbi_wg(b + 128 * blockIdx.x, a, 100, NEXT);
}

// want: _wave call is made by only 32 of the 64 threads of a wavefront
KERNEL(half_a_wavefront) {
  if (T < 64) return;
  if (T < 96) c[G] = __shfl(T, 0);
  if (!bug || T < 96) rocshmem_long_put_wave(b + 128 * blockIdx.x, a, 128, NEXT);
}

// want: enters a team's barrier or collective twice.*\n.*block [01], .*\n.*block [01],
KERNEL(blocks_take_turns) {
  if (blockIdx.x == 0) rocshmem_barrier_all_wg();
  if (!bug) rocshmem_grid_barrier();
  if (blockIdx.x == 1) rocshmem_barrier_all_wg();
}

// want: enters a team's barrier or collective twice
KERNEL(threads_take_turns) {
  if (G == 0) rocshmem_barrier_all();
  if (!bug) __syncthreads();
  if (G == 1) rocshmem_barrier_all();
}
