// The operators of reductions and scans.
#ifndef ROCSHMEM_OPERATORS_HPP
#define ROCSHMEM_OPERATORS_HPP
#include <rocshmem/barrier.hpp>

namespace rs {

// Arithmetic<T>::type is what T is worked on as. Unsigned integers wrap as Go's do.
template <class T> struct Arithmetic { typedef float type; };
template <> struct Arithmetic<double> { typedef double type; };
#define RS_ARITHMETIC(T, U) \
  template <> struct Arithmetic<signed T> { typedef U type; }; \
  template <> struct Arithmetic<unsigned T> { typedef U type; };
template <> struct Arithmetic<char> { typedef unsigned type; };
RS_ARITHMETIC(char, unsigned)
RS_ARITHMETIC(short, unsigned)
RS_ARITHMETIC(int, unsigned)
RS_ARITHMETIC(long, unsigned long)
RS_ARITHMETIC(long long, unsigned long long)
#undef RS_ARITHMETIC

template <class T> constexpr bool is_real = typename Arithmetic<T>::type(0.5) != 0;

// Picks as Go's min and max do: NaN if either is, and -0 is below 0.
template <bool least, class T> RS_INLINE T extreme(T a, T b) {
  if constexpr (is_real<T>) {
    typedef typename Arithmetic<T>::type R;
    R x = (R)a, y = (R)b;
    bool negative = bits<typename Unsigned<sizeof(R)>::type>(x) >> (8 * sizeof(R) - 1);
    return x != x || (x == y ? negative == least : least ? x < y : x > y) ? a : b;
  } else {
    return (least ? b < a : b > a) ? b : a;
  }
}

#define RS_OPERATOR(NAME, CODE, RESULT)                  \
  struct NAME {                                          \
    enum { code = CODE };                                \
    template <class T> static RS_INLINE T of(T a, T b) { \
      typedef typename Arithmetic<T>::type A;            \
      return (T)(RESULT);                                \
    }                                                    \
  };
RS_OPERATOR(Sum, OP_SUM, (A)a + (A)b)
RS_OPERATOR(Prod, OP_PROD, (A)a * (A)b)
RS_OPERATOR(Min, OP_MIN, extreme<true>(a, b))
RS_OPERATOR(Max, OP_MAX, extreme<false>(a, b))
RS_OPERATOR(And, OP_AND, (A)a & (A)b)
RS_OPERATOR(Or, OP_OR, (A)a | (A)b)
RS_OPERATOR(Xor, OP_XOR, (A)a ^ (A)b)
#undef RS_OPERATOR

} // namespace rs
#endif
