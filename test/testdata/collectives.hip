// The suite's kernels for collectives. With wave set, the second wavefront of the
// block makes the call alone; otherwise the whole block does.
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>

#define KERNEL extern "C" __global__ void __launch_bounds__(1024)
#define CALL(name, ...)                                                                 \
  if (!wave) rocshmem_ctx_##name##_wg(ROCSHMEM_CTX_DEFAULT, team, __VA_ARGS__);         \
  else if (threadIdx.x / warpSize == 1) rocshmem_ctx_##name##_wave(ROCSHMEM_CTX_DEFAULT, team, __VA_ARGS__)

KERNEL all_to_all(rocshmem_team_t team, bool wave, char *dest, char *source, int n) { CALL(char_alltoall, dest, source, n); }
KERNEL collect(rocshmem_team_t team, bool wave, short *dest, short *source, int n) { CALL(short_fcollect, dest, source, n); }
KERNEL broadcast(rocshmem_team_t team, bool wave, char *dest, char *source, int n) { CALL(broadcastmem, dest, source, n, rocshmem_team_n_pes(team) - 1); }
KERNEL sum(rocshmem_team_t team, bool wave, float *dest, float *source, int n) { CALL(float_sum_reduce, dest, source, n); }
KERNEL scatter(rocshmem_team_t team, bool wave, float *dest, float *source, int n) { CALL(float_sum_reduce_scatter, dest, source, n); }
KERNEL all_to_all_bytes(rocshmem_team_t team, bool wave, char *dest, char *source, int n) { CALL(alltoallmem, dest, source, n); }
KERNEL collect_bytes(rocshmem_team_t team, bool wave, short *dest, short *source, int n) { CALL(fcollectmem, dest, source, 2 * n); }

// The calls as they were named until early 2025. Source has an element for each PE.
KERNEL former_names(char *dest, char *source, float *total, float *addends) {
  rocshmem_ctx_t ctx = ROCSHMEM_CTX_DEFAULT;
  int n = rocshmem_n_pes();
  rocshmem_wg_barrier_all();
  rocshmem_ctx_char_wg_alltoall(ctx, ROCSHMEM_TEAM_WORLD, dest, source, 1);
  rocshmem_ctx_char_wg_fcollect(ctx, ROCSHMEM_TEAM_WORLD, dest + n, source, 1);
  rocshmem_ctx_char_wg_broadcast(ctx, ROCSHMEM_TEAM_WORLD, dest + 2 * n, source, 1, n - 1);
  rocshmem_ctx_float_sum_wg_reduce(ctx, ROCSHMEM_TEAM_WORLD, total, addends, 1);
  rocshmem_ctx_wg_team_sync(ctx, ROCSHMEM_TEAM_WORLD);
}

KERNEL bitwise(rocshmem_team_t team, short *dest, short *source, int n) {
  rocshmem_ctx_short_and_reduce_wg(ROCSHMEM_CTX_DEFAULT, team, dest, source, n);
  rocshmem_ctx_short_or_reduce_wg(ROCSHMEM_CTX_DEFAULT, team, dest + n, source, n);
  rocshmem_ctx_short_xor_reduce_wg(ROCSHMEM_CTX_DEFAULT, team, dest + 2 * n, source, n);
}

KERNEL extremes(double *least, double *most, double *source, int n) {
  rocshmem_double_min_reduce_wg(ROCSHMEM_TEAM_WORLD, least, source, n);
  rocshmem_double_max_reduce_wg(ROCSHMEM_TEAM_WORLD, most, source, n);
}

// Each of the four arrays has an entry for each PE.
struct Plan {
  size_t *dest_counts, *dest_offsets, *source_counts, *source_offsets;
};

KERNEL uneven(int *dest, int *source, Plan plan) {
  rocshmem_int_alltoallv_wg(ROCSHMEM_TEAM_WORLD, dest, plan.dest_counts, plan.dest_offsets, source, plan.source_counts, plan.source_offsets);
}

// These two end only if they run at once.
KERNEL ask(long *box) {
  rocshmem_long_p(box, 1, rocshmem_my_pe());
  rocshmem_long_wait_until(box + 1, ROCSHMEM_CMP_EQ, 1);
}

KERNEL reply(long *box) {
  rocshmem_long_wait_until(box, ROCSHMEM_CMP_EQ, 1);
  rocshmem_long_p(box + 1, 1, rocshmem_my_pe());
}

// The results are small whole numbers, which both types hold exactly.
KERNEL narrow_floats(short *room, float *out) {
  __half *h = (__half *)room;
  __hip_bfloat16 *b = (__hip_bfloat16 *)(room + 2);
  if (threadIdx.x == 0) h[0] = __float2half(rocshmem_my_pe() + 1), b[0] = __float2bfloat16(-rocshmem_my_pe());
  rocshmem_half_sum_reduce_wg(ROCSHMEM_TEAM_WORLD, h + 1, h, 1);
  rocshmem_bfloat16_min_reduce_wg(ROCSHMEM_TEAM_WORLD, b + 1, b, 1);
  if (threadIdx.x == 0) out[0] = __half2float(h[1]), out[1] = __bfloat162float(b[1]);
}
