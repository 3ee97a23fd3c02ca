// <hip/hip_bf16.h> and <hip/hip_bfloat16.h>. Which of their names hiprtc has built in
// depends on its release, so macros put ours in their place.
#pragma once
#include "hipx_short.h"

struct hipx_bfloat16_format {
  static __device__ unsigned short narrow(float f) {
    unsigned bits = __float_as_uint(f);
    return f != f ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  }
  static __device__ float widen(unsigned short b) { return __uint_as_float(unsigned(b) << 16); }
};

typedef hipx_short<hipx_bfloat16_format> hipx_bfloat16;
typedef hipx_short2<hipx_bfloat16_format> hipx_bfloat162;
#define __hip_bfloat16 hipx_bfloat16
#define __hip_bfloat162 hipx_bfloat162
#ifndef __HIP_PLATFORM_AMD__  // every release has this one
typedef hipx_bfloat16 hip_bfloat16;
#endif

__device__ inline hipx_bfloat162 hipx_narrow_pair(float2 f) { return {f.x, f.y}; }
__device__ inline hipx_bfloat162 hipx_twice(hipx_bfloat16 b) { return {b, b}; }
__device__ inline float2 hipx_widen_pair(hipx_bfloat162 b) { return make_float2(b.x, b.y); }
#define __float2bfloat16(f) (hipx_bfloat16(float(f)))
#define __bfloat162float(b) (float(b))
#define __bfloat16_as_ushort(b) ((unsigned short)(b).data)
#define __bfloat16_as_short(b) ((short)(b).data)
#define __ushort_as_bfloat16 hipx_bfloat16::from_bits
#define __short_as_bfloat16 hipx_bfloat16::from_bits
#define __halves2bfloat162(x, y) (hipx_bfloat162{x, y})
#define __floats2bfloat162_rn(x, y) (hipx_bfloat162{float(x), float(y)})
#define __bfloat162bfloat162 hipx_twice
#define __float22bfloat162_rn hipx_narrow_pair
#define __bfloat1622float2 hipx_widen_pair
#define __low2bfloat16(b) (hipx_bfloat16((b).x))
#define __high2bfloat16(b) (hipx_bfloat16((b).y))
