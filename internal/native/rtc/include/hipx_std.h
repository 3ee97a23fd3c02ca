// Common functions under their names in std. Where the standard library declares one
// itself, std:: finds that one.
#pragma once

namespace std {
namespace hipx {
using ::abs, ::ceil, ::cos, ::exp, ::fabs, ::floor, ::fmax, ::fmin, ::isfinite, ::isinf, ::isnan, ::log, ::max, ::memcpy, ::min;
using ::pow, ::round, ::sin, ::sqrt, ::tanh, ::acos, ::asin, ::atan, ::atan2, ::cbrt, ::copysign, ::cosh, ::erf, ::erfc, ::exp2, ::expm1;
using ::fma, ::fmod, ::hypot, ::ldexp, ::log10, ::log1p, ::log2, ::lround, ::memset, ::printf, ::rint, ::signbit, ::sinh, ::tan, ::trunc;
}
using namespace hipx;
}
