// Reductions. Each member works out one share of the result, from the members'
// elements in rank order, so that sums of floats are the same on every run.
#ifndef ROCSHMEM_REDUCE_HPP
#define ROCSHMEM_REDUCE_HPP
#include <rocshmem/operators.hpp>

namespace rs {

RS_INLINE void check_apart(Call c, const void *a, uint64_t a_bytes, const void *b, uint64_t b_bytes) {
  if (a_bytes && b_bytes && ((uintptr_t)b - (uintptr_t)a < a_bytes || (uintptr_t)a - (uintptr_t)b < b_bytes)) refuse(BAD_OVERLAP, c.line);
}

// Combines two pieces, each of which is one element of T or 16 bytes of them.
template <class Op, class T, class Piece> RS_INLINE Piece combine_pieces(Piece a, Piece b) {
  struct Items {
    T item[sizeof(Piece) / sizeof(T)];
  } x = bits<Items>(a), y = bits<Items>(b);
#pragma unroll
  for (unsigned i = 0; i < sizeof(Piece) / sizeof(T); i++) x.item[i] = Op::of(x.item[i], y.item[i]);
  return bits<Piece>(x);
}

// Arrays is the operands or the results of a fold: how many, and where each begins.
template <class F> struct Arrays {
  int count;
  F at;
};
template <class F> RS_INLINE Arrays<F> arrays(int count, F at) { return Arrays<F>{count, at}; }

// Folds the pieces from first on, width at a time in each thread, for as long as
// there are so many. It returns where the thread stopped.
template <class Op, class T, class Piece, int width, class In, class Out>
RS_INLINE uint64_t fold_pieces(In in, Out out, uint64_t offset, uint64_t first, uint64_t step, uint64_t pieces) {
  for (; first + (width - 1) * step < pieces; first += width * step) {
    Piece total[width], next[width];
    const Piece *operand = (const Piece *)(in.at(0) + offset) + first;
#pragma unroll
    for (int i = 0; i < width; i++) total[i] = load_shared(operand + i * step);
    for (int k = 1; k < in.count; k++) {
      operand = (const Piece *)(in.at(k) + offset) + first;
#pragma unroll
      for (int i = 0; i < width; i++) next[i] = load_shared(operand + i * step);
#pragma unroll
      for (int i = 0; i < width; i++) total[i] = combine_pieces<Op, T>(total[i], next[i]);
    }
    for (int k = 0; k < out.count; k++) {
      Piece *result = (Piece *)(out.at(k) + offset) + first;
#pragma unroll
      for (int i = 0; i < width; i++) store_shared(result + i * step, total[i]);
    }
  }
  return first;
}

// Sets n elements of each result to those of the operands, combined in order. A
// result may be an operand. If all lie alike within 16 bytes, it says so by alike.
template <class S, class Op, class T, class In, class Out> RS_INLINE void fold(In in, Out out, uint64_t n, bool alike) {
#ifdef __HIP_PLATFORM_CPU__
  if (S::index()) return; // the threads of a block share one core
  uint64_t me = 0, step = 1;
#else
  uint64_t me = S::index(), step = S::count();
#endif
  typedef typename Unsigned<sizeof(T)>::type One;
  constexpr int per_piece = 16 / sizeof(T), width = sizeof(T) < 4 ? 2 : 4; // enough loads in flight, in the registers that a full block has
  uint64_t head = -(uintptr_t)in.at(0) % 16 / sizeof(T), pieces = alike && n > head ? (n - head) / per_piece : 0;
  if (!pieces) head = 0;
  uint64_t next = fold_pieces<Op, T, Wide, width>(in, out, head * sizeof(T), me, step, pieces);
  fold_pieces<Op, T, Wide, 1>(in, out, head * sizeof(T), next, step, pieces);
  fold_pieces<Op, T, One, 1>(in, out, 0, me, step, head);
  uint64_t done = head + pieces * per_piece;
  next = fold_pieces<Op, T, One, width>(in, out, done * sizeof(T), me, step, n - done);
  fold_pieces<Op, T, One, 1>(in, out, done * sizeof(T), next, step, n - done);
}

// Share is one member's work: n elements at an offset of every member's heap, whose
// result goes to an offset of some members'.
struct Share {
  uint64_t source, dest, n;
  int first_receiver, receivers;
};

template <class S, class Op, class T> RS_INLINE void reduce_mapped(rocshmem_team_t team, Share s) {
  fold<S, Op, T>(arrays(team.size, [=](int k) { return heap_of(team.start + k * team.stride) + s.source; }),
                 arrays(s.receivers, [=](int k) { return heap_of(team.start + (s.first_receiver + k) * team.stride) + s.dest; }), s.n,
                 (s.source - s.dest) % 16 == 0);
}

// Moves bytes between the team's scratch memory and a member, by the next quiet.
template <class S> RS_INLINE void move_scratch(unsigned kind, Call c, Place there, uint64_t here, uint64_t bytes) {
  char *local = state().heap + here;
  if (!there.far()) copy<S>(kind == PUT_COMMAND ? there.address() : local, kind == PUT_COMMAND ? local : there.address(), bytes);
  else if (S::index() == 0) submit(Command{0, kind, 1, c.ctx.id, there.pe, there.offset, here, bytes, 0, 0}, c.line, false);
}

template <class S> RS_INLINE void await_scratch(Call c) {
  if (S::index() == 0) quiet(c);
  S::sync();
}

// Over a network, the scratch memory is cut into a block for the total, and one for
// each of as many members as are fetched at once.
template <class S, class Op, class T> RS_INLINE void reduce_far(Call c, rocshmem_team_t team, Share s) {
  int group = team.size < 15 ? team.size : 15;
  uint64_t total = scratch_of(team), block = state().scratch_bytes / (group + 1) & ~uint64_t(15);
  auto blocks = [=](int skip) { return [=](int k) { return state().heap + total + (k + skip) * block; }; };
  for (uint64_t done = 0; done < s.n * sizeof(T); done += block) {
    uint64_t bytes = s.n * sizeof(T) - done < block ? s.n * sizeof(T) - done : block;
    for (int first = 0; first < team.size; first += group) {
      int count = team.size - first < group ? team.size - first : group;
      for (int k = 0; k < count; k++) move_scratch<S>(GET_COMMAND, c, Place{pe_at(team, first + k), s.source + done}, total + (1 + k) * block, bytes);
      await_scratch<S>(c); // which also completes the puts of the last total
      fold<S, Op, T>(arrays(count + (first > 0), blocks(first == 0)), arrays(1, blocks(0)), bytes / sizeof(T), true);
      S::sync();
    }
    for (int k = 0; k < s.receivers; k++) move_scratch<S>(PUT_COMMAND, c, Place{pe_at(team, s.first_receiver + k), s.dest + done}, total, bytes);
  }
}

template <class S, class Op, class T> RS_INLINE void reduce_share(Call c, rocshmem_team_t team, Share s) {
  if (RS_NETWORK) {
    bool far = false;
    for (int k = 0; k < team.size && !far; k++) far = !heap_of(pe_at(team, k));
    if (far) return reduce_far<S, Op, T>(c, team, s);
  }
  reduce_mapped<S, Op, T>(team, s);
}

// Returns the offset of n elements in the heap.
template <class T> RS_INLINE uint64_t elements(Call c, const T *symmetric, int64_t n) {
  uint64_t offset = place(world(c.line), symmetric, bytes_of<T>(n), 0).offset;
  if (n && offset % sizeof(T)) refuse(BAD_ALIGNMENT, c.line, offset, sizeof(T));
  return offset;
}

// No member touches another's share, so dest may be source. Shares are whole cache
// lines, so a short array is the work of few members.
template <class S, class Op, class T> RS_INLINE int reduce(Call c, rocshmem_team_t team, T *dest, const T *source, int n) {
  Signature call = signature<T>(CALL_REDUCE, Op::code, (unsigned)n);
  int me = barrier<S>(c, team, call);
  uint64_t from = elements(c, source, n), to = elements(c, dest, n);
  if (from != to) check_apart(c, dest, n * sizeof(T), source, n * sizeof(T));
  constexpr unsigned line = 128 / sizeof(T);
  uint64_t share = ((unsigned)n / team.size / line + 1) * line, first = me * share;
  if (first < n) reduce_share<S, Op, T>(c, team, Share{from + first * sizeof(T), to + first * sizeof(T), n - first < share ? n - first : share, 0, team.size});
  barrier<S>(c, team, call);
  return 0;
}

// Source has n elements for each member, and dest gets the caller's.
template <class S, class Op, class T> RS_INLINE int reduce_scatter(Call c, rocshmem_team_t team, T *dest, const T *source, int n) {
  Signature call = signature<T>(CALL_REDUCE_SCATTER, Op::code, (unsigned)n);
  int me = barrier<S>(c, team, call);
  uint64_t from = elements(c, source, (int64_t)n * team.size), to = elements(c, dest, n), bytes = n * sizeof(T);
  check_apart(c, dest, bytes, source, bytes * team.size);
  reduce_share<S, Op, T>(c, team, Share{from + me * bytes, to, (uint64_t)n, me, 1});
  barrier<S>(c, team, call);
  return 0;
}

} // namespace rs
#endif
