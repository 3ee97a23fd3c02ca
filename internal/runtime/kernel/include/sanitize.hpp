// What the calls tell the sanitizer. Without HIPX_SANITIZE, none of this is in the code.
//
// The sanitizer judges by rocSHMEM's contract, so it hears of what a call promises, and not of the
// barriers, fences and atomics that ours are made of.
#ifndef ROCSHMEM_SANITIZE_HPP
#define ROCSHMEM_SANITIZE_HPP
#include <rocshmem/sync.hpp>

#ifdef HIPX_SANITIZE
#define RS_SANITIZED(...) (__VA_ARGS__)

namespace rs::san {

// The lanes of a wavefront run in step, so only a block's call is made by threads that may lag.
template <class S> constexpr unsigned scope = 0;
template <> inline constexpr unsigned scope<Group> = HIPX_SAN_TOGETHER;

template <class S> unsigned flags(bool later) { return scope<S> | (later ? HIPX_SAN_LATER : 0); }

// Comes before the first S::sync of a user's call.
template <class S> __forceinline__ void gather(unsigned line, bool later = false) {
  if constexpr (!__is_same(S, Thread)) hipx_san_gather(line, scope<S> | (later ? HIPX_SAN_LATER : 0));
}

inline void order(Call c, bool completes) { hipx_san_order(c.ctx.id, HIPX_SAN_ALL_PES, completes); }

inline void order(Call c, bool completes, const int *pes, size_t count) {
  for (size_t i = 0; i < count; i++) hipx_san_order(c.ctx.id, c.ctx.start + pes[i] * c.ctx.stride, completes);
}

inline void fence_system() { hipx_san_leave(), __threadfence_system(), hipx_san_enter(); }

inline void arrive(rocshmem_team_t team, int how) {
  hipx_san_arrive(uint64_t(team.slot) << 36 | uint64_t(team.start) << 24 | team.stride << 12 | team.size, how);
}

template <class S> void reads(const void *source, uint64_t bytes) { hipx_san_operand(source, bytes, scope<S> | HIPX_SAN_READS); }
template <class S> void writes(const void *dest, uint64_t bytes) { hipx_san_operand(dest, bytes, scope<S>); }

// For a collective in which every member's result depends on every member.
template <class S> void exchange(rocshmem_team_t team, const void *dest, uint64_t dest_bytes, const void *source, uint64_t source_bytes) {
  arrive(team, HIPX_SAN_CONTRIBUTE), reads<S>(source, source_bytes), writes<S>(dest, dest_bytes);
}

template <class T> T waited(const T *word, unsigned condition, T wanted, T seen) {
  return hipx_san_value<T>(hipx_san_waited(word, sizeof(T), condition, hipx_san_bits(wanted), hipx_san_bits(seen)));
}

} // namespace rs::san
#else
#define RS_SANITIZED(...) ((void)0)
#endif

#endif
