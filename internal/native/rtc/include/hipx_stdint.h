// What <cstdint> and <cinttypes> have beyond the prelude's integers.
#pragma once

#define HIPX_INTEGERS(bits, fast)                                         \
  typedef int##bits##_t int_least##bits##_t;                              \
  typedef uint##bits##_t uint_least##bits##_t;                            \
  typedef int##fast##_t int_fast##bits##_t;                               \
  typedef uint##fast##_t uint_fast##bits##_t;                             \
  namespace std {                                                         \
  using ::int_least##bits##_t, ::uint_least##bits##_t, ::int_fast##bits##_t, ::uint_fast##bits##_t; \
  }
HIPX_INTEGERS(8, 8) HIPX_INTEGERS(16, 64) HIPX_INTEGERS(32, 64) HIPX_INTEGERS(64, 64)
typedef long intmax_t;
typedef unsigned long uintmax_t;

#define INT32_C(n) n
#define UINT32_C(n) n##U
#define INT64_C(n) n##L
#define UINT64_C(n) n##UL
#define PRId32 "d"
#define PRIu32 "u"
#define PRIx32 "x"
#define PRId64 "ld"
#define PRIu64 "lu"
#define PRIx64 "lx"
