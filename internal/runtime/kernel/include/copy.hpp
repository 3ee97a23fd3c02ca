// Copying by the threads of a scope.
#ifndef ROCSHMEM_COPY_HPP
#define ROCSHMEM_COPY_HPP
#include <rocshmem/state.hpp>

namespace rs {

struct alignas(16) Wide {
  uint64_t low, high;
};

// Keeps four loads in flight for each thread, which a GPU needs to fill its bus.
template <class S, class T> RS_INLINE void copy_as(char *to, const char *from, uint64_t n) {
  T *dst = (T *)to;
  const T *src = (const T *)from;
  uint64_t i = S::index(), step = S::count();
  for (; i + 3 * step < n; i += 4 * step) {
    T a = src[i], b = src[i + step], c = src[i + 2 * step], d = src[i + 3 * step];
    dst[i] = a, dst[i + step] = b, dst[i + 2 * step] = c, dst[i + 3 * step] = d;
  }
  for (; i < n; i += step) dst[i] = src[i];
}

template <class S> RS_INLINE void copy(char *dst, const char *src, uint64_t bytes) {
#ifdef __HIP_PLATFORM_CPU__
  if (S::index() == 0) __builtin_memmove(dst, src, bytes); // the threads of a block share one core
#else
  uint64_t done = 0, odd = (uintptr_t)dst | (uintptr_t)src;
  if (odd % 16 == 0 && bytes >= 16) copy_as<S, Wide>(dst, src, bytes / 16), done = bytes & ~uint64_t(15);
  else if (odd % 8 == 0) copy_as<S, uint64_t>(dst, src, bytes / 8), done = bytes & ~uint64_t(7);
  else if (odd % 4 == 0) copy_as<S, uint32_t>(dst, src, bytes / 4), done = bytes & ~uint64_t(3);
  for (uint64_t i = done + S::index(); i < bytes; i += S::count()) dst[i] = src[i];
#endif
  asm volatile("" ::: "memory");
}

} // namespace rs
#endif
