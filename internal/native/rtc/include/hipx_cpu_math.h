// A GPU's mathematical functions and bit intrinsics, for the CPU. Those that are
// templates for no other reason give way to a kernel's own function of the same name.
#pragma once

extern "C" {
int abs(int) noexcept;
long labs(long) noexcept;
long long llabs(long long) noexcept;
#define HIPX_MATH1(name) double name(double) noexcept; float name##f(float) noexcept;
#define HIPX_MATH2(name) double name(double, double) noexcept; float name##f(float, float) noexcept;
HIPX_MATH1(sqrt) HIPX_MATH1(cbrt) HIPX_MATH1(fabs) HIPX_MATH1(floor) HIPX_MATH1(ceil) HIPX_MATH1(round)
HIPX_MATH1(trunc) HIPX_MATH1(rint) HIPX_MATH1(exp) HIPX_MATH1(exp2) HIPX_MATH1(log) HIPX_MATH1(log2)
HIPX_MATH1(log10) HIPX_MATH1(sin) HIPX_MATH1(cos) HIPX_MATH1(tan) HIPX_MATH1(asin) HIPX_MATH1(acos)
HIPX_MATH1(atan) HIPX_MATH1(tanh) HIPX_MATH1(erf) HIPX_MATH1(erfc) HIPX_MATH1(sinh) HIPX_MATH1(cosh)
HIPX_MATH1(asinh) HIPX_MATH1(acosh) HIPX_MATH1(atanh) HIPX_MATH1(expm1) HIPX_MATH1(log1p) HIPX_MATH1(exp10)
HIPX_MATH1(lgamma) HIPX_MATH1(tgamma) HIPX_MATH1(nearbyint) HIPX_MATH1(logb)
HIPX_MATH2(pow) HIPX_MATH2(fmin) HIPX_MATH2(fmax) HIPX_MATH2(fmod) HIPX_MATH2(atan2) HIPX_MATH2(hypot)
HIPX_MATH2(copysign) HIPX_MATH2(fdim) HIPX_MATH2(remainder) HIPX_MATH2(nextafter)
#define HIPX_MATH(T, f)                                                                             \
  T fma##f(T, T, T) noexcept; T ldexp##f(T, int) noexcept; T scalbn##f(T, int) noexcept;            \
  T frexp##f(T, int*) noexcept; T modf##f(T, T*) noexcept; void sincos##f(T, T*, T*) noexcept;      \
  long lround##f(T) noexcept; long long llround##f(T) noexcept; long lrint##f(T) noexcept;          \
  long long llrint##f(T) noexcept; int ilogb##f(T) noexcept;
HIPX_MATH(double, ) HIPX_MATH(float, f)
}
inline float rsqrtf(float x) { return 1 / sqrtf(x); }
inline double rsqrt(double x) { return 1 / sqrt(x); }
template <class A, class B> constexpr auto min(A a, B b) { return b < a ? b : a; }
template <class A, class B> constexpr auto max(A a, B b) { return a < b ? b : a; }

#define HIPX_WEAK template <int = 0> inline
// Without these, abs would cut its argument to an int.
HIPX_WEAK long abs(long x) { return labs(x); }
HIPX_WEAK long long abs(long long x) { return llabs(x); }
HIPX_WEAK float abs(float x) { return fabsf(x); }
HIPX_WEAK double abs(double x) { return fabs(x); }
template <class T> inline auto abs(T x) -> decltype(int(x << 0)) { return abs(int(x)); }
HIPX_WEAK bool isnan(double x) { return __builtin_isnan(x); }
HIPX_WEAK bool isinf(double x) { return __builtin_isinf(x); }
HIPX_WEAK bool isfinite(double x) { return __builtin_isfinite(x); }
HIPX_WEAK bool signbit(double x) { return __builtin_signbit(x); }

// As on a GPU, a function of floats gives a float.
template <class T> struct hipx_float {};
template <> struct hipx_float<float> { using type = float; };
#define HIPX_FLOAT(name) template <class... T> inline auto name(T... x) -> decltype((typename hipx_float<T>::type(), ...)) { return name##f(x...); }
HIPX_FLOAT(sqrt) HIPX_FLOAT(rsqrt) HIPX_FLOAT(cbrt) HIPX_FLOAT(fabs) HIPX_FLOAT(floor) HIPX_FLOAT(ceil) HIPX_FLOAT(round)
HIPX_FLOAT(trunc) HIPX_FLOAT(rint) HIPX_FLOAT(exp) HIPX_FLOAT(exp2) HIPX_FLOAT(expm1) HIPX_FLOAT(log) HIPX_FLOAT(log2)
HIPX_FLOAT(log10) HIPX_FLOAT(log1p) HIPX_FLOAT(sin) HIPX_FLOAT(cos) HIPX_FLOAT(tan) HIPX_FLOAT(tanh) HIPX_FLOAT(erf)
HIPX_FLOAT(pow) HIPX_FLOAT(fmin) HIPX_FLOAT(fmax) HIPX_FLOAT(fmod) HIPX_FLOAT(atan2) HIPX_FLOAT(copysign) HIPX_FLOAT(fma)

#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf powf
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __sincosf sincosf
#define __fsqrt_rn sqrtf
#define __frsqrt_rn rsqrtf
#define __fmaf_rn fmaf
HIPX_WEAK float __saturatef(float x) { return x > 0 ? fminf(x, 1) : 0; }
HIPX_WEAK float __fdividef(float a, float b) { return a / b; }
HIPX_WEAK float fdividef(float a, float b) { return a / b; }
#define HIPX_ROUNDED(T, t)                                 \
  HIPX_WEAK T __##t##add_rn(T a, T b) { return a + b; }    \
  HIPX_WEAK T __##t##sub_rn(T a, T b) { return a - b; }    \
  HIPX_WEAK T __##t##mul_rn(T a, T b) { return a * b; }    \
  HIPX_WEAK T __##t##div_rn(T a, T b) { return a / b; }    \
  HIPX_WEAK T __##t##rcp_rn(T x) { return 1 / x; }
HIPX_ROUNDED(float, f) HIPX_ROUNDED(double, d)
HIPX_WEAK double __dsqrt_rn(double x) { return sqrt(x); }
HIPX_WEAK double __fma_rn(double a, double b, double c) { return fma(a, b, c); }
HIPX_WEAK float __double2float_rn(double x) { return x; }

// A GPU's conversion saturates, and makes 0 of NaN.
template <class T> T hipx_saturated(double x, T low, T high) { return x != x ? 0 : x <= low ? low : x >= high ? high : T(x); }
#define HIPX_CONVERSIONS(Real, name, T, low, high)                                             \
  HIPX_WEAK Real __##name##2##Real##_rn(T x) { return x; }                                     \
  HIPX_WEAK T __##Real##2##name##_rz(Real x) { return hipx_saturated<T>(x, low, high); }       \
  HIPX_WEAK T __##Real##2##name##_rn(Real x) { return hipx_saturated<T>(rint(x), low, high); }  \
  HIPX_WEAK T __##Real##2##name##_rd(Real x) { return hipx_saturated<T>(floor(x), low, high); } \
  HIPX_WEAK T __##Real##2##name##_ru(Real x) { return hipx_saturated<T>(ceil(x), low, high); }
#define HIPX_CONVERSIONS_OF(Real)                                 \
  HIPX_CONVERSIONS(Real, int, int, INT32_MIN, INT32_MAX)          \
  HIPX_CONVERSIONS(Real, uint, unsigned, 0, UINT32_MAX)           \
  HIPX_CONVERSIONS(Real, ll, long long, INT64_MIN, INT64_MAX)     \
  HIPX_CONVERSIONS(Real, ull, unsigned long long, 0, UINT64_MAX)
HIPX_CONVERSIONS_OF(float) HIPX_CONVERSIONS_OF(double)

inline int __float_as_int(float x) { return hipx_bits<int>(x); }
inline unsigned __float_as_uint(float x) { return hipx_bits<unsigned>(x); }
inline float __int_as_float(int x) { return hipx_bits<float>(x); }
inline float __uint_as_float(unsigned x) { return hipx_bits<float>(x); }
inline long long __double_as_longlong(double x) { return hipx_bits<long long>(x); }
inline double __longlong_as_double(long long x) { return hipx_bits<double>(x); }
HIPX_WEAK int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
HIPX_WEAK int __double2loint(double x) { return __double_as_longlong(x); }
HIPX_WEAK double __hiloint2double(int high, int low) { return hipx_bits<double>((unsigned long)high << 32 | (unsigned)low); }

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
HIPX_WEAK unsigned long long __brevll(unsigned long long x) {
  unsigned long long reversed = 0;
  for (int i = 0; i < 64; i++) reversed = reversed << 1 | (x >> i & 1);
  return reversed;
}
HIPX_WEAK unsigned __brev(unsigned x) { return __brevll(x) >> 32; }
HIPX_WEAK unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  unsigned long long bytes = (unsigned long long)high << 32 | low;
  unsigned result = 0;
  for (int i = 0; i < 4; i++) result |= unsigned(bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
  return result;
}
HIPX_WEAK unsigned __funnelshift_l(unsigned low, unsigned high, unsigned n) { return ((unsigned long long)high << 32 | low) << n % 32 >> 32; }
HIPX_WEAK unsigned __funnelshift_r(unsigned low, unsigned high, unsigned n) { return ((unsigned long long)high << 32 | low) >> n % 32; }
HIPX_WEAK int __mul24(int a, int b) { return (long long)(int(unsigned(a) << 8) >> 8) * (int(unsigned(b) << 8) >> 8); }
HIPX_WEAK unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
HIPX_WEAK int __mulhi(int a, int b) { return (long long)a * b >> 32; }
HIPX_WEAK unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
HIPX_WEAK long long __mul64hi(long long a, long long b) { return (__int128)a * b >> 64; }
HIPX_WEAK unsigned long long __umul64hi(unsigned long long a, unsigned long long b) { return (unsigned __int128)a * b >> 64; }
