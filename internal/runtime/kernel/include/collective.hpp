// Broadcast and reduce.
#ifndef ROCSHMEM_COLLECTIVE_HPP
#define ROCSHMEM_COLLECTIVE_HPP
#include <rocshmem/operators.hpp>

namespace rs {

template <class S, class T> RS_INLINE void broadcast(Call c, rocshmem_team_t team, T *dest, const T *source, int n, int root) {
  Signature call = signature<T>(CALL_BROADCAST, 0, (unsigned)n, root);
  barrier<S>(c, team, call);
  get<S>(within(c, team), dest, source, bytes_of<T>(n), root);
  barrier<S>(c, team, call);
}

// Each member works out one share of the result, which no other touches, so dest
// may be source.
template <class S, class Op, class T> RS_INLINE int reduce(Call c, rocshmem_team_t team, T *dest, const T *source, int n) {
  Signature call = signature<T>(CALL_REDUCE, Op::code, (unsigned)n);
  int me = barrier<S>(c, team, call);
  c = within(c, team);
  place(c, dest, bytes_of<T>(n), me), place(c, source, bytes_of<T>(n), me);
  for (int64_t i = (int64_t)n * me / team.size + S::index(); i < (int64_t)n * (me + 1) / team.size; i += S::count()) {
    T total = load<T>(c, word(c, source + i, 0));
    for (int pe = 1; pe < team.size; pe++) total = Op::of(total, load<T>(c, word(c, source + i, pe)));
    for (int pe = 0; pe < team.size; pe++) store(c, word(c, dest + i, pe), total);
  }
  barrier<S>(c, team, call);
  return 0;
}

} // namespace rs
#endif
