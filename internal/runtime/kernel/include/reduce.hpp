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

// Arrays are the operands or the results of a fold. They lie in the heaps of PEs a
// stride apart, or in one heap with a spacing.
struct Arrays {
  int count, pe, stride;
  unsigned spacing;
  uint64_t offset;
  RS_INLINE char *at(int k) const { return heap_of(pe + k * stride) + offset + k * spacing; }
};

// Folds the pieces from one offset up to another. Each thread takes width at a time,
// which keeps enough loads in flight.
template <class Op, class T, class Piece, int width> RS_INLINE void fold_pieces(Arrays in, Arrays out, uint64_t at, uint64_t end, unsigned me, unsigned threads) {
  unsigned step = threads * sizeof(Piece);
#pragma unroll 1
  for (at += me * sizeof(Piece); at < end; at += width * step) {
    Piece total[width] = {}, next[width] = {};
#pragma unroll 1
    for (int k = 0; k < in.count; k++) {
      const char *operand = in.at(k) + at;
#pragma unroll
      for (int i = 0; i < width; i++) {
        if (at + i * step < end) next[i] = load_shared((const Piece *)(operand + i * step));
      }
#pragma unroll
      for (int i = 0; i < width; i++) total[i] = k ? combine_pieces<Op, T>(total[i], next[i]) : next[i];
    }
#pragma unroll 1
    for (int k = 0; k < out.count; k++) {
      char *result = out.at(k) + at;
#pragma unroll
      for (int i = 0; i < width; i++) {
        if (at + i * step < end) store_shared((Piece *)(result + i * step), total[i]);
      }
    }
  }
}

// Sets so many bytes of each result to the elements of the operands, combined in
// order. A result may be an operand.
template <class S, class Op, class T> RS_INLINE void fold(Arrays in, Arrays out, uint64_t bytes) {
#ifdef __HIP_PLATFORM_CPU__
  if (S::index()) return; // the threads of a block share one core
  unsigned me = 0, threads = 1;
#else
  unsigned me = S::index(), threads = S::count();
#endif
  constexpr int width = sizeof(T) < 4 ? 2 : 3; // more would not fit in the registers of a full block
  uint64_t head = -in.offset % 16, wide = (in.offset - out.offset) % 16 == 0 && bytes > head ? (bytes - head) & ~uint64_t(15) : 0;
  fold_pieces<Op, T, Wide, width>(in, out, head, head + wide, me, threads);
#pragma unroll 1
  for (int tail = !wide; tail < 2; tail++) {
    fold_pieces<Op, T, typename Unsigned<sizeof(T)>::type, 2>(in, out, tail && wide ? head + wide : 0, tail ? bytes : head, me, threads);
  }
}

// Share is one member's work: n elements at an offset of every member's heap, whose
// result goes to an offset of some members'.
struct Share {
  uint64_t source, dest, n;
  int first_receiver, receivers;
};

template <class S, class Op, class T> RS_INLINE void reduce_mapped(rocshmem_team_t team, Share s) {
  fold<S, Op, T>(Arrays{team.size, team.start, team.stride, 0, s.source}, Arrays{s.receivers, pe_at(team, s.first_receiver), team.stride, 0, s.dest}, s.n * sizeof(T));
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
  uint64_t total = scratch_of(team);
  unsigned block = (unsigned)state().scratch_bytes / (group + 1) & ~15u;
  for (uint64_t done = 0; done < s.n * sizeof(T); done += block) {
    uint64_t bytes = s.n * sizeof(T) - done < block ? s.n * sizeof(T) - done : block;
    for (int first = 0; first < team.size; first += group) {
      int count = team.size - first < group ? team.size - first : group;
      for (int k = 0; k < count; k++) move_scratch<S>(GET_COMMAND, c, Place{pe_at(team, first + k), s.source + done}, total + (1 + k) * block, bytes);
      await_scratch<S>(c); // which also completes the puts of the last total
      fold<S, Op, T>(Arrays{count + (first > 0), state().pe, 0, block, total + (first ? 0 : block)}, Arrays{1, state().pe, 0, 0, total}, bytes);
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
  int me = barrier<S>(c, team, call, [&](int) { RS_SANITIZED(san::exchange<S>(team, dest, bytes_of<T>(n), source, bytes_of<T>(n))); });
  uint64_t from = elements(c, source, n), to = elements(c, dest, n);
  if (from != to) check_apart(c, dest, n * sizeof(T), source, n * sizeof(T));
  constexpr unsigned line = 128 / sizeof(T);
  uint64_t share = ((unsigned)n / team.size / line + 1) * line, first = me * share;
  if (first < n) reduce_share<S, Op, T>(c, team, Share{from + first * sizeof(T), to + first * sizeof(T), n - first < share ? n - first : share, 0, team.size});
  conclude<S>(c, team, call);
  return 0;
}

// Source has n elements for each member, and dest gets the caller's.
template <class S, class Op, class T> RS_INLINE int reduce_scatter(Call c, rocshmem_team_t team, T *dest, const T *source, int n) {
  Signature call = signature<T>(CALL_REDUCE_SCATTER, Op::code, (unsigned)n);
  int me = barrier<S>(c, team, call, [&](int) {
    RS_SANITIZED(san::exchange<S>(team, dest, bytes_of<T>(n), source, bytes_of<T>((int64_t)n * team.size)));
  });
  uint64_t from = elements(c, source, (int64_t)n * team.size), to = elements(c, dest, n), bytes = n * sizeof(T);
  check_apart(c, dest, bytes, source, bytes * team.size);
  reduce_share<S, Op, T>(c, team, Share{from + me * bytes, to, (uint64_t)n, me, 1});
  conclude<S>(c, team, call);
  return 0;
}

} // namespace rs
#endif
