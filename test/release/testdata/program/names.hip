// Every device function and constant of the first release, with its arguments and result.
template <class A, class B> constexpr bool same = false;
template <class A> constexpr bool same<A, A> = true;
template <class T> __device__ T an();

#define CTX an<rocshmem_ctx_t>()
#define TEAM an<rocshmem_team_t>()
#define SIGNAL an<uint64_t *>(), 1, ROCSHMEM_SIGNAL_SET
#define GIVES(R, ...) static_assert(same<decltype(__VA_ARGS__), R>, #__VA_ARGS__);
#define BOTH(R, NAME, ...) GIVES(R, rocshmem_##NAME(__VA_ARGS__)) GIVES(R, rocshmem_ctx_##NAME(CTX, __VA_ARGS__))
#define BARE(R, NAME) GIVES(R, rocshmem_##NAME()) GIVES(R, rocshmem_ctx_##NAME(CTX))

static_assert(ROCSHMEM_CMP_EQ == 0 && ROCSHMEM_CMP_NE == 1 && ROCSHMEM_CMP_GT == 2, "hosts pass these as numbers");
static_assert(ROCSHMEM_CMP_GE == 3 && ROCSHMEM_CMP_LT == 4 && ROCSHMEM_CMP_LE == 5, "hosts pass these as numbers");
static_assert(ROCSHMEM_SIGNAL_SET == 0 && ROCSHMEM_SIGNAL_ADD == 1, "hosts pass these as numbers");

GIVES(bool, ROCSHMEM_CTX_DEFAULT == ROCSHMEM_CTX_INVALID)
GIVES(bool, ROCSHMEM_TEAM_WORLD != ROCSHMEM_TEAM_INVALID)
GIVES(void, rocshmem_wg_init())
GIVES(void, rocshmem_wg_finalize())
GIVES(int, rocshmem_team_my_pe(TEAM))
GIVES(int, rocshmem_team_n_pes(TEAM))
GIVES(int, rocshmem_team_translate_pe(TEAM, 0, TEAM))
GIVES(void *, rocshmem_ptr(an<const void *>(), 0))
GIVES(int, rocshmem_wg_ctx_create(an<rocshmem_ctx_t *>()))
GIVES(int, rocshmem_wg_ctx_create(0, an<rocshmem_ctx_t *>()))
GIVES(int, rocshmem_wg_team_create_ctx(TEAM, 0, an<rocshmem_ctx_t *>()))
GIVES(void, rocshmem_wg_ctx_destroy(an<rocshmem_ctx_t *>()))
GIVES(int, rocshmem_max_num_teams())
GIVES(void, rocshmem_grid_barrier())
GIVES(uint64_t, rocshmem_signal_fetch(an<const uint64_t *>()))
GIVES(uint64_t, rocshmem_signal_wait_until(an<uint64_t *>(), ROCSHMEM_CMP_EQ, 1))
BARE(int, my_pe) BARE(int, n_pes) BARE(void, quiet) BARE(void, fence)

#define BARRIERS(S) BARE(void, barrier_all##S) BARE(void, sync_all##S) BOTH(void, barrier##S, TEAM) BOTH(void, sync##S, TEAM)
BARRIERS() BARRIERS(_wave) BARRIERS(_wg)

#define TRANSFER(PUT, GET, T, S)                      \
  BOTH(void, PUT##S, an<T *>(), an<const T *>(), 1, 0) \
  BOTH(void, GET##S, an<T *>(), an<const T *>(), 1, 0) \
  BOTH(void, PUT##_signal##S, an<T *>(), an<const T *>(), 1, SIGNAL, 0)
#define TRANSFERS(PUT, GET, T)                                                  \
  TRANSFER(PUT, GET, T, ) TRANSFER(PUT, GET, T, _wave) TRANSFER(PUT, GET, T, _wg) \
  TRANSFER(PUT, GET, T, _nbi) TRANSFER(PUT, GET, T, _nbi_wave) TRANSFER(PUT, GET, T, _nbi_wg)
TRANSFERS(putmem, getmem, void)

#define REDUCE(NAME, T) BOTH(int, NAME##_reduce_wg, TEAM, an<T *>(), an<const T *>(), 1)
#define NUMBER(NAME, T)                                                                     \
  TRANSFERS(NAME##_put, NAME##_get, T)                                                      \
  BOTH(void, NAME##_p, an<T *>(), 1, 0)                                                     \
  BOTH(T, NAME##_g, an<const T *>(), 0)                                                     \
  BOTH(void, NAME##_broadcast_wg, TEAM, an<T *>(), an<const T *>(), 1, 0)                   \
  REDUCE(NAME##_sum, T) REDUCE(NAME##_prod, T) REDUCE(NAME##_min, T) REDUCE(NAME##_max, T)  \
  GIVES(void, rocshmem_##NAME##_wait_until(an<T *>(), ROCSHMEM_CMP_EQ, 1))                  \
  GIVES(int, rocshmem_##NAME##_test(an<T *>(), ROCSHMEM_CMP_EQ, 1))
#define WORD(NAME, T)                               \
  NUMBER(NAME, T)                                   \
  BOTH(T, NAME##_atomic_fetch, an<const T *>(), 0)  \
  BOTH(T, NAME##_atomic_swap, an<T *>(), 1, 0)      \
  BOTH(void, NAME##_atomic_set, an<T *>(), 1, 0)
#define UPDATE(NAME, T, VERB) BOTH(T, NAME##_atomic_fetch##VERB, an<T *>(), 1, 0) BOTH(void, NAME##_atomic##VERB, an<T *>(), 1, 0)
#define INTEGER(NAME, T)                                                                     \
  WORD(NAME, T)                                                                              \
  UPDATE(NAME, T, _add) UPDATE(NAME, T, _and) UPDATE(NAME, T, _or) UPDATE(NAME, T, _xor)     \
  BOTH(T, NAME##_atomic_fetch_inc, an<T *>(), 0)                                             \
  BOTH(void, NAME##_atomic_inc, an<T *>(), 0)                                                \
  BOTH(T, NAME##_atomic_compare_swap, an<T *>(), 1, 2, 0)

NUMBER(char, char) NUMBER(schar, signed char) NUMBER(uchar, unsigned char) NUMBER(short, short) NUMBER(ushort, unsigned short)
WORD(float, float) WORD(double, double)
INTEGER(int, int) INTEGER(uint, unsigned) INTEGER(long, long) INTEGER(ulong, unsigned long)
INTEGER(longlong, long long) INTEGER(ulonglong, unsigned long long) INTEGER(size, size_t)
INTEGER(int32, int32_t) INTEGER(uint32, uint32_t) INTEGER(int64, int64_t) INTEGER(uint64, uint64_t)
