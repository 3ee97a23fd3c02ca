// Everyday HIP. Each kernel leaves the line of a check that failed, or else 0.
#include <hip/hip_bf16.h>
#include <hip/hip_bfloat16.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>
#include <mpi.h>
#include <algorithm>
#include <cassert>
#include <cfloat>
#include <cinttypes>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <iostream>
#include <limits>
#include <numeric>
#include <type_traits>
#include <utility>
#include <vector>

#define CHECK(...) if (!(__VA_ARGS__)) *out = __LINE__
#define NEAR(a, b) CHECK(fabs((a) - (b)) < 1e-4)

#ifdef __HIP_PLATFORM_CPU__
static_assert(alignof(std::max_align_t) >= 8, "the system's <vector> needs its own <cstddef> from GCC 13 on");
#endif
static_assert(std::is_same_v<std::remove_cv_t<const int>, int> && std::is_integral<long>::value && !std::is_pointer_v<int>);
static_assert(std::is_same<std::conditional_t<std::is_signed_v<float>, char, void>, char>::value);
static_assert(sizeof(float3) == 12 && alignof(char4) == 4 && alignof(int4) == 16 && sizeof(__half2) == 4 && sizeof(hip_bfloat16) == 2);
static_assert(std::is_same_v<std::decay_t<const int&>, int> && sizeof(uint_least16_t) == 2 && sizeof(UINT64_C(1)) == 8 && sizeof(ulong) == 8);
static_assert(std::numeric_limits<int8_t>::min() == -128 && std::numeric_limits<uint64_t>::max() == UINT64_MAX && std::clamp(7, 1, 5) == 5);
static_assert(std::numeric_limits<float>::lowest() == -FLT_MAX && std::numeric_limits<double>::epsilon() == DBL_EPSILON);

static inline const auto& doubled = [] __device__(int n) { return 2 * n; };
template <class T> __device__ int size_of() { return 0; }
template <> __device__ int size_of<short>() { return 2; }

__global__ void places(int64_t* out) {
  CHECK(doubled(size_of<short>()) == 4);
  dim3 block = blockDim, unit;
  CHECK(hipThreadIdx_x == threadIdx.x && hipThreadIdx_y == threadIdx.y && hipBlockIdx_z == 0 && hipBlockDim_x == block.x && hipGridDim_y == unit.y);
  CHECK(__lane_id() == threadIdx.x % warpSize);
  long long wall = wall_clock64(), cycles = clock64();
  for (uint64_t start = hipx_clock_ns(); hipx_clock_ns() - start < 2000000;) {}
  CHECK(wall_clock64() > wall && clock64() > cycles && sizeof(clock()) >= 4);
  assert(out != nullptr);
}

__global__ void numbers(int64_t* out) {
  float one = 1 + *out, sine, cosine;
  NEAR(__expf(one), 2.7182818); NEAR(__logf(2 * one), 0.6931472); NEAR(log1pf(one), 0.6931472); NEAR(__fdividef(one, 4), 0.25);
  NEAR(std::sqrt(4 * one), 2); NEAR(rsqrtf(4 * one), 0.5); NEAR(erfcf(0 * one), 1); NEAR(ldexpf(one, 3), 8); NEAR(__saturatef(3 * one), 1);
  sincosf(one * M_PI, &sine, &cosine);
  NEAR(cosine, -1);
  CHECK(abs(-1.5f * one) == 1.5f && abs(-(1L << 40)) == 1L << 40 && abs((short)-2) == 2 && copysignf(2, -one) == -2 && std::max(2, 3) == 3);
  CHECK(isnan(NAN * one) && isinf(INFINITY * one) && isfinite(FLT_MAX * one) && signbit(-one) && lroundf(2.5f * one) == 3);
  CHECK(__float2int_rn(2.5f * one) == 2 && __float2int_rd(-0.5f * one) == -1 && INT_MAX == 0x7fffffff);
  unsigned u = one;
  CHECK(__brev(u) == 1u << 31 && __brevll(2 * u) == 1ull << 62 && __byte_perm(0x33221100 * u, 0x77665544, 0x0246) == 0x00224466);
  CHECK(__funnelshift_l(0x80000000, u, 1) == 3 && __funnelshift_r(0, u, 1) == 0x80000000 && __umulhi(u << 31, 4) == 2);
  CHECK(__mul24(-2, 3 * u) == -6 && __umul64hi(1ull << 63, 4 * u) == 2 && __ldg(out + 1) == 0);

  float4 v = make_float4(one, 2, 3, 4) * 2.f + make_float4(1, 1, 1, 1);
  v -= -v;
  CHECK(v == make_float4(6, 10, 14, 18) && make_uchar3(1, 2, 3).z == 3 && make_ulong2(1, 2) != make_ulong2(1, 3));
  CHECK(((make_int2(u, 6) << 1) & make_int2(3, 4)) == make_int2(2, 4) && ~make_int2(0, -1) == make_int2(-1, 0) && offsetof(float4, z) == 8);

  static_assert(sizeof(sqrt(one)) == 4 && sizeof(std::pow(one, one)) == 4 && sizeof(sqrt(1.0)) == 8);
  std::swap(sine, cosine);
  NEAR(sine, -1); NEAR(std::exp2(3 * one), 8); NEAR(__dmul_rn(one, 3), 3); NEAR(__hiloint2double(__double2hiint(2.5 * one), 0), 2.5);
  CHECK(__double2ll_rd(-0.5 * one) == -1 && __float2uint_rz(-one) == 0 && __double2int_rn(1e30 * one) == INT_MAX && __ll2float_rn(u) == 1);
  CHECK(__builtin_popcount(7 * u) == 3 && __builtin_ctzll(8 * u) == 3 && isinf(std::numeric_limits<float>::infinity() * one));
}

__global__ void shorts(int64_t* out) {
  float one = 1 + *out;
  __half h = __float2half(1.5f * one);
  CHECK(__half_as_ushort(h) == 0x3e00 && __half2float(h + h) == 3 && float(__hfma(h, h, h)) == 3.75f && __hgt(h, __half(1.f)) && h < h * h);
  CHECK(__half_as_ushort(__float2half(2049 * one)) == 0x6800 && __half_as_ushort(__float2half(2051 * one)) == 0x6802);  // ties go to even
  CHECK(__half_as_ushort(__float2half(65519 * one)) == 0x7bff && __half_as_ushort(__float2half(65520 * one)) == 0x7c00);
  CHECK(__half_as_ushort(__float2half(-0x1p-24f * one)) == 0x8001 && __half_as_ushort(__float2half(0x1p-25f * one)) == 0);
  for (unsigned bits = threadIdx.x; bits < 1 << 16; bits += blockDim.x) {
    half each = __ushort_as_half(bits);
    CHECK(__hisnan(each) ? (bits & 0x7fff) > 0x7c00 : __half_as_ushort(__float2half(__half2float(each))) == bits);
  }
  half2 pair = __hadd2(__floats2half2_rn(one, 2), __half2half2(h));
  CHECK(__half22float2(pair).y == 3.5f && __low2float(pair) == 2.5f);
  CHECK(__low2float(__hneg2(__lowhigh2highlow(pair))) == -3.5f && float(hrcp(__half(4 * one))) == 0.25f && __half2int_rz(hfloor(h)) == 1);

  __hip_bfloat16 b = __float2bfloat16(257 * one);
  CHECK(__bfloat162float(b) == 256 && __bfloat16_as_ushort(__float2bfloat16(259 * one)) == 0x4382 && float(__hmul(b, b)) == 65536);
  b += b;
  CHECK(__bfloat1622float2(__hadd2(__bfloat162bfloat162(b), __float22bfloat162_rn(make_float2(0, 4)))).y == 516);
  CHECK(static_cast<float>(hip_bfloat16(1.5f * one) + hip_bfloat16(2.f)) == 3.5f);
  __shared__ __half tile[2];
  tile[1] = h;
  CHECK(float(tile[1]) == 1.5f);
}

// The first thread spins for the last, as it may on a GPU.
__global__ void scoped(int64_t* out) {
  const int agent = __HIP_MEMORY_SCOPE_AGENT;
  int64_t* word = out + 1;
  float* real = (float*)(out + 2);
  if (threadIdx.x == blockDim.x - 1) __hip_atomic_store(word, 5, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_SYSTEM);
  if (threadIdx.x > 0) return;
  for (uint64_t start = hipx_clock_ns(); __hip_atomic_load(word, __ATOMIC_ACQUIRE, agent) != 5 && hipx_clock_ns() - start < 5000000000;) {}
  CHECK(__hip_atomic_fetch_add(word, 2, __ATOMIC_RELAXED, agent) == 5 && __hip_atomic_fetch_sub(word, 1, __ATOMIC_SEQ_CST, agent) == 7);
  CHECK(__hip_atomic_fetch_or(word, 1, __ATOMIC_RELAXED, agent) == 6 && __hip_atomic_fetch_min(word, -1, __ATOMIC_RELAXED, agent) == 7);
  int64_t expected = 3;
  CHECK(!__hip_atomic_compare_exchange_strong(word, &expected, 9, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED, agent) && expected == -1);
  CHECK(__hip_atomic_compare_exchange_strong(word, &expected, 9, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED, agent));
  CHECK(__hip_atomic_exchange(word, 4, __ATOMIC_RELAXED, agent) == 9 && __scoped_atomic_load_n(word, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE) == 4);
  __scoped_atomic_thread_fence(__ATOMIC_RELEASE, __MEMORY_SCOPE_WRKGRP);
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent");
  CHECK(__atomic_fetch_add(word, 1, __ATOMIC_RELAXED) == 4 && __atomic_load_n(word, __ATOMIC_ACQUIRE) == 5);
  __builtin_nontemporal_store(1.f, real);
  CHECK(atomicMax(real, 2.5f) == 1 && unsafeAtomicAdd(real, 1.f) == 2.5f && atomicCAS(real, 3.5f, 1.f) == 3.5f && __builtin_nontemporal_load(real) == 1);
  unsigned* counter = (unsigned*)(out + 3);
  CHECK(atomicInc(counter, 1) == 0 && atomicInc(counter, 1) == 1 && atomicDec(counter, 7) == 0 && *counter == 7);
}

// Each wavefront's first thread spins on plain memory until all have come.
__global__ void spins(int64_t* out) {
  __shared__ volatile int arrived;
  arrived = 0;
  __syncthreads();
  if (__lane_id() > 0) return;
  __hip_atomic_fetch_add(&arrived, 1, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_WORKGROUP);
  uint64_t start = hipx_clock_ns();
  while (arrived < blockDim.x / warpSize && hipx_clock_ns() - start < 5000000000);
  CHECK(arrived == blockDim.x / warpSize);
  while (int missing = blockDim.x / warpSize - arrived) return (void)(*out = missing);
}

__global__ void lanes(int64_t* out) {
  using Mask = std::conditional_t<sizeof(__activemask()) == 8, unsigned long long, unsigned>;
  Mask all = Mask(~0ull >> (64 - warpSize));
  __builtin_amdgcn_wave_barrier();
  int first = __shfl_sync(all, (int)threadIdx.x, 0);
  CHECK(first == threadIdx.x - __lane_id());
  int odd = __popcll(__ballot_sync(all, threadIdx.x % 2));
  CHECK(odd == warpSize / 2);
  int leader = __builtin_amdgcn_readfirstlane(threadIdx.x);
  CHECK(leader == first && __popcll(__lanemask_lt()) == __lane_id());
}
