// The prelude for NVRTC: what HIP has and CUDA lacks.
#pragma once
#define __HIP_PLATFORM_NVIDIA__ 1
#define HIPX_WAVE_SIZE 32
#include "hipx_types.h"
#include "hipx_wide.h"

// These name every lane, because lanes that have diverged need not meet again
// unless they are made to.
#define __shfl(...) __shfl_sync(~0u, __VA_ARGS__)
#define __shfl_up(...) __shfl_up_sync(~0u, __VA_ARGS__)
#define __shfl_down(...) __shfl_down_sync(~0u, __VA_ARGS__)
#define __shfl_xor(...) __shfl_xor_sync(~0u, __VA_ARGS__)
#define __ballot(...) ((unsigned long long)__ballot_sync(~0u, __VA_ARGS__))
#define __any(...) __any_sync(~0u, __VA_ARGS__)
#define __all(...) __all_sync(~0u, __VA_ARGS__)

__device__ inline uint64_t hipx_clock_ns() {
  uint64_t now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

__device__ inline void hipx_yield() { asm volatile("" ::: "memory"); }

__device__ inline void hipx_exit() { asm volatile("exit;" ::: "memory"); }

#define __lane_id() ((threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % HIPX_WAVE_SIZE)
template <int = 0> __device__ inline void abort() { __trap(); }

template <class To, class From> __device__ inline To hipx_bits(From from) {
  To to{};
  memcpy(&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
  return to;
}

__device__ inline void hipx_polled() {}

// The atomics on floats that HIP has and CUDA lacks.
template <class T> struct hipx_real {};
template <> struct hipx_real<float> { using type = float; using bits = unsigned; };
template <> struct hipx_real<double> { using type = double; using bits = unsigned long long; };
#define HIPX_REAL(name, scope, next, ...)                                                          \
  template <class T> __device__ inline T name##scope(T* p, ##__VA_ARGS__, typename hipx_real<T>::type v) { \
    using U = typename hipx_real<T>::bits;                                                         \
    for (U seen = *(volatile U*)p;;) {                                                             \
      T old = hipx_bits<T>(seen);                                                                  \
      U expected = seen;                                                                           \
      if ((seen = atomicCAS##scope((U*)p, expected, hipx_bits<U>(T(next)))) == expected) return old; \
    }                                                                                              \
  }
#define HIPX_REAL_ALL(scope)                        \
  HIPX_REAL(atomicSub, scope, old - v)              \
  HIPX_REAL(atomicExch, scope, v)                   \
  HIPX_REAL(atomicMin, scope, v < old ? v : old)    \
  HIPX_REAL(atomicMax, scope, old < v ? v : old)    \
  HIPX_REAL(atomicCAS, scope, seen == hipx_bits<U>(wanted) ? v : old, typename hipx_real<T>::type wanted)
HIPX_REAL_ALL()
HIPX_REAL_ALL(_system)

// The builtins that GCC and Clang both have.
#define __builtin_trap() __trap()
#define __builtin_memcpy memcpy
#define __builtin_memset memset
#define __builtin_popcount __popc
#define __builtin_popcountll __popcll
#define __builtin_clz __clz
#define __builtin_clzll __clzll
#define __builtin_ffs __ffs
#define __builtin_ffsll __ffsll
#define __builtin_ctz(x) (__ffs(x) - 1)
#define __builtin_ctzll(x) (__ffsll(x) - 1)
#define __atomic_load_n(...) hipx_load(__VA_ARGS__, __HIP_MEMORY_SCOPE_SYSTEM)
#define __atomic_store_n(...) hipx_store(__VA_ARGS__, __HIP_MEMORY_SCOPE_SYSTEM)
#define __atomic_exchange_n(...) hipx_exchange_word(__VA_ARGS__, __HIP_MEMORY_SCOPE_SYSTEM)
#define __atomic_fetch_add(...) hipx_fetch_add(__VA_ARGS__, __HIP_MEMORY_SCOPE_SYSTEM)
#define __atomic_thread_fence(order) hipx_fence((order) != __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM)
#define __atomic_signal_fence(order) hipx_yield()

#include "hipx_portable.h"
