// The fixed-size integers, the same on every platform.
#pragma once
#include "hipx_limits.h"

#ifdef __HIP_PLATFORM_AMD__
// hiprtc has already made these long long.
#define int64_t hipx_int64_t
#define uint64_t hipx_uint64_t
#else
typedef decltype((char*)0 - (char*)0) ptrdiff_t;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
#endif

typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t;
typedef long intptr_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned int uint32_t;
typedef unsigned long uint64_t;
typedef unsigned long uintptr_t;
typedef unsigned long size_t;
typedef long ssize_t;

namespace std {
#ifndef __HIP_PLATFORM_AMD__
using ::ptrdiff_t;
#endif
using ::int8_t, ::int16_t, ::int32_t, ::int64_t, ::intptr_t, ::size_t;
using ::uint8_t, ::uint16_t, ::uint32_t, ::uint64_t, ::uintptr_t;
}

#define INT32_MAX 2147483647
#define INT32_MIN (-INT32_MAX - 1)
#define UINT32_MAX 4294967295U
#define INT64_MAX 9223372036854775807L
#define INT64_MIN (-INT64_MAX - 1)
#define UINT64_MAX 18446744073709551615UL
#define SIZE_MAX UINT64_MAX
#ifdef __HIP_PLATFORM_NVIDIA__
#define offsetof(T, member) ((size_t)__INTADDR__(&((T*)0)->member))
#elif !defined(offsetof)
#define offsetof(T, member) __builtin_offsetof(T, member)
#endif
#ifndef NULL
#define NULL nullptr
#endif

// Keeps an argument from taking part in deducing T.
template <class T> struct hipx_same { using type = T; };

#define HIPX_VECTOR_TYPES_BUT_UINT(each)                                                                   \
  each(char, signed char) each(uchar, unsigned char) each(short, short) each(ushort, unsigned short)       \
  each(int, int) each(long, long) each(ulong, unsigned long) each(longlong, long long)                     \
  each(ulonglong, unsigned long long) each(float, float) each(double, double)

// NDEBUG is defined after the prelude, if at all, so an assert must look for it each time.
#define HIPX_TEXT(x) #x
#define HIPX_EXPANDED_TEXT(x) HIPX_TEXT(x)
#define HIPX_ASSERT(condition, failure) (HIPX_EXPANDED_TEXT(NDEBUG)[0] != 'N' || (condition) ? (void)0 : (void)(failure))
