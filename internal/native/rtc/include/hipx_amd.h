// The prelude for hiprtc, which has nearly all of it built in.
#pragma once
#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__ 1
#endif
#include "hipx_types.h"
#include "hipx_wide.h"

#if HIP_VERSION_MAJOR < 7
// A wavefront runs in lockstep, so this need only order memory.
__device__ inline void __syncwarp() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
#endif

__device__ inline uint64_t hipx_clock_ns() {
  uint64_t ticks = wall_clock64();
  return ticks / HIPX_CLOCK_KHZ * 1000000 + ticks % HIPX_CLOCK_KHZ * 1000000 / HIPX_CLOCK_KHZ;
}

__device__ inline void hipx_yield() {
  __builtin_amdgcn_s_sleep(1);
  asm volatile("" ::: "memory");
}

__device__ inline void hipx_exit() { __builtin_amdgcn_endpgm(); }
