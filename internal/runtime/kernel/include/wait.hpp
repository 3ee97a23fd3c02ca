// Waits on many words, and reads of a signal by many threads.
#ifndef ROCSHMEM_WAIT_HPP
#define ROCSHMEM_WAIT_HPP
#include <rocshmem/access.hpp>

namespace rs {

// Words is what a wait on many words is about. It leaves out those whose status is
// not 0. Each is compared with its own value if there are values, and else with value.
template <class T> struct Words {
  const T *words;
  size_t count;
  const int *status;
  int cmp;
  T value;
  const T *values;

  RS_INLINE bool counts(size_t i) const { return !status || !status[i]; }
  RS_INLINE T wanted(size_t i) const { return values ? values[i] : value; }
};

template <class T> RS_INLINE void wait_for_all(unsigned line, Words<T> w) {
  for (size_t i = 0; i < w.count; i++) {
    if (w.counts(i)) wait_until(line, w.words + i, w.cmp, w.wanted(i));
  }
}

// Waits until a word meets the condition, and lists up to most of those that do. It
// returns how many, which is 0 only if all are left out. The log and a time-out name
// the first word that counts.
template <class T> RS_INLINE size_t wait_for_some(unsigned line, Words<T> w, size_t *indices, size_t most) {
  if ((unsigned)w.cmp > ROCSHMEM_CMP_LE) refuse(BAD_OPERATOR, line, w.cmp);
  size_t first = 0, found = 0;
  while (first < w.count && !w.counts(first)) first++;
  if (first == w.count) return 0;
  uint64_t offset = (uintptr_t)(w.words + first) - (uintptr_t)state().heap, code = w.cmp | notation<T>() << 3;
  record<LOG_WAIT>(line, offset, code, widened(w.wanted(first)));
  RS_SANITIZED(hipx_san_will_wait(w.words + first, (w.count - first) * sizeof(T)));
  for (Spin spin;;) {
    for (size_t i = first; i < w.count && found < most; i++) {
      T seen;
      if (!w.counts(i) || !holds(seen = acquire(w.words + i), w.cmp, w.wanted(i))) continue;
      RS_SANITIZED(san::waited(w.words + i, code, w.wanted(i), seen));
      indices[found++] = i;
    }
    if (found) break;
    if (spin.pause()) continue;
    report(UNMET_WAIT, line, spin.expired, offset, widened(peek(w.words + first)), widened(w.wanted(first)), code);
    stop();
  }
  record<LOG_WAIT_END>(line, offset, code, widened(w.wanted(first)));
  return found;
}

template <class T> RS_INLINE size_t wait_for_any(unsigned line, Words<T> w) {
  size_t index = SIZE_MAX;
  return wait_for_some(line, w, &index, 1), index;
}

RS_INLINE uint64_t fetch_signal(Thread, const uint64_t *signal) {
  polled();
#ifdef HIPX_SANITIZE
  return hipx_san_fetch(signal);
#endif
  return acquire(signal);
}

// All threads get the same value, so that they take the same branch.
RS_INLINE uint64_t fetch_signal(Wave, const uint64_t *signal) {
  unsigned long long value = Wave::index() == 0 ? fetch_signal(Thread(), signal) : 0;
  RS_SANITIZED(san::gather<Wave>(0));
  Wave::sync();
  return __shfl(value, 0);
}

RS_INLINE uint64_t fetch_signal(Group, const uint64_t *signal) {
  __shared__ uint64_t value;
  RS_SANITIZED(san::gather<Group>(0));
  Group::sync(); // an earlier call's value has been read
  if (Group::index() == 0) value = fetch_signal(Thread(), signal);
  Group::sync();
  return value;
}

} // namespace rs
#endif
