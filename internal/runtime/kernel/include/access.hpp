// Puts, gets, atomics and waits.
#ifndef ROCSHMEM_ACCESS_HPP
#define ROCSHMEM_ACCESS_HPP
#include <rocshmem/update.hpp>
#include <rocshmem/log.hpp>
#include <rocshmem/queue.hpp>
#include <rocshmem/sanitize.hpp>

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

// Whose transfer it is. The sanitizer makes the user's itself, and does not hear of a collective's.
enum Maker { BY_USER, BY_COLLECTIVE };

template <class S, Maker maker = BY_USER> RS_INLINE void put(Call c, void *dest, const void *source, uint64_t bytes, int pe, bool later = false) {
  Place to = place(c, dest, bytes, pe);
  record<LOG_PUT, S>(c.line, to.pe, to.offset, bytes);
  if (maker == BY_USER) RS_SANITIZED(san::gather<S>(c.line, later));
  S::sync();
#ifdef HIPX_SANITIZE
  if (maker == BY_USER && S::index() == 0) hipx_san_put(c.ctx.id, to.pe, to.address(), source, bytes, san::flags<S>(later));
  if (maker == BY_USER) return S::sync();
#endif
  if (to.far()) transfer<S>(PUT_COMMAND, c, to.pe, to.offset, (char *)source, bytes, later);
  else copy<S, SHARED_DEST>(to.address(), (const char *)source, bytes);
  S::sync();
}

template <class S, Maker maker = BY_USER> RS_INLINE void get(Call c, void *dest, const void *source, uint64_t bytes, int pe, bool later = false) {
  Place from = place(c, source, bytes, pe);
  record<LOG_GET, S>(c.line, from.pe, from.offset, bytes);
  if (maker == BY_USER) RS_SANITIZED(san::gather<S>(c.line, later));
  S::sync();
#ifdef HIPX_SANITIZE
  if (maker == BY_USER && S::index() == 0) hipx_san_get(c.ctx.id, from.pe, dest, from.address(), bytes, san::flags<S>(later));
  if (maker == BY_USER) return S::sync();
#endif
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
#ifdef HIPX_SANITIZE
  return hipx_san_put(c.ctx.id, to.pe, to.address(), &value, sizeof value, 0);
#endif
  store(c, to, value);
}

template <class T> RS_INLINE T get_one(Call c, const T *source, int pe) {
  Place from = word(c, source, pe);
  record<LOG_GET>(c.line, from.pe, from.offset, sizeof(T));
  hipx_polled();
#ifdef HIPX_SANITIZE
  T value;
  return hipx_san_get(c.ctx.id, from.pe, &value, from.address(), sizeof value, 0), value;
#endif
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

// Posted says that the caller does not get the old value, and so rocSHMEM need not wait for it.
template <Op op, unsigned kind = LOG_ATOMIC, bool posted = false, class T>
RS_INLINE T atomic(Call c, const T *symmetric, int pe, T value = T(), T expected = T()) {
  typedef typename Unsigned<sizeof(T)>::type U;
  Place at = word(c, symmetric, pe);
  U v = bits<U>(value);
  record<kind>(c.line, at.pe, at.offset, v);
  if (op == FETCH) hipx_polled();
#ifdef HIPX_SANITIZE
  auto next = [=, e = bits<U>(expected)](U old) -> U {
    return op == ADD ? old + v : op == AND ? old & v : op == OR ? old | v : op == XOR ? old ^ v
           : op == SWAP || (op == COMPARE_SWAP && old == e) ? v : old;
  };
  unsigned flags = hipx_san_type<T> | (op == FETCH ? HIPX_SAN_READS : 0) | (posted ? HIPX_SAN_LATER : 0);
  U old = hipx_san_remote_atomic(c.ctx.id, at.pe, at.address(), sizeof v, hipx_san_change_by<U>(next), flags);
  if (op != FETCH && next(old) == old) hipx_polled();
  return hipx_san_value<T>(old);
#endif
  // A mapped PE's is awaited, since a fence could not keep a later store behind it.
  if (posted && at.far()) {
    submit(Command{0, POST_ATOMIC_COMMAND, op, c.ctx.id, at.pe, at.offset, 0, sizeof v, v, 0}, c.line, false);
    return T();
  }
  if (RS_NETWORK) { // even for a mapped PE: a NIC's atomics are not atomic with a processor's
    staged(Command{0, ATOMIC_COMMAND, op, c.ctx.id, at.pe, at.offset, 0, sizeof v, v, bits<U>(expected)}, c.line, (char *)&v);
    return bits<T>(v);
  }
  return bits<T>(update(op, (U *)at.address(), v, bits<U>(expected)));
}

template <Op op, unsigned kind = LOG_ATOMIC, class T> RS_INLINE void post(Call c, const T *symmetric, int pe, T value) {
  atomic<op, kind, true>(c, symmetric, pe, value);
}

template <class S, bool later>
RS_INLINE void put_signal(Call c, void *dest, const void *source, uint64_t bytes, uint64_t *signal, uint64_t value, int op, int pe) {
  Place flag = word(c, signal, pe);
  if (op != ROCSHMEM_SIGNAL_SET && op != ROCSHMEM_SIGNAL_ADD) refuse(BAD_OPERATOR, c.line, op);
#ifdef HIPX_SANITIZE
  Place to = place(c, dest, bytes, pe);
  record<LOG_PUT, S>(c.line, to.pe, to.offset, bytes);
  san::gather<S>(c.line);
  S::sync();
  record<LOG_SIGNAL, S>(c.line, flag.pe, flag.offset, value);
  unsigned flags = san::flags<S>(later) | (op == ROCSHMEM_SIGNAL_ADD ? HIPX_SAN_ADDS : 0);
  if (S::index() == 0) hipx_san_put_signal(c.ctx.id, to.pe, to.address(), source, bytes, flags, flag.address(), value);
  return S::sync();
#endif
  put<S>(c, dest, source, bytes, pe, true);
  if (S::index() == 0) {
    order(c);
    if (op == ROCSHMEM_SIGNAL_ADD) atomic<ADD, LOG_SIGNAL, later>(c, signal, pe, value);
    else atomic<SWAP, LOG_SIGNAL, later>(c, signal, pe, value);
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

// The first looks of a wait, in a loop of their own: one that can serve the host is a tenth slower to answer.
template <class T> RS_INLINE bool holds_soon(const T *p, int cmp, T value, T &seen) {
#ifndef __HIP_PLATFORM_CPU__
  for (int i = 0; i < 256; i++) {
    if (holds(seen = acquire(p), cmp, value)) return true;
  }
#endif
  return false;
}

template <class T> RS_INLINE T wait_until(unsigned line, const T *p, int cmp, T value) {
  T seen;
  if ((unsigned)cmp > ROCSHMEM_CMP_LE) refuse(BAD_OPERATOR, line, cmp);
  uint64_t offset = (uintptr_t)p - (uintptr_t)state().heap, code = cmp | notation<T>() << 3;
  record<LOG_WAIT>(line, offset, code, widened(value));
  RS_SANITIZED(hipx_san_will_wait(p, sizeof(T)));
  if (!holds_soon(p, cmp, value, seen)) {
    for (Spin spin; !holds(seen = acquire(p), cmp, value);) {
      RS_SANITIZED(hipx_san_blocked(p, sizeof(T), hipx_san_bits(seen)));
      if (spin.pause()) continue;
      report(UNMET_WAIT, line, spin.expired, offset, widened(seen), widened(value), code);
      stop();
    }
  }
  RS_SANITIZED(seen = san::waited(p, code, value, seen));
  record<LOG_WAIT_END>(line, offset, code, widened(value));
  return seen;
}

// A user's own loop has no deadline, but it should end with the job.
RS_INLINE void polled() {
  if (failed() || state().status[0]) stop();
  if (!RS_NETWORK && state().desk.errand) serve_host();
  hipx_yield();
}

template <class T> RS_INLINE int test(const T *p, int cmp, T value) {
  RS_SANITIZED(hipx_san_will_wait(p, sizeof(T)));
  T seen = acquire(p);
  bool met = holds(seen, cmp, value);
  if (met) RS_SANITIZED(san::waited(p, ((unsigned)cmp > ROCSHMEM_CMP_LE ? ROCSHMEM_CMP_LE : cmp) | notation<T>() << 3, value, seen));
  else polled();
  return met;
}

} // namespace rs
#endif
