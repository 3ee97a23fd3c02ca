// The device functions, with the names and arguments of rocSHMEM's. Each has one more
// argument, which the compiler fills with the caller's line for errors.
//
// A name with _wg is called by all threads of a block with the same arguments, and
// one with _wave by all of a wavefront. Each name also exists as rocshmem_ctx_NAME,
// with a context first.
#ifndef ROCSHMEM_HPP
#define ROCSHMEM_HPP
#include <rocshmem/collective.hpp>

namespace rocshmem {} // for "using namespace rocshmem"

#define ROCSHMEM_CTX_DEFAULT (rocshmem_ctx_t{0, 0, 1, 0})
#define ROCSHMEM_CTX_INVALID (rocshmem_ctx_t{-1, 0, 1, 0})
#define ROCSHMEM_TEAM_WORLD (rs::world_team())
#define ROCSHMEM_TEAM_INVALID (rocshmem_team_t{0, 0, 0, 0})

RS_INLINE bool operator==(rocshmem_ctx_t a, rocshmem_ctx_t b) { return a.id == b.id; }
RS_INLINE bool operator!=(rocshmem_ctx_t a, rocshmem_ctx_t b) { return a.id != b.id; }
RS_INLINE bool operator==(rocshmem_team_t a, rocshmem_team_t b) { return a.slot == b.slot && a.size == b.size; }
RS_INLINE bool operator!=(rocshmem_team_t a, rocshmem_team_t b) { return !(a == b); }

#define RS_LINE unsigned line = __builtin_LINE()

// Defines NAME with and without a context. Its body, in brackets, has the Call c.
#define RS_API(R, NAME, BODY, ...)                                                 \
  RS_INLINE R rocshmem_ctx_##NAME(rocshmem_ctx_t ctx, __VA_ARGS__) {               \
    rs::Call c = {ctx, line};                                                      \
    return (R)BODY;                                                                \
  }                                                                                \
  RS_INLINE R rocshmem_##NAME(__VA_ARGS__) {                                       \
    rs::Call c = rs::world(line);                                                  \
    return (R)BODY;                                                                \
  }

RS_INLINE void rocshmem_wg_init() {}
RS_INLINE void rocshmem_wg_finalize() {}

RS_INLINE int rocshmem_my_pe() { return rs::state().pe; }
RS_INLINE int rocshmem_n_pes() { return rs::state().size; }
RS_INLINE int rocshmem_ctx_n_pes(rocshmem_ctx_t ctx) { return ctx.size ? ctx.size : rs::state().size; }
RS_INLINE int rocshmem_ctx_my_pe(rocshmem_ctx_t ctx) { return (rs::state().pe - ctx.start) / ctx.stride; }
RS_INLINE int rocshmem_team_my_pe(rocshmem_team_t team) { return rs::member(team, rs::state().pe); }
RS_INLINE int rocshmem_team_n_pes(rocshmem_team_t team) { return team.size ? team.size : -1; }
RS_INLINE int rocshmem_team_translate_pe(rocshmem_team_t from, int pe, rocshmem_team_t to) {
  return pe >= 0 && pe < from.size ? rs::member(to, from.start + pe * from.stride) : -1;
}

// Returns where a PE's copy of dest can be loaded and stored, or null.
RS_INLINE void *rocshmem_ptr(const void *dest, int pe, RS_LINE) {
  rs::Place at = rs::place(rs::world(line), dest, 1, pe);
  return rs::heap_of(pe) ? at.address() : nullptr;
}

// These return nonzero, and ROCSHMEM_CTX_INVALID, when ROCSHMEM_MAX_NUM_CONTEXTS are in use.
RS_INLINE int rocshmem_wg_ctx_create(rocshmem_ctx_t *ctx) { return rs::create_context(rs::world_team(), ctx); }
RS_INLINE int rocshmem_wg_ctx_create(int64_t, rocshmem_ctx_t *ctx) { return rocshmem_wg_ctx_create(ctx); }
RS_INLINE int rocshmem_wg_team_create_ctx(rocshmem_team_t team, long, rocshmem_ctx_t *ctx) { return rs::create_context(team, ctx); }
RS_INLINE void rocshmem_wg_ctx_destroy(rocshmem_ctx_t *ctx, RS_LINE) { rs::destroy_context(ctx, line); }

RS_API(void, quiet, (rs::record<rs::LOG_QUIET>(line), rs::quiet(c)), RS_LINE)
RS_API(void, fence, (rs::record<rs::LOG_FENCE>(line), rs::order(c)), RS_LINE)

// rocSHMEM has neither of these two. All blocks of a grid barrier must be resident.
RS_INLINE int rocshmem_max_num_teams() { return rs::state().max_teams; }
RS_INLINE void rocshmem_grid_barrier(RS_LINE) { rs::grid_barrier(line); }

// One caller on each PE takes part in a barrier.
#define RS_BARRIERS(SUFFIX, S)                                                                       \
  RS_API(void, barrier_all##SUFFIX, (rs::barrier<S>(c, rs::world_team())), RS_LINE)                  \
  RS_API(void, sync_all##SUFFIX, (rs::barrier<S>(c, rs::world_team())), RS_LINE)                     \
  RS_API(void, barrier##SUFFIX, (rs::barrier<S>(c, team)), rocshmem_team_t team, RS_LINE)            \
  RS_API(void, sync##SUFFIX, (rs::barrier<S>(c, team)), rocshmem_team_t team, RS_LINE)
RS_BARRIERS(, rs::Thread)
RS_BARRIERS(_wave, rs::Wave)
RS_BARRIERS(_wg, rs::Group)

// T is what the pointers point to, and E what nelems counts.
#define RS_TRANSFER(PUT, GET, SUFFIX, S, T, E, LATER)                                                                          \
  RS_API(void, PUT##SUFFIX, (rs::put<S>(c, dest, source, rs::bytes_of<E>(nelems), pe, LATER)),                            \
         T *dest, const T *source, size_t nelems, int pe, RS_LINE)                                                        \
  RS_API(void, GET##SUFFIX, (rs::get<S>(c, dest, source, rs::bytes_of<E>(nelems), pe, LATER)),                            \
         T *dest, const T *source, size_t nelems, int pe, RS_LINE)                                                        \
  RS_API(void, PUT##_signal##SUFFIX, (rs::put_signal<S>(c, dest, source, rs::bytes_of<E>(nelems), sig_addr, signal, sig_op, pe)), \
         T *dest, const T *source, size_t nelems, uint64_t *sig_addr, uint64_t signal, int sig_op, int pe, RS_LINE)
#define RS_TRANSFERS(PUT, GET, T, E)               \
  RS_TRANSFER(PUT, GET, , rs::Thread, T, E, false)       \
  RS_TRANSFER(PUT, GET, _wave, rs::Wave, T, E, false)    \
  RS_TRANSFER(PUT, GET, _wg, rs::Group, T, E, false)     \
  RS_TRANSFER(PUT, GET, _nbi, rs::Thread, T, E, true)    \
  RS_TRANSFER(PUT, GET, _nbi_wave, rs::Wave, T, E, true) \
  RS_TRANSFER(PUT, GET, _nbi_wg, rs::Group, T, E, true)
RS_TRANSFERS(putmem, getmem, void, char)

RS_INLINE uint64_t rocshmem_signal_fetch(const uint64_t *sig_addr) {
  return rs::polled(), rs::acquire(sig_addr);
}
RS_INLINE uint64_t rocshmem_signal_wait_until(uint64_t *sig_addr, int cmp, uint64_t value, RS_LINE) {
  return rs::wait_until(line, sig_addr, cmp, value);
}

#define RS_REDUCE(NAME, T, OP)                                                                             \
  RS_API(int, NAME##_reduce_wg, (rs::reduce<rs::Group, OP>(c, team, dest, source, nreduce)),               \
         rocshmem_team_t team, T *dest, const T *source, int nreduce, RS_LINE)

#define RS_NUMBER(NAME, T)                                                                                 \
  RS_TRANSFERS(NAME##_put, NAME##_get, T, T)                                                               \
  RS_API(void, NAME##_p, (rs::put_one(c, dest, value, pe)), T *dest, T value, int pe, RS_LINE)             \
  RS_API(T, NAME##_g, (rs::get_one(c, source, pe)), const T *source, int pe, RS_LINE)                      \
  RS_API(void, NAME##_broadcast_wg, (rs::broadcast<rs::Group>(c, team, dest, source, nelems, pe_root)),    \
         rocshmem_team_t team, T *dest, const T *source, int nelems, int pe_root, RS_LINE)                 \
  RS_REDUCE(NAME##_sum, T, rs::Sum)                                                                        \
  RS_REDUCE(NAME##_prod, T, rs::Prod)                                                                      \
  RS_REDUCE(NAME##_min, T, rs::Min)                                                                        \
  RS_REDUCE(NAME##_max, T, rs::Max)                                                                        \
  RS_INLINE void rocshmem_##NAME##_wait_until(T *ivars, int cmp, T val, RS_LINE) { rs::wait_until(line, ivars, cmp, val); } \
  RS_INLINE int rocshmem_##NAME##_test(T *ivars, int cmp, T val) { return rs::test(ivars, cmp, val); }

#define RS_WORD(NAME, T)                                                                                                \
  RS_NUMBER(NAME, T)                                                                                                    \
  RS_API(T, NAME##_atomic_fetch, (rs::atomic<rs::FETCH>(c, source, pe)), const T *source, int pe, RS_LINE)              \
  RS_API(T, NAME##_atomic_swap, (rs::atomic<rs::SWAP>(c, dest, pe, value)), T *dest, T value, int pe, RS_LINE)          \
  RS_API(void, NAME##_atomic_set, (rs::atomic<rs::SWAP>(c, dest, pe, value)), T *dest, T value, int pe, RS_LINE)

#define RS_UPDATE(NAME, T, VERB, OP)                                                                                    \
  RS_API(T, NAME##_atomic_fetch##VERB, (rs::atomic<OP>(c, dest, pe, value)), T *dest, T value, int pe, RS_LINE)         \
  RS_API(void, NAME##_atomic##VERB, (rs::atomic<OP>(c, dest, pe, value)), T *dest, T value, int pe, RS_LINE)

#define RS_INTEGER(NAME, T)                                                                                             \
  RS_WORD(NAME, T)                                                                                                      \
  RS_UPDATE(NAME, T, _add, rs::ADD)                                                                                     \
  RS_UPDATE(NAME, T, _and, rs::AND)                                                                                     \
  RS_UPDATE(NAME, T, _or, rs::OR)                                                                                       \
  RS_UPDATE(NAME, T, _xor, rs::XOR)                                                                                     \
  RS_API(T, NAME##_atomic_fetch_inc, (rs::atomic<rs::ADD>(c, dest, pe, (T)1)), T *dest, int pe, RS_LINE)                \
  RS_API(void, NAME##_atomic_inc, (rs::atomic<rs::ADD>(c, dest, pe, (T)1)), T *dest, int pe, RS_LINE)                   \
  RS_API(T, NAME##_atomic_compare_swap, (rs::atomic<rs::COMPARE_SWAP>(c, dest, pe, value, cond)),                       \
         T *dest, T cond, T value, int pe, RS_LINE)

// Each type costs compile time, so only those that the source names are defined.
#include <rocshmem/types.hpp>

#include <rocshmem/user_sync.hpp>

#endif
