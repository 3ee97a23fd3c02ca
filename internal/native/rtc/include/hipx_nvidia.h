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
