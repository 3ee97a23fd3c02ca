// Puts, gets, atomics and waits.
#ifndef ROCSHMEM_ACCESS_HPP
#define ROCSHMEM_ACCESS_HPP
#include <rocshmem/update.hpp>
#include <rocshmem/log.hpp>
#include <rocshmem/queue.hpp>

namespace rocshmem {
enum rocshmem_cmps { ROCSHMEM_CMP_EQ, ROCSHMEM_CMP_NE, ROCSHMEM_CMP_GT, ROCSHMEM_CMP_GE, ROCSHMEM_CMP_LT, ROCSHMEM_CMP_LE };
enum ROCSHMEM_SIGNAL_OPS { ROCSHMEM_SIGNAL_SET, ROCSHMEM_SIGNAL_ADD };
} // namespace rocshmem

namespace rs {

RS_INLINE char *heap_of(int pe) { return pe < FIRST_HEAPS ? state().first_heaps[pe] : state().heaps[pe]; }

// Place is a checked range of some PE's heap.
struct Place {
  int pe;
  uint64_t offset;
  RS_INLINE bool far() const { return RS_NETWORK && !heap_of(pe); }
  RS_INLINE char *address() const { return heap_of(pe) + offset; }
};

RS_INLINE void check_context(Call c) {
  if (c.ctx.id < 0) refuse(BAD_CONTEXT, c.line, state().max_contexts);
}

RS_INLINE Place place(Call c, const void *symmetric, uint64_t bytes, int pe) {
  check_context(c);
  unsigned size = c.ctx.size ? c.ctx.size : state().size;
  if ((unsigned)pe >= size) refuse(BAD_PE, c.line, pe, size);
  uint64_t offset = (uintptr_t)symmetric - (uintptr_t)state().heap, limit = state().heap_size;
  if (bytes && (bytes > limit || offset > limit - bytes)) refuse(BAD_RANGE, c.line, offset, bytes, limit);
  return Place{c.ctx.start + pe * c.ctx.stride, offset};
}

RS_INLINE void check_pes(Call c, const int *pes, size_t count) {
  for (size_t i = 0; i < count; i++) place(c, nullptr, 0, pes[i]);
}

// Returns where a PE's copy of a symmetric address can be loaded and stored, or null.
RS_INLINE void *pointer(Call c, const void *symmetric, int pe) {
  Place at = place(c, symmetric, 1, pe);
  return heap_of(at.pe) ? at.address() : nullptr;
}

template <class T> RS_INLINE Place word(Call c, const T *symmetric, int pe) {
  Place at = place(c, symmetric, sizeof(T), pe);
  if (at.offset % sizeof(T)) refuse(BAD_ALIGNMENT, c.line, at.offset, sizeof(T));
  return at;
}

// Saturates, so that a count that is too large cannot wrap into range.
template <class T> RS_INLINE uint64_t bytes_of(uint64_t n) { return n >> 59 ? ~uint64_t(0) : n * sizeof(T); }

template <class S> RS_INLINE void put(Call c, void *dest, const void *source, uint64_t bytes, int pe, bool later = false) {
  Place to = place(c, dest, bytes, pe);
  record<LOG_PUT, S>(c.line, to.pe, to.offset, bytes);
  S::sync();
  if (to.far()) transfer<S>(PUT_COMMAND, c, to.pe, to.offset, (char *)source, bytes, later);
  else copy<S, SHARED_DEST>(to.address(), (const char *)source, bytes);
  S::sync();
}

template <class S> RS_INLINE void get(Call c, void *dest, const void *source, uint64_t bytes, int pe, bool later = false) {
  Place from = place(c, source, bytes, pe);
  record<LOG_GET, S>(c.line, from.pe, from.offset, bytes);
  S::sync();
  if (from.far()) transfer<S>(GET_COMMAND, c, from.pe, from.offset, (char *)dest, bytes, later);
  else copy<S, SHARED_SOURCE>((char *)dest, from.address(), bytes);
  S::sync();
}

template <class T> RS_INLINE void store(Call c, Place to, T value) {
  if (!to.far()) return poke((T *)to.address(), value);
  uint64_t operand = 0;
  memcpy(&operand, &value, sizeof value);
  submit(Command{0, PUT_WORDS_COMMAND, 0, c.ctx.id, to.pe, to.offset, 0, sizeof value, operand, 0}, c.line, false);
}

template <class T> RS_INLINE T load(Call c, Place from) {
  if (!from.far()) return peek((const T *)from.address());
  T value;
  staged(Command{0, GET_COMMAND, 0, c.ctx.id, from.pe, from.offset, 0, sizeof value, 0, 0}, c.line, (char *)&value);
  return value;
}

template <class T> RS_INLINE void put_one(Call c, T *dest, T value, int pe) {
  Place to = word(c, dest, pe);
  record<LOG_PUT>(c.line, to.pe, to.offset, sizeof(T));
  store(c, to, value);
}

template <class T> RS_INLINE T get_one(Call c, const T *source, int pe) {
  Place from = word(c, source, pe);
  record<LOG_GET>(c.line, from.pe, from.offset, sizeof(T));
  hipx_polled();
  return load<T>(c, from);
}

RS_INLINE void quiet(Call c) {
  check_context(c);
  fence();
  if (RS_NETWORK) submit(Command{0, QUIET_COMMAND, 0, c.ctx.id, -1, 0, 0, 0, 0, 0}, c.line, true);
}

// Makes this thread's earlier operations reach a PE before its later ones, without
// waiting for the network.
RS_INLINE void order(Call c) {
  check_context(c);
  fence();
  if (RS_NETWORK) submit(Command{0, FENCE_COMMAND, 0, c.ctx.id, -1, 0, 0, 0, 0, 0}, c.line, false);
}

template <Op op, unsigned kind = LOG_ATOMIC, class T> RS_INLINE T atomic(Call c, const T *symmetric, int pe, T value = T(), T expected = T()) {
  typedef typename Unsigned<sizeof(T)>::type U;
  Place at = word(c, symmetric, pe);
  U v = bits<U>(value);
  record<kind>(c.line, at.pe, at.offset, v);
  if (op == FETCH) hipx_polled();
  if (RS_NETWORK) { // even for a mapped PE: a NIC's atomics are not atomic with a processor's
    staged(Command{0, ATOMIC_COMMAND, op, c.ctx.id, at.pe, at.offset, 0, sizeof v, v, bits<U>(expected)}, c.line, (char *)&v);
    return bits<T>(v);
  }
  return bits<T>(update(op, (U *)at.address(), v, bits<U>(expected)));
}

template <class S>
RS_INLINE void put_signal(Call c, void *dest, const void *source, uint64_t bytes, uint64_t *signal, uint64_t value, int op, int pe) {
  word(c, signal, pe);
  if (op != ROCSHMEM_SIGNAL_SET && op != ROCSHMEM_SIGNAL_ADD) refuse(BAD_OPERATOR, c.line, op);
  put<S>(c, dest, source, bytes, pe, true);
  if (S::index() == 0) {
    order(c);
    if (op == ROCSHMEM_SIGNAL_ADD) atomic<ADD, LOG_SIGNAL>(c, signal, pe, value);
    else atomic<SWAP, LOG_SIGNAL>(c, signal, pe, value);
  }
  if (RS_NETWORK) S::sync(); // only now is the source free
}

template <class T> RS_INLINE bool holds(T a, int cmp, T b) {
  return cmp == ROCSHMEM_CMP_EQ   ? a == b
         : cmp == ROCSHMEM_CMP_NE ? a != b
         : cmp == ROCSHMEM_CMP_GT ? a > b
         : cmp == ROCSHMEM_CMP_GE ? a >= b
         : cmp == ROCSHMEM_CMP_LT ? a < b
                                  : a <= b;
}

// How a report says to print a value: 0 unsigned, 1 signed, 2 a double.
template <class T> RS_INLINE unsigned notation() { return T(0.5) != T(0) ? 2 : T(-1) < T(0); }
template <class T> RS_INLINE uint64_t widened(T v) { return notation<T>() == 2 ? bits<uint64_t>((double)v) : (uint64_t)v; }

template <class T> RS_INLINE T wait_until(unsigned line, const T *p, int cmp, T value) {
  T seen;
  if ((unsigned)cmp > ROCSHMEM_CMP_LE) refuse(BAD_OPERATOR, line, cmp);
  uint64_t offset = (uintptr_t)p - (uintptr_t)state().heap, code = cmp | notation<T>() << 3;
  record<LOG_WAIT>(line, offset, code, widened(value));
  for (Spin spin; !holds(seen = acquire(p), cmp, value);) {
    if (spin.pause()) continue;
    report(UNMET_WAIT, line, spin.expired, offset, widened(seen), widened(value), code);
    stop();
  }
  record<LOG_WAIT_END>(line, offset, code, widened(value));
  return seen;
}

// A user's own loop has no deadline, but it should end with the job.
RS_INLINE void polled() {
  if (failed() || state().status[0]) stop();
  hipx_yield();
}

template <class T> RS_INLINE int test(const T *p, int cmp, T value) {
  bool met = holds(acquire(p), cmp, value);
  if (!met) polled();
  return met;
}

} // namespace rs
#endif
