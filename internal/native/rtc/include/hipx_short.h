// A floating-point number of 16 bits, and a pair of them. Format converts its bits
// to and from a float. Arithmetic is done in float, and rounded to the nearest even.
#pragma once

#define HIPX_SHORT_OPERATOR(T, op, ...)                                           \
  friend __device__ T operator op(T a, T b) { return __VA_ARGS__; }               \
  friend __device__ T& operator op##=(T& a, T b) { return a = a op b; }

template <class Format> struct alignas(2) hipx_short {
  unsigned short data;

  hipx_short() = default;
  template <class N, class = decltype(N() * 1.f), class = decltype(N(1.f)), int = sizeof(char[__is_class(N) ? -1 : 1])>
  __device__ hipx_short(N n) : data(Format::narrow(float(n))) {}
  __device__ operator float() const { return Format::widen(data); }
  static __device__ hipx_short from_bits(unsigned short bits) {
    hipx_short value;
    return value.data = bits, value;
  }

  // They are templates so that an operand of another type is done in that type.
#define HIPX_SHORT_ARITHMETIC(op)                                                                        \
  template <class T, int = sizeof(char[sizeof(T) == 2 && __is_class(T) ? 1 : -1])>                       \
  __device__ hipx_short operator op(T b) const { return float(*this) op float(b); }                      \
  __device__ hipx_short& operator op##=(hipx_short b) { return *this = *this op b; }
  HIPX_SHORT_ARITHMETIC(+) HIPX_SHORT_ARITHMETIC(-) HIPX_SHORT_ARITHMETIC(*) HIPX_SHORT_ARITHMETIC(/)
  __device__ hipx_short operator-() const { return from_bits(data ^ 0x8000); }
};

template <class Format> struct alignas(4) hipx_short2 {
  hipx_short<Format> x, y;
  HIPX_SHORT_OPERATOR(hipx_short2, +, {a.x + b.x, a.y + b.y})
  HIPX_SHORT_OPERATOR(hipx_short2, -, {a.x - b.x, a.y - b.y})
  HIPX_SHORT_OPERATOR(hipx_short2, *, {a.x * b.x, a.y * b.y})
  HIPX_SHORT_OPERATOR(hipx_short2, /, {a.x / b.x, a.y / b.y})
};

// HIP names these alike for half and for bfloat16.
#define HIPX_SHORT template <class F> __device__ inline
#define HIPX_SHORT_BINARY(name, op)                                                   \
  HIPX_SHORT hipx_short<F> name(hipx_short<F> a, hipx_short<F> b) { return a op b; }  \
  HIPX_SHORT hipx_short2<F> name##2(hipx_short2<F> a, hipx_short2<F> b) { return a op b; }
HIPX_SHORT_BINARY(__hadd, +) HIPX_SHORT_BINARY(__hsub, -) HIPX_SHORT_BINARY(__hmul, *) HIPX_SHORT_BINARY(__hdiv, /)
#define HIPX_SHORT_COMPARISON(name, op) HIPX_SHORT bool name(hipx_short<F> a, hipx_short<F> b) { return float(a) op float(b); }
HIPX_SHORT_COMPARISON(__heq, ==) HIPX_SHORT_COMPARISON(__hlt, <) HIPX_SHORT_COMPARISON(__hle, <=)
HIPX_SHORT_COMPARISON(__hgt, >) HIPX_SHORT_COMPARISON(__hge, >=)
HIPX_SHORT bool __hne(hipx_short<F> a, hipx_short<F> b) { return __hlt(a, b) || __hgt(a, b); }
HIPX_SHORT bool __hisnan(hipx_short<F> a) { return !__heq(a, a); }
HIPX_SHORT bool __hisinf(hipx_short<F> a) { return isinf(float(a)); }
HIPX_SHORT hipx_short<F> __hneg(hipx_short<F> a) { return -a; }
HIPX_SHORT hipx_short<F> __habs(hipx_short<F> a) { return a.from_bits(a.data & 0x7fff); }
HIPX_SHORT hipx_short<F> __hmax(hipx_short<F> a, hipx_short<F> b) { return fmaxf(a, b); }
HIPX_SHORT hipx_short<F> __hmin(hipx_short<F> a, hipx_short<F> b) { return fminf(a, b); }
HIPX_SHORT hipx_short<F> __hfma(hipx_short<F> a, hipx_short<F> b, hipx_short<F> c) { return fmaf(a, b, c); }
HIPX_SHORT hipx_short2<F> __hfma2(hipx_short2<F> a, hipx_short2<F> b, hipx_short2<F> c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; }
HIPX_SHORT hipx_short2<F> __hneg2(hipx_short2<F> a) { return {-a.x, -a.y}; }
HIPX_SHORT hipx_short2<F> __habs2(hipx_short2<F> a) { return {__habs(a.x), __habs(a.y)}; }
HIPX_SHORT hipx_short2<F> __lowhigh2highlow(hipx_short2<F> a) { return {a.y, a.x}; }
#define HIPX_SHORT_MATH(name, ...)                                                           \
  HIPX_SHORT hipx_short<F> h##name(hipx_short<F> a) { return __VA_ARGS__(float(a)); }        \
  HIPX_SHORT hipx_short2<F> h2##name(hipx_short2<F> a) { return {h##name(a.x), h##name(a.y)}; }
HIPX_SHORT_MATH(sqrt, sqrtf) HIPX_SHORT_MATH(rsqrt, rsqrtf) HIPX_SHORT_MATH(rcp, 1 /) HIPX_SHORT_MATH(exp, expf)
HIPX_SHORT_MATH(exp2, exp2f) HIPX_SHORT_MATH(log, logf) HIPX_SHORT_MATH(log2, log2f) HIPX_SHORT_MATH(sin, sinf)
HIPX_SHORT_MATH(cos, cosf) HIPX_SHORT_MATH(floor, floorf) HIPX_SHORT_MATH(ceil, ceilf) HIPX_SHORT_MATH(rint, rintf)
HIPX_SHORT float __low2float(hipx_short2<F> a) { return a.x; }
HIPX_SHORT float __high2float(hipx_short2<F> a) { return a.y; }
