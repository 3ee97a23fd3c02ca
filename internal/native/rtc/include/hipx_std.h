// Common functions under their names in std. Where the standard library declares one
// itself, std:: finds that one.
#pragma once

namespace std {
namespace hipx {
using ::abs, ::ceil, ::cos, ::exp, ::fabs, ::floor, ::fmax, ::fmin, ::isfinite, ::isinf, ::isnan, ::log, ::max, ::memcpy, ::min;
using ::pow, ::round, ::sin, ::sqrt, ::tanh;
}
using namespace hipx;
}
