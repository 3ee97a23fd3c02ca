// The parts of <algorithm>, <limits> and <utility> that kernels use, for the GPUs'
// compilers. Where hiprtc declares one itself, std:: finds that one.
#pragma once
#include "hipx_traits.h"

namespace std {
namespace hipx {
template <class T> __device__ constexpr remove_reference_t<T>&& move(T&& v) { return static_cast<remove_reference_t<T>&&>(v); }
template <class T> __device__ constexpr T&& forward(remove_reference_t<T>& v) { return static_cast<T&&>(v); }
template <class T> __device__ constexpr const T& clamp(const T& v, const T& low, const T& high) { return v < low ? low : high < v ? high : v; }
template <class T> __device__ constexpr void swap(T& a, T& b) {
  T first = move(a);
  a = move(b), b = move(first);
}

template <class T> struct numeric_limits {
  static_assert(is_integral_v<T>, "numeric_limits takes integers, float and double");
  static constexpr bool is_integer = true, is_signed = is_signed_v<T>, has_infinity = false;
  static constexpr int digits = 8 * sizeof(T) - is_signed;
  static __device__ constexpr T max() { return T(~0ull >> (64 - digits)); }
  static __device__ constexpr T min() { return is_signed ? -max() - 1 : 0; }
  static __device__ constexpr T lowest() { return min(); }
};

#define HIPX_REAL_LIMITS(T, precision, largest, smallest)                            \
  template <> struct numeric_limits<T> {                                             \
    static constexpr bool is_integer = false, is_signed = true, has_infinity = true; \
    static constexpr int digits = precision;                                         \
    static __device__ constexpr T max() { return largest; }                          \
    static __device__ constexpr T min() { return smallest; }                         \
    static __device__ constexpr T lowest() { return -max(); }                        \
    static __device__ constexpr T epsilon() { return T(1) / (1L << (digits - 1)); }  \
    static __device__ constexpr T infinity() { return INFINITY; }                    \
    static __device__ T quiet_NaN() { return NAN; }                                  \
  };
HIPX_REAL_LIMITS(float, 24, 0x1.fffffep127f, 0x1p-126f)
HIPX_REAL_LIMITS(double, 53, 0x1.fffffffffffffp1023, 0x1p-1022)
}  // namespace hipx
}  // namespace std
