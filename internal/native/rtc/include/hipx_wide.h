// The atomics on 64-bit integers that a GPU's own headers leave out. Where the
// vendor has the function, overload resolution prefers it to these templates.
#pragma once

template <class T> struct hipx_wide {};
template <> struct hipx_wide<long> { using type = long; using ordered = long long; };
template <> struct hipx_wide<long long> { using type = long long; using ordered = long long; };
template <> struct hipx_wide<unsigned long> { using type = unsigned long; using ordered = unsigned long long; };
template <> struct hipx_wide<unsigned long long> { using type = unsigned long long; using ordered = unsigned long long; };

#define HIPX_WIDE(name, base, As, operand)                                           \
  template <class T> __device__ inline T name(T* p, typename hipx_wide<T>::type v) { \
    return (T)base((As*)p, operand(As) v);                                           \
  }
#define HIPX_WIDE_ALL(scope)                                                                     \
  HIPX_WIDE(atomicAdd##scope, atomicAdd##scope, unsigned long long, +)                           \
  HIPX_WIDE(atomicSub##scope, atomicAdd##scope, unsigned long long, 0 -)                         \
  HIPX_WIDE(atomicExch##scope, atomicExch##scope, unsigned long long, +)                         \
  HIPX_WIDE(atomicAnd##scope, atomicAnd##scope, unsigned long long, +)                           \
  HIPX_WIDE(atomicOr##scope, atomicOr##scope, unsigned long long, +)                             \
  HIPX_WIDE(atomicXor##scope, atomicXor##scope, unsigned long long, +)                           \
  HIPX_WIDE(atomicMin##scope, atomicMin##scope, typename hipx_wide<T>::ordered, +)               \
  HIPX_WIDE(atomicMax##scope, atomicMax##scope, typename hipx_wide<T>::ordered, +)               \
  template <class T>                                                                             \
  __device__ inline T atomicCAS##scope(T* p, typename hipx_wide<T>::type old,                    \
                                       typename hipx_wide<T>::type v) {                          \
    using U = unsigned long long;                                                                \
    return (T)atomicCAS##scope((U*)p, (U)old, (U)v);                                             \
  }
HIPX_WIDE_ALL()
HIPX_WIDE_ALL(_system)
#undef HIPX_WIDE_ALL
#undef HIPX_WIDE
