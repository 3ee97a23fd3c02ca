#include <hip/hip_runtime.h>
#include <cstdint>
#include <stddef.h>
#include <stdint.h>

#if defined(__HIP_PLATFORM_AMD__) + defined(__HIP_PLATFORM_NVIDIA__) + defined(__HIP_PLATFORM_CPU__) != 1
#error not exactly one platform
#endif
__device__ constexpr bool is_long(long*) { return true; }
static_assert(is_long((std::int64_t*)nullptr) && sizeof(uintptr_t) == 8 && HIPX_WAVE_SIZE >= 32);

#define KERNEL extern "C" __global__ void

extern "C" {
__constant__ int64_t constant;
__device__ int64_t variable;
}

__device__ inline int64_t next_count() {
  static int64_t count;
  return ++count;
}

KERNEL nothing() {}

KERNEL globals(int64_t* out) {
  out[0] = constant;
  out[1] = variable++;
  out[2] = next_count();
  out[3] = __LINE__;
}

struct Pair { int64_t a, b; };

KERNEL arguments(int8_t a, int64_t* out, bool b, double c, uint16_t d, Pair e, float f) {
  int64_t all[] = {a, b, (int64_t)sqrt(c), d, e.a, e.b, (int64_t)fmaxf(f, 0)};
  memcpy(out, all, sizeof all);
}

KERNEL places(int64_t* out) {
  unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  unsigned i = block * blockDim.x * blockDim.y * blockDim.z + thread;
  out[i] += i;
}

KERNEL __launch_bounds__(1024) sum(int64_t* out) {
  __shared__ int64_t part[1024];
  unsigned t = threadIdx.x;
  part[t] = t + blockIdx.x;
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) part[t] += part[t + half];
  }
  if (t == 0) out[blockIdx.x] = part[0];
}

__device__ __noinline__ void leave() { hipx_exit(); }

KERNEL votes(int64_t* out) {
  if (threadIdx.x >= 128) leave();
  int count = __syncthreads_count(threadIdx.x % 2);
  int any = __syncthreads_or(threadIdx.x == 100);
  int all = __syncthreads_and(threadIdx.x != 100);
  if (threadIdx.x == 0) out[0] = count, out[1] = !!any, out[2] = !!all;
}

KERNEL waves(int64_t* out) {
  int64_t t = threadIdx.x;
  out += 8 * t;
  out[0] = __shfl(t, 3);
  out[1] = __shfl_up(t, 1);
  out[2] = __shfl_down(t, 1, 4);
  out[3] = __shfl_xor((double)t, 1);
  __syncwarp();
  out[4] = __popcll(__ballot(1));
  out[5] = __ffsll((long long)__ballot(t % warpSize > 4));
  out[6] = !!__any(t == 0);
  out[7] = !!__all(t != 0);
}

template <class T> __device__ __forceinline__ void every_atomic(T* p) {
  atomicAdd(p, 1), atomicSub(p, 1), atomicExch(p, 1), atomicCAS(p, 1, 2), atomicAnd(p, 3);
  atomicOr(p, 4), atomicXor(p, 1), atomicMin(p, 5), atomicMax(p, 6);
  atomicAdd_system(p, 3), atomicSub_system(p, 1), atomicCAS_system(p, 8, 15), atomicAnd_system(p, 7);
  atomicOr_system(p, 8), atomicXor_system(p, 1), atomicMin_system(p, 20), atomicMax_system(p, 3);
  atomicExch_system(p, *(volatile T*)p + 1);
}

KERNEL atomics(int64_t* out) {
  atomicAdd(out, 1);
  atomicMin(out + 1, -(int64_t)threadIdx.x);
  if (threadIdx.x + blockIdx.x > 0) return;
  every_atomic((int*)(out + 2));
  every_atomic((unsigned*)(out + 3));
  every_atomic(out + 4);
  every_atomic((uint64_t*)(out + 5));
  every_atomic((long long*)(out + 6));
  every_atomic((unsigned long long*)(out + 7));
}

KERNEL others(int4* p, uint4* q, int2* r, uint64_t n) {
  *p = make_int4(min(1, r->x), max(2, r->y), __clzll(n), min(n, (uint64_t)q->x));
  __threadfence_block(), __threadfence(), __threadfence_system();
  if (n == 7) printf("%d\n", p->x);
}

__device__ bool await(int64_t* p, int64_t value) {
  for (uint64_t start = hipx_clock_ns(); *(volatile int64_t*)p < value; hipx_yield())
    if (hipx_clock_ns() - start > 10000000000) return false;
  return true;
}

// Each block counts itself in, and waits until the count is reached.
KERNEL meet(int64_t* state, int64_t count) {
  if (threadIdx.x == 0) {
    atomicAdd_system(state, 1);
    if (await(state, count)) atomicAdd_system(state + 1, 1);
  }
  __syncthreads();
}

KERNEL store(int64_t* p) { *p = 1; }
