// Copying by the threads of a scope.
#ifndef ROCSHMEM_COPY_HPP
#define ROCSHMEM_COPY_HPP
#include <rocshmem/state.hpp>

namespace rs {

struct alignas(16) Wide {
  uint64_t low, high;
};

template <int bytes> struct Unsigned;
template <> struct Unsigned<1> { typedef unsigned char type; };
template <> struct Unsigned<2> { typedef unsigned short type; };
template <> struct Unsigned<4> { typedef unsigned type; };
template <> struct Unsigned<8> { typedef unsigned long long type; };

template <class To, class From> RS_INLINE To bits(From from) {
  static_assert(sizeof(To) == sizeof(From), "the types differ in size");
  To to;
  memcpy((void *)&to, (const void *)&from, sizeof to);
  return to;
}

// These two are for memory that another device reads or writes. An AMD GPU may keep
// such memory in its caches, unless the access has the scope of the whole system.
// T has 1, 2, 4, 8 or a multiple of 8 bytes, and is aligned to its size or to 8.
template <class T> RS_INLINE T load_shared(const T *p) {
#ifdef __HIP_PLATFORM_AMD__
  typedef typename Unsigned<(sizeof(T) < 8 ? sizeof(T) : 8)>::type U;
  struct { U words[sizeof(T) / sizeof(U)]; } value;
  for (unsigned i = 0; i < sizeof(T) / sizeof(U); i++) value.words[i] = __hip_atomic_load((const U *)p + i, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM);
  return bits<T>(value);
#else
  return *p;
#endif
}

template <class T> RS_INLINE void store_shared(T *p, T value) {
#ifdef __HIP_PLATFORM_AMD__
  typedef typename Unsigned<(sizeof(T) < 8 ? sizeof(T) : 8)>::type U;
  struct Words { U words[sizeof(T) / sizeof(U)]; } parts = bits<Words>(value);
  for (unsigned i = 0; i < sizeof(T) / sizeof(U); i++) __hip_atomic_store((U *)p + i, parts.words[i], __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM);
#else
  *p = value;
#endif
}

// Which ends of a copy may be another device's memory.
enum Ends { SHARED_SOURCE = 1, SHARED_DEST = 2, SHARED_BOTH = 3 };

template <Ends ends, class T> RS_INLINE T read_end(const T *p) { return ends & SHARED_SOURCE ? load_shared(p) : *p; }
template <Ends ends, class T> RS_INLINE void write_end(T *p, T value) {
  if (ends & SHARED_DEST) store_shared(p, value);
  else *p = value;
}

// Stores fetch(i) at dst[i]. It keeps four loads in flight for each thread, which a
// GPU needs to fill its bus.
template <class S, Ends ends, class T, class F> RS_INLINE void fill(T *dst, uint64_t n, F fetch) {
  uint64_t i = S::index(), step = S::count();
  for (; i + 3 * step < n; i += 4 * step) {
    T a = fetch(i), b = fetch(i + step), c = fetch(i + 2 * step), d = fetch(i + 3 * step);
    write_end<ends>(dst + i, a), write_end<ends>(dst + i + step, b), write_end<ends>(dst + i + 2 * step, c), write_end<ends>(dst + i + 3 * step, d);
  }
  for (; i < n; i += step) write_end<ends>(dst + i, fetch(i));
}

// Returns the 16 bytes that start skew bytes into a, and go on into b.
RS_INLINE Wide straddle(Wide a, Wide b, unsigned skew) {
  uint64_t x = skew < 8 ? a.low : a.high, y = skew < 8 ? a.high : b.low, z = skew < 8 ? b.low : b.high;
  unsigned shift = skew % 8 * 8;
  return Wide{x >> shift | y << 1 << (63 - shift), y >> shift | z << 1 << (63 - shift)};
}

// Copies as a GPU must: in aligned pieces of 16 bytes, however the two ends lie. It
// reads nothing outside the source.
template <class S, Ends ends> RS_INLINE void copy_in_pieces(char *dst, const char *src, uint64_t bytes) {
  uint64_t head = -(uintptr_t)dst % 16, skew = (uintptr_t)(src + head) % 16;
  if (head < skew) head += 16; // the first piece that is read starts skew bytes early
  uint64_t spare = head + (skew ? 16 - skew : 0), pieces = bytes > spare ? (bytes - spare) / 16 : 0;
  if (!pieces) head = 0;
  const Wide *from = (const Wide *)(src + head - skew);
  if (skew == 0) fill<S, ends>((Wide *)(dst + head), pieces, [=](uint64_t i) { return read_end<ends>(from + i); });
  else fill<S, ends>((Wide *)(dst + head), pieces, [=](uint64_t i) { return straddle(read_end<ends>(from + i), read_end<ends>(from + i + 1), skew); });

  // What is left lies before and after the pieces. An aligned word is not torn, since
  // it may be a flag that someone waits for.
  uint64_t left = bytes - 16 * pieces, odd = (uintptr_t)dst | (uintptr_t)src | bytes;
  auto rest = [&](auto word) {
    typedef decltype(word) W;
    for (uint64_t i = S::index() * sizeof(W); i < left; i += S::count() * sizeof(W)) {
      uint64_t at = i < head ? i : i + 16 * pieces;
      write_end<ends>((W *)(dst + at), read_end<ends>((const W *)(src + at)));
    }
  };
  if (odd % 8 == 0) rest(uint64_t());
  else if (odd % 4 == 0) rest(uint32_t());
  else rest(char());
}

template <class S, Ends ends = SHARED_BOTH> RS_INLINE void copy(char *dst, const char *src, uint64_t bytes) {
#ifdef __HIP_PLATFORM_CPU__
  if (S::index() == 0) __builtin_memmove(dst, src, bytes); // the threads of a block share one core
#else
  copy_in_pieces<S, ends>(dst, src, bytes);
#endif
  asm volatile("" ::: "memory");
}

} // namespace rs
#endif
