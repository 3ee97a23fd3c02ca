// <hip/hip_fp16.h>. hiprtc has it built in.
#pragma once
#ifndef __HIP_PLATFORM_AMD__
#include "hipx_short.h"

struct hipx_half_format {
#ifdef __HIP_PLATFORM_NVIDIA__
  static __device__ unsigned short narrow(float f) {
    unsigned short h;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(h) : "f"(f));
    return h;
  }
  static __device__ float widen(unsigned short h) {
    float f;
    asm("cvt.f32.f16 %0, %1;" : "=f"(f) : "h"(h));
    return f;
  }
#else
  static unsigned short narrow(float f) {
    unsigned short sign = __float_as_uint(f) >> 16 & 0x8000;
    if (f != f) return 0x7fff;
    f = fabsf(f);
    if (f >= 65520) return sign | 0x7c00;
    // Count in units of the last place. A carry out of the fraction raises the exponent.
    int exponent = f < 0x1p-14f ? -14 : ilogbf(f);
    return sign | (((exponent + 14) << 10) + (int)rintf(ldexpf(f, 10 - exponent)));
  }
  static float widen(unsigned short h) {
    int exponent = h >> 10 & 31, fraction = h & 1023;
    float f = exponent == 31 ? (fraction ? NAN : INFINITY) : exponent ? ldexpf(1024 + fraction, exponent - 25) : ldexpf(fraction, -24);
    return h & 0x8000 ? -f : f;
  }
#endif
};

typedef hipx_short<hipx_half_format> __half, half;
typedef hipx_short2<hipx_half_format> __half2, half2;

__device__ inline __half __float2half(float f) { return f; }
__device__ inline __half __float2half_rn(float f) { return f; }
__device__ inline __half __int2half_rn(int i) { return i; }
__device__ inline __half __uint2half_rn(unsigned u) { return u; }
__device__ inline int __half2int_rz(__half h) { return __float2int_rz(h); }
__device__ inline float __half2float(__half h) { return h; }
__device__ inline int __half2int_rn(__half h) { return __float2int_rn(h); }
__device__ inline unsigned short __half_as_ushort(__half h) { return h.data; }
__device__ inline short __half_as_short(__half h) { return h.data; }
__device__ inline __half __ushort_as_half(unsigned short bits) { return __half::from_bits(bits); }
__device__ inline __half __short_as_half(short bits) { return __half::from_bits(bits); }
__device__ inline __half2 make_half2(__half x, __half y) { return {x, y}; }
__device__ inline __half2 __halves2half2(__half x, __half y) { return {x, y}; }
__device__ inline __half2 __half2half2(__half h) { return {h, h}; }
__device__ inline __half2 __float2half2_rn(float f) { return {f, f}; }
__device__ inline __half2 __floats2half2_rn(float x, float y) { return {x, y}; }
__device__ inline __half2 __float22half2_rn(float2 f) { return {f.x, f.y}; }
__device__ inline float2 __half22float2(__half2 h) { return {h.x, h.y}; }
__device__ inline __half __low2half(__half2 h) { return h.x; }
__device__ inline __half __high2half(__half2 h) { return h.y; }
#endif
