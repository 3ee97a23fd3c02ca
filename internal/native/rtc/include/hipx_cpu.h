// The prelude for the CPU. It includes no system header, to compile quickly.
#pragma once
#define __HIP_PLATFORM_CPU__ 1
#define HIPX_WAVE_SIZE 64
#include "hipx_runtime.h"
#include "hipx_types.h"

#define __device__
#define __host__
#define __constant__
#define __shared__ thread_local  // a block has an OS thread to itself
#define __forceinline__ inline __attribute__((always_inline))
#define __noinline__ __attribute__((noinline))
#define __launch_bounds__(...)
#define __align__(n) __attribute__((aligned(n)))

#define threadIdx (hipx_here.thread)
#define blockIdx (hipx_here.block)
#define blockDim (hipx_here.block_dim)
#define gridDim (hipx_here.grid_dim)
constexpr int warpSize = HIPX_WAVE_SIZE;

#define HIPX_VECTORS(name, T)                                      \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };               \
  struct alignas(16) name##4 { T x, y, z, w; };                    \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; }       \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
HIPX_VECTORS(int, int)
HIPX_VECTORS(uint, unsigned)
HIPX_VECTORS(float, float)
HIPX_VECTORS(double, double)
HIPX_VECTORS(longlong, long long)
HIPX_VECTORS(ulonglong, unsigned long long)

extern "C" {
int printf(const char*, ...);
void* memcpy(void*, const void*, size_t) noexcept;
void* memset(void*, int, size_t) noexcept;
int abs(int) noexcept;
long labs(long) noexcept;
long long llabs(long long) noexcept;
#define HIPX_MATH1(name) double name(double) noexcept; float name##f(float) noexcept;
#define HIPX_MATH2(name) double name(double, double) noexcept; float name##f(float, float) noexcept;
HIPX_MATH1(sqrt) HIPX_MATH1(cbrt) HIPX_MATH1(fabs) HIPX_MATH1(floor) HIPX_MATH1(ceil) HIPX_MATH1(round)
HIPX_MATH1(trunc) HIPX_MATH1(rint) HIPX_MATH1(exp) HIPX_MATH1(exp2) HIPX_MATH1(log) HIPX_MATH1(log2)
HIPX_MATH1(log10) HIPX_MATH1(sin) HIPX_MATH1(cos) HIPX_MATH1(tan) HIPX_MATH1(asin) HIPX_MATH1(acos)
HIPX_MATH1(atan) HIPX_MATH1(tanh) HIPX_MATH1(erf)
HIPX_MATH2(pow) HIPX_MATH2(fmin) HIPX_MATH2(fmax) HIPX_MATH2(fmod) HIPX_MATH2(atan2) HIPX_MATH2(hypot)
double fma(double, double, double) noexcept;
float fmaf(float, float, float) noexcept;
}
inline float rsqrtf(float x) { return 1 / sqrtf(x); }
inline double rsqrt(double x) { return 1 / sqrt(x); }
template <class A, class B> constexpr auto min(A a, B b) { return b < a ? b : a; }
template <class A, class B> constexpr auto max(A a, B b) { return a < b ? b : a; }

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }

template <class To, class From> To hipx_bits(From from) {
  To to{};
  memcpy(&to, &from, min(sizeof to, sizeof from));
  return to;
}
inline int __float_as_int(float x) { return hipx_bits<int>(x); }
inline unsigned __float_as_uint(float x) { return hipx_bits<unsigned>(x); }
inline float __int_as_float(int x) { return hipx_bits<float>(x); }
inline float __uint_as_float(unsigned x) { return hipx_bits<float>(x); }
inline long long __double_as_longlong(double x) { return hipx_bits<long long>(x); }
inline double __longlong_as_double(long long x) { return hipx_bits<double>(x); }

inline void __threadfence_block() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence_system() { __threadfence(); }

// The caller's line tells the runtime which threads are at the same call.
#define HIPX_LINE int line = __builtin_LINE()
inline void __syncthreads(HIPX_LINE) { hipx_barrier(0, line); }
inline int __syncthreads_count(int vote, HIPX_LINE) { return hipx_barrier(vote, line); }
inline int __syncthreads_or(int vote, HIPX_LINE) { return hipx_barrier(vote, line) != 0; }
inline int __syncthreads_and(int vote, HIPX_LINE) { return hipx_barrier(!vote, line) == 0; }

inline unsigned long long __ballot(int vote, HIPX_LINE) { return hipx_exchange(vote != 0, -1, line); }
inline int __any(int vote, HIPX_LINE) { return __ballot(vote, line) != 0; }
inline int __all(int vote, HIPX_LINE) { return __ballot(!vote, line) == 0; }
inline void __syncwarp(unsigned long long = ~0ull, HIPX_LINE) { __ballot(0, line); }

// A lane whose source lies outside its segment of width lanes keeps its value.
template <class T> T hipx_shuffle(T value, int source, int width, int line) {
  static_assert(sizeof(T) <= 8, "a shuffle moves at most 8 bytes");
  int lane = hipx_here.lane;
  if ((source & -width) != (lane & -width)) source = lane;
  return hipx_bits<T>(hipx_exchange(hipx_bits<unsigned long long>(value), source, line));
}
template <class T> T __shfl(T value, int source, int width = warpSize, HIPX_LINE) {
  return hipx_shuffle(value, (hipx_here.lane & -width) | (source & (width - 1)), width, line);
}
template <class T> T __shfl_up(T value, unsigned delta, int width = warpSize, HIPX_LINE) {
  return hipx_shuffle(value, hipx_here.lane - delta, width, line);
}
template <class T> T __shfl_down(T value, unsigned delta, int width = warpSize, HIPX_LINE) {
  return hipx_shuffle(value, hipx_here.lane + delta, width, line);
}
template <class T> T __shfl_xor(T value, int mask, int width = warpSize, HIPX_LINE) {
  return hipx_shuffle(value, hipx_here.lane ^ mask, width, line);
}

template <class T> struct hipx_same { using type = T; };
template <class T, class F> T hipx_update(T* p, F next) {
  T old, value;
  __atomic_load(p, &old, __ATOMIC_RELAXED);
  do value = next(old);
  while (!__atomic_compare_exchange(p, &old, &value, true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED));
  return old;
}
#define HIPX_ATOMIC(name, next)                                                \
  template <class T> T name(T* p, typename hipx_same<T>::type v) {             \
    return hipx_update(p, [v](T old) -> T { return next; });                   \
  }                                                                            \
  template <class T> T name##_system(T* p, typename hipx_same<T>::type v) { return name(p, v); }
HIPX_ATOMIC(atomicAdd, old + v)
HIPX_ATOMIC(atomicSub, old - v)
HIPX_ATOMIC(atomicExch, v)
HIPX_ATOMIC(atomicAnd, old & v)
HIPX_ATOMIC(atomicOr, old | v)
HIPX_ATOMIC(atomicXor, old ^ v)
HIPX_ATOMIC(atomicMin, min(old, v))
HIPX_ATOMIC(atomicMax, max(old, v))
template <class T> T atomicCAS(T* p, typename hipx_same<T>::type old, typename hipx_same<T>::type v) {
  __atomic_compare_exchange(p, &old, &v, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  return old;
}
template <class T> T atomicCAS_system(T* p, typename hipx_same<T>::type old, typename hipx_same<T>::type v) {
  return atomicCAS(p, old, v);
}

// A kernel's entry unpacks its arguments, which lie end to end.
template <class T> T hipx_unpack(const char*& next) {
  alignas(T) char value[sizeof(T)];
  memcpy(value, next, sizeof(T));
  next += sizeof(T);
  return *(T*)value;
}
template <auto Kernel, class... A> struct hipx_caller {
  hipx_caller(A... args) { Kernel(args...); }
  // Braces, unlike a call, evaluate from left to right.
  static void call(const char* next) { (void)hipx_caller{hipx_unpack<A>(next)...}; }
  static constexpr unsigned long sizes[] = {sizeof(A)..., 0};
};
template <auto Kernel, class... A> constexpr hipx_kernel hipx_describe(void (*)(A...)) {
  return {hipx_caller<Kernel, A...>::call, sizeof...(A), hipx_caller<Kernel, A...>::sizes};
}
