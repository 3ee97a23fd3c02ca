// The prelude for the CPU. It includes no system header, to compile quickly.
#pragma once
#define __HIP_PLATFORM_CPU__ 1
#define HIPX_WAVE_SIZE 64
#include "hipx_runtime.h"
#include "hipx_types.h"
#ifdef HIPX_SANITIZE
#include "hipx_sanitize.h"
#endif

#define __host__
#define __constant__
#define __forceinline__ inline __attribute__((always_inline))
#define __noinline__ __attribute__((noinline))
#define __launch_bounds__(...)
#define __align__(n) __attribute__((aligned(n)))

#define threadIdx (hipx_here.thread)
#define blockIdx (hipx_here.block)
#define blockDim (hipx_here.block_dim)
#define gridDim (hipx_here.grid_dim)
constexpr int warpSize = HIPX_WAVE_SIZE;

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};

// A uint3 is already declared, so the vectors of three come apart.
#define HIPX_VECTOR3(name, T) struct name##3 { T x, y, z; };
#define HIPX_VECTORS(name, T)                                                   \
  struct name##1 { T x; };                                                      \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                            \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  inline name##1 make_##name##1(T x) { return {x}; }                            \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; }                    \
  inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }            \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
HIPX_VECTOR_TYPES_BUT_UINT(HIPX_VECTOR3)
HIPX_VECTOR_TYPES_BUT_UINT(HIPX_VECTORS)
HIPX_VECTORS(uint, unsigned)

// What "extern __shared__ T name[]" is bound to.
struct hipx_dynamic_shared {
  template <class Array> operator Array&() const { return *(Array*)hipx_here.dynamic_shared; }
};

extern "C" {
char hipx_base;  // its address tells the host where the program was loaded
int printf(const char*, ...);
void* memcpy(void*, const void*, size_t) noexcept;
void* memset(void*, int, size_t) noexcept;
long clock() noexcept;
// These two take the place of the C library's, which would end the process.
__attribute__((weak, visibility("hidden"), noreturn)) void abort() noexcept { hipx_fail(nullptr, nullptr, 0); }
__attribute__((weak, visibility("hidden"), noreturn)) void __assert_fail(const char* assertion, const char* file, unsigned line, const char*) noexcept {
  hipx_fail(assertion, file, line);
}
}
#define assert(condition) HIPX_ASSERT(condition, hipx_fail(#condition, __FILE__, __LINE__))
#define __trap() __builtin_trap()
#define __builtin_assume(condition) ((void)0)
#define __nanosleep(ns) hipx_yield()
#define __lane_id() (hipx_here.lane + 0)
template <int = 0> long long clock64() { return hipx_clock_ns(); }
template <class T> T __ldg(const T* p) { return *p; }

template <class To, class From> To hipx_bits(From from) {
  To to{};
  memcpy(&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
  return to;
}
#include "hipx_cpu_math.h"

#ifdef HIPX_SANITIZE
inline void __threadfence_block() { hipx_san_fence(HIPX_SAN_BLOCK); }
inline void __threadfence() { hipx_san_fence(HIPX_SAN_DEVICE); }
inline void __threadfence_system() { hipx_san_fence(HIPX_SAN_SYSTEM); }
// The anchor's address tells the sanitizer where a block's __shared__ variables are.
extern "C" {
thread_local char hipx_anchor;
char* hipx_find_anchor() { return &hipx_anchor; }
}
#else
inline void __threadfence_block() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence_system() { __threadfence(); }
#endif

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

#include "hipx_masks.h"

// A kernel written for a GPU may spin on an atomic, waiting for a thread of its own
// block. So an atomic that leaves its word as it was now and then lets the others run.
// A library may set hipx_on_polling, to end such a thread.
extern "C" { void (*hipx_on_polling)(); }
inline void hipx_polled() {
  if (++hipx_here.polls % 256) return;
  if (hipx_on_polling) hipx_on_polling();
  hipx_yield();
}

// Package rtc puts a call of this in loops that read volatile memory.
constexpr void hipx_spinning() {
  if (!__builtin_is_constant_evaluated()) hipx_polled();
}

#ifdef HIPX_SANITIZE
template <class T, class F> T hipx_update(T* p, F next) { return hipx_san_update(p, next, hipx_polled); }
#else
template <class T, class F> T hipx_update(T* p, F next) {
  T old, value;
  __atomic_load(p, &old, __ATOMIC_RELAXED);
  do value = next(old);
  while (!__atomic_compare_exchange(p, &old, &value, true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED));
  if (__builtin_memcmp(&old, &value, sizeof old) == 0) hipx_polled();
  return old;
}
#endif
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
HIPX_ATOMIC(atomicInc, old >= v ? 0 : old + 1)
HIPX_ATOMIC(atomicDec, old == 0 || old > v ? v : old - 1)
template <class T> T atomicCAS(T* p, typename hipx_same<T>::type old, typename hipx_same<T>::type v) {
#ifdef HIPX_SANITIZE
  auto next = [=](T now) { return hipx_san_bits(now) == hipx_san_bits(old) ? v : now; };
  return hipx_san_update(p, next, hipx_polled, HIPX_SAN_COMPARES);
#endif
  if (!__atomic_compare_exchange(p, &old, &v, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) || __builtin_memcmp(&old, &v, sizeof v) == 0)
    hipx_polled();
  return old;
}
template <class T> T atomicCAS_system(T* p, typename hipx_same<T>::type old, typename hipx_same<T>::type v) {
  return atomicCAS(p, old, v);
}

#include "hipx_portable.h"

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
