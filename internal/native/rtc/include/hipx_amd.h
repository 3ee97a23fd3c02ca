// The prelude for hiprtc, which has nearly all of it built in.
#pragma once
#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__ 1
#endif
#include "hipx_types.h"
#include "hipx_wide.h"

#if HIP_VERSION_MAJOR < 7
#include "hipx_masks.h"

// A wavefront runs in lockstep, so this need only order memory.
__device__ inline void __syncwarp() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
#endif

#ifndef assert
#define assert(condition) HIPX_ASSERT(condition, __assert_fail(#condition, __FILE__, __LINE__, __func__))
#endif
#ifndef hipThreadIdx_x
#include "hipx_index.h"
#endif
#define __trap() __builtin_trap()
#define __nanosleep(ns) __builtin_amdgcn_s_sleep(1)

#if !__has_builtin(__scoped_atomic_thread_fence)
#define __scoped_atomic_thread_fence(order, scope) \
  ((order) == __ATOMIC_RELAXED ? (void)0 : (scope) == 0 ? __threadfence_system() : (scope) == 1 ? __threadfence() : __threadfence_block())
#endif

__device__ inline uint64_t hipx_clock_ns() {
  uint64_t ticks = wall_clock64();
  return ticks / HIPX_CLOCK_KHZ * 1000000 + ticks % HIPX_CLOCK_KHZ * 1000000 / HIPX_CLOCK_KHZ;
}

__device__ inline void hipx_yield() {
  __builtin_amdgcn_s_sleep(1);
  asm volatile("" ::: "memory");
}

__device__ inline void hipx_polled() {}

__device__ inline void hipx_exit() { __builtin_amdgcn_endpgm(); }

#include "hipx_std.h"
