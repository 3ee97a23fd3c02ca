// The collectives that move data. Each is written once, for any scope S and any
// backend. It starts with a barrier, which checks that all members are in the same
// call, and ends with another, which completes its puts.
#ifndef ROCSHMEM_COLLECTIVE_HPP
#define ROCSHMEM_COLLECTIVE_HPP
#include <rocshmem/reduce.hpp>

namespace rs {

template <class S, class T> RS_INLINE void broadcast(Call c, rocshmem_team_t team, T *dest, const T *source, int n, int root) {
  Signature call = signature<T>(CALL_BROADCAST, 0, (unsigned)n, root);
  barrier<S>(c, team, call, [&](int me) {
    RS_SANITIZED(san::arrive(team, me == root ? HIPX_SAN_CONTRIBUTE : HIPX_SAN_RECEIVE));
    RS_SANITIZED(san::reads<S>(source, me == root ? bytes_of<T>(n) : 0), san::writes<S>(dest, bytes_of<T>(n)));
  });
  get<S, BY_COLLECTIVE>(within(c, team), dest, source, bytes_of<T>(n), root);
  conclude<S>(c, team, call);
}

// Calls send with each member's rank, starting after the caller's own so that not
// all members send to the same one at once.
template <class F> RS_INLINE void to_each(rocshmem_team_t team, int me, F send) {
  for (int i = 1; i <= team.size; i++) send(me + i < team.size ? me + i : me + i - team.size);
}

// Block j of source, of n elements, goes to member j, where it is block me of dest.
template <class S, class T> RS_INLINE void alltoall(Call c, rocshmem_team_t team, T *dest, const T *source, int n) {
  Signature call = signature<T>(CALL_ALLTOALL, 0, (unsigned)n);
  uint64_t all = bytes_of<T>((int64_t)n * team.size);
  int me = barrier<S>(c, team, call, [&](int) { RS_SANITIZED(san::exchange<S>(team, dest, all, source, all)); });
  place(within(c, team), dest, all, me);
  check_apart(c, dest, all, source, all);
  to_each(team, me, [&](int to) { put<S, BY_COLLECTIVE>(within(c, team), dest + (int64_t)me * n, source + (int64_t)to * n, bytes_of<T>(n), to, true); });
  conclude<S>(c, team, call);
}

// Source, of n elements, goes to every member, where it is block me of dest.
template <class S, class T> RS_INLINE void fcollect(Call c, rocshmem_team_t team, T *dest, const T *source, int n) {
  Signature call = signature<T>(CALL_FCOLLECT, 0, (unsigned)n);
  uint64_t all = bytes_of<T>((int64_t)n * team.size);
  int me = barrier<S>(c, team, call, [&](int) { RS_SANITIZED(san::exchange<S>(team, dest, all, source, bytes_of<T>(n))); });
  place(within(c, team), dest, all, me);
  T *mine = dest + (int64_t)me * n;
  if (source != mine) check_apart(c, dest, all, source, bytes_of<T>(n));
  to_each(team, me, [&](int to) { put<S, BY_COLLECTIVE>(within(c, team), mine, source, bytes_of<T>(n), to, true); });
  conclude<S>(c, team, call);
}

// Each member first tells each other where its part belongs, and how long it should be.
template <class S, class T>
RS_INLINE void alltoallv(Call c, rocshmem_team_t team, T *dest, const size_t *dest_counts, const size_t *dest_offsets, const T *source,
                         const size_t *source_counts, const size_t *source_offsets) {
  Signature call = signature<T>(CALL_ALLTOALLV, 0, 0);
  int me = rank_in(c, team);
  S::sync(); // other threads may have written the arrays
  for (int from = S::index(); from < team.size; from += S::count()) {
    store_two(c, Place{pe_at(team, from), scratch_of(team) + 16 * me}, dest_offsets[from], dest_counts[from]);
  }
  barrier<S>(c, team, call, [&](int) {
    RS_SANITIZED(san::arrive(team, HIPX_SAN_CONTRIBUTE));
    for (int i = 0; i < team.size; i++) {
      RS_SANITIZED(san::reads<S>(source + source_offsets[i], bytes_of<T>(source_counts[i])));
      RS_SANITIZED(san::writes<S>(dest + dest_offsets[i], bytes_of<T>(dest_counts[i])));
    }
  });
  const uint64_t *wanted = (const uint64_t *)(state().heap + scratch_of(team));
  to_each(team, me, [&](int to) {
    uint64_t offset = peek(wanted + 2 * to), count = peek(wanted + 2 * to + 1);
    if (count != source_counts[to]) refuse(BAD_COUNT, c.line, source_counts[to], count, pe_at(team, to));
    put<S, BY_COLLECTIVE>(within(c, team), dest + offset, source + source_offsets[to], bytes_of<T>(count), to, true);
  });
  conclude<S>(c, team, call);
}

} // namespace rs
#endif
