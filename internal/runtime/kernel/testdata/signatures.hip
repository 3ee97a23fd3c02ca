// One function of each shape has exactly the type that rocSHMEM's headers give it.
#define IS(name, ...) static_assert(std::is_same_v<decltype(rocshmem::rocshmem_##name), __VA_ARGS__>, #name);
using Ctx = rocshmem::rocshmem_ctx_t;
using Team = rocshmem::rocshmem_team_t;

IS(my_pe, int())
IS(ctx_quiet, void(Ctx))
IS(pe_quiet, void(const int *, size_t))
IS(ptr, void *(const void *, int))
IS(wg_init_thread, void(int, int *))
IS(wg_ctx_create, int(int64_t, Ctx *))
IS(wg_team_create_ctx, int(Team, long, Ctx *))
IS(wg_ctx_destroy, void(Ctx *))
IS(putmem_nbi_wave, void(void *, const void *, size_t, int))
IS(ctx_schar_get_wg, void(Ctx, signed char *, const signed char *, size_t, int))
IS(half_p, void(__half *, __half, int))
IS(float_put_signal_nbi, void(float *, const float *, size_t, uint64_t *, uint64_t, int, int))
IS(signal_fetch_wave, uint64_t(const uint64_t *))
IS(double_atomic_fetch, double(double *, int))
IS(ctx_uint32_atomic_compare_swap, uint32_t(Ctx, uint32_t *, uint32_t, uint32_t, int))
IS(int_wait_until_any, size_t(int *, size_t, const int *, int, int))
IS(int_wait_until_some_vector, size_t(int *, size_t, size_t *, const int *, int, int *))
IS(barrier_wg, void())
IS(ctx_sync_wave, void(Ctx, Team))
IS(ctx_int_broadcast_wg, void(Ctx, Team, int *, const int *, int, int))
IS(ctx_broadcastmem_wave, int(Ctx, Team, void *, const void *, int, int))
IS(ctx_short_xor_reduce_wave, int(Ctx, Team, short *, const short *, int))
IS(ctx_wg_team_sync, void(Ctx, Team))
IS(ctx_int_wg_alltoall, void(Ctx, Team, int *, const int *, int))
IS(ctx_float_sum_wg_reduce, int(Ctx, Team, float *, const float *, int))

static_assert(rocshmem::ROCSHMEM_SUCCESS == 0 && rocshmem::ROCSHMEM_PROD == 3 && rocshmem::ROCSHMEM_CTX_WG_PRIVATE == 4);
static_assert(ROCSHMEM_THREAD_MULTIPLE == 4 && std::is_same_v<decltype(ROCSHMEM_CMP_LE), rocshmem::rocshmem_cmps>);

__global__ void fences(int pe) {
  void (*all)() = rocshmem_fence, (*one)(int) = &rocshmem_fence, (*of_context)(Ctx, int) = rocshmem_ctx_fence;
  all(), one(pe), of_context(ROCSHMEM_CTX_DEFAULT, pe);
}

// A kernel for an older rocSHMEM may have made up for what that lacked.
constexpr int ROCSHMEM_CTX_SHARED = 5;
__device__ void rocshmem_sync_wg() { rocshmem_sync_wg(ROCSHMEM_TEAM_WORLD); }
__device__ int rocshmem_signal_add(uint64_t *signal, uint64_t value, int pe) { return rocshmem_uint64_atomic_fetch_add(signal, value, pe); }
__global__ void own(uint64_t *signal) { rocshmem_sync_wg(), signal[1] = rocshmem_signal_add(signal, ROCSHMEM_CTX_SHARED, 0); }
