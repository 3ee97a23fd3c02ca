// What hiprtc has built in, for NVIDIA and the CPU. It is made of the atomics and
// fences that both have.
#pragma once
#include "hipx_index.h"

#define HIP_DYNAMIC_SHARED(T, name) extern __shared__ T name[];
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define unsafeAtomicAdd atomicAdd
#define safeAtomicAdd atomicAdd
template <int = 0> __device__ inline long long wall_clock64() { return hipx_clock_ns() / 10; }  // 100 MHz, as on AMD
template <int = 0> __device__ inline unsigned long long __lanemask_lt() { return (1ull << __lane_id()) - 1; }

#ifndef __ATOMIC_RELAXED
#define __ATOMIC_RELAXED 0
#define __ATOMIC_CONSUME 1
#define __ATOMIC_ACQUIRE 2
#define __ATOMIC_RELEASE 3
#define __ATOMIC_ACQ_REL 4
#define __ATOMIC_SEQ_CST 5
#endif
#ifndef __HIP_MEMORY_SCOPE_SYSTEM
#define __HIP_MEMORY_SCOPE_SINGLETHREAD 1
#define __HIP_MEMORY_SCOPE_WAVEFRONT 2
#define __HIP_MEMORY_SCOPE_WORKGROUP 3
#define __HIP_MEMORY_SCOPE_AGENT 4
#define __HIP_MEMORY_SCOPE_SYSTEM 5
#endif
#ifndef __MEMORY_SCOPE_SYSTEM  // Clang numbers the same scopes from the other end
#define __MEMORY_SCOPE_SYSTEM 0
#define __MEMORY_SCOPE_DEVICE 1
#define __MEMORY_SCOPE_WRKGRP 2
#define __MEMORY_SCOPE_WVFRNT 3
#define __MEMORY_SCOPE_SINGLE 4
#endif

__device__ inline void hipx_fence(bool needed, int scope) {
  if (!needed) return;
  if (scope == __HIP_MEMORY_SCOPE_SYSTEM) __threadfence_system();
  else if (scope == __HIP_MEMORY_SCOPE_AGENT) __threadfence();
  else __threadfence_block();
}

// Puts the fences of an order around an access.
template <class F> __device__ inline auto hipx_ordered(int order, int scope, F access) {
  hipx_fence(order >= __ATOMIC_RELEASE, scope);
  auto result = access();
  hipx_fence(order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE, scope);
  return result;
}

// The odd name of the pointer keeps package rtc from taking a kernel's own for volatile.
template <class T> struct hipx_same<volatile T> { using type = T; };
#define HIPX_VALUE typename hipx_same<T>::type

template <class T> __device__ inline T hipx_load(const volatile T* hipx_p, int order, int scope) {
  hipx_polled();
  return hipx_ordered(order, scope, [=] { return *hipx_p; });
}

template <class T> __device__ inline void hipx_store(volatile T* hipx_p, HIPX_VALUE v, int order, int scope) {
  hipx_ordered(order, scope, [=] { return *hipx_p = v, 0; });
}

#define HIPX_SCOPED(name, atomic)                                                                                      \
  template <class T> __device__ inline T name(volatile T* hipx_p, HIPX_VALUE v, int order, int scope) {                     \
    return hipx_ordered(order, scope, [=] { return scope == __HIP_MEMORY_SCOPE_SYSTEM ? atomic##_system((T*)hipx_p, v) : atomic((T*)hipx_p, v); }); \
  }
HIPX_SCOPED(hipx_exchange_word, atomicExch)
HIPX_SCOPED(hipx_fetch_add, atomicAdd)
HIPX_SCOPED(hipx_fetch_and, atomicAnd)
HIPX_SCOPED(hipx_fetch_or, atomicOr)
HIPX_SCOPED(hipx_fetch_xor, atomicXor)
HIPX_SCOPED(hipx_fetch_min, atomicMin)
HIPX_SCOPED(hipx_fetch_max, atomicMax)

template <class T> __device__ inline bool hipx_compare_exchange(volatile T* hipx_p, T* expected, HIPX_VALUE v, int order, int, int scope) {
  T wanted = *expected;
  *expected = hipx_ordered(order, scope, [=] { return scope == __HIP_MEMORY_SCOPE_SYSTEM ? atomicCAS_system((T*)hipx_p, wanted, v) : atomicCAS((T*)hipx_p, wanted, v); });
  return hipx_bits<unsigned long long>(*expected) == hipx_bits<unsigned long long>(wanted);
}

#define __hip_atomic_load hipx_load
#define __hip_atomic_store hipx_store
#define __hip_atomic_exchange hipx_exchange_word
#define __hip_atomic_compare_exchange_strong hipx_compare_exchange
#define __hip_atomic_compare_exchange_weak hipx_compare_exchange
#define __hip_atomic_fetch_add hipx_fetch_add
#define __hip_atomic_fetch_sub(p, v, order, scope) hipx_fetch_add(p, -(v), order, scope)
#define __hip_atomic_fetch_and hipx_fetch_and
#define __hip_atomic_fetch_or hipx_fetch_or
#define __hip_atomic_fetch_xor hipx_fetch_xor
#define __hip_atomic_fetch_min hipx_fetch_min
#define __hip_atomic_fetch_max hipx_fetch_max

#define __scoped_atomic_load_n(p, order, scope) hipx_load(p, order, 5 - (scope))
#define __scoped_atomic_store_n(p, v, order, scope) hipx_store(p, v, order, 5 - (scope))
#define __scoped_atomic_exchange_n(p, v, order, scope) hipx_exchange_word(p, v, order, 5 - (scope))
#define __scoped_atomic_compare_exchange_n(p, expected, v, weak, order, failure, scope) hipx_compare_exchange(p, expected, v, order, failure, 5 - (scope))
#define __scoped_atomic_fetch_add(p, v, order, scope) hipx_fetch_add(p, v, order, 5 - (scope))
#define __scoped_atomic_fetch_sub(p, v, order, scope) __hip_atomic_fetch_sub(p, v, order, 5 - (scope))
#define __scoped_atomic_fetch_and(p, v, order, scope) hipx_fetch_and(p, v, order, 5 - (scope))
#define __scoped_atomic_fetch_or(p, v, order, scope) hipx_fetch_or(p, v, order, 5 - (scope))
#define __scoped_atomic_fetch_xor(p, v, order, scope) hipx_fetch_xor(p, v, order, 5 - (scope))
#define __scoped_atomic_fetch_min(p, v, order, scope) hipx_fetch_min(p, v, order, 5 - (scope))
#define __scoped_atomic_fetch_max(p, v, order, scope) hipx_fetch_max(p, v, order, 5 - (scope))
#define __scoped_atomic_thread_fence(order, scope) hipx_fence((order) != __ATOMIC_RELAXED, 5 - (scope))

// The builtins of AMD's compiler that portable code has no other spelling for. A
// fence's scope is "", "agent", "workgroup" or "wavefront".
#define __builtin_amdgcn_fence(order, scope, ...) hipx_fence(true, scope[0] == 'w' ? 3 : scope[0] == 'a' ? 4 : 5)
#define __builtin_amdgcn_wave_barrier() __syncwarp()
#define __builtin_amdgcn_s_barrier() __syncthreads()
#define __builtin_amdgcn_s_sleep(n) hipx_yield()
#define __builtin_amdgcn_s_waitcnt(n) __threadfence()
#define __builtin_amdgcn_readfirstlane(v) __shfl_sync(__activemask(), v, __ffsll(__activemask()) - 1)
#define __builtin_amdgcn_wavefrontsize() HIPX_WAVE_SIZE
#define __builtin_amdgcn_s_memrealtime() wall_clock64()
#define __builtin_readcyclecounter() clock64()
#define __builtin_nontemporal_load(p) hipx_copy_of(*(p))
#define __builtin_nontemporal_store(v, p) (void)(*(p) = (v))
template <class T> __device__ inline T hipx_copy_of(const T& v) { return v; }

// HIP's vectors have arithmetic, element by element. A kernel's own operators win over these.
template <class V> struct hipx_vector {};
#define HIPX_DESCRIBE_VECTOR(V, T, n) template <> struct hipx_vector<V> { using element = T; using type = V; static constexpr int size = n; };
#define HIPX_DESCRIBE_VECTORS(name, T) \
  HIPX_DESCRIBE_VECTOR(name##1, T, 1) HIPX_DESCRIBE_VECTOR(name##2, T, 2) HIPX_DESCRIBE_VECTOR(name##3, T, 3) HIPX_DESCRIBE_VECTOR(name##4, T, 4)
HIPX_VECTOR_TYPES_BUT_UINT(HIPX_DESCRIBE_VECTORS)
HIPX_DESCRIBE_VECTORS(uint, unsigned)

#define HIPX_ELEMENT typename hipx_vector<V>::element
#define HIPX_ELEMENTWISE(signature, step)                           \
  template <class V, int n = hipx_vector<V>::size> __device__ inline signature { \
    for (int i = 0; i < n; i++) step;                               \
    return a;                                                       \
  }
#define HIPX_OPERATOR(op)                                                                   \
  HIPX_ELEMENTWISE(V& operator op##=(V& a, const V& b), (&a.x)[i] op##= (&b.x)[i])          \
  HIPX_ELEMENTWISE(V& operator op##=(V& a, HIPX_ELEMENT b), (&a.x)[i] op##= b)              \
  HIPX_ELEMENTWISE(V operator op(V a, const V& b), (&a.x)[i] op##= (&b.x)[i])               \
  HIPX_ELEMENTWISE(V operator op(V a, HIPX_ELEMENT b), (&a.x)[i] op##= b)                   \
  HIPX_ELEMENTWISE(V operator op(HIPX_ELEMENT b, V a), (&a.x)[i] = b op (&a.x)[i])
HIPX_OPERATOR(+) HIPX_OPERATOR(-) HIPX_OPERATOR(*) HIPX_OPERATOR(/) HIPX_OPERATOR(%)
HIPX_OPERATOR(&) HIPX_OPERATOR(|) HIPX_OPERATOR(^) HIPX_OPERATOR(<<) HIPX_OPERATOR(>>)
HIPX_ELEMENTWISE(V operator~(V a), (&a.x)[i] = ~(&a.x)[i])
HIPX_ELEMENTWISE(V operator-(V a), (&a.x)[i] = -(&a.x)[i])
template <class V, int n = hipx_vector<V>::size> __device__ inline bool operator==(const V& a, const V& b) {
  bool equal = true;
  for (int i = 0; i < n; i++) equal &= (&a.x)[i] == (&b.x)[i];
  return equal;
}
template <class V, int = hipx_vector<V>::size> __device__ inline bool operator!=(const V& a, const V& b) { return !(a == b); }

#include "hipx_std.h"
