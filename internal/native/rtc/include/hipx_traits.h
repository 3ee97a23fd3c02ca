// The most common parts of <type_traits>, which the GPUs' compilers lack. Where hiprtc
// declares one itself, std:: finds that one.
#pragma once

namespace std {
namespace hipx {
template <class T, T v> struct integral_constant {
  static constexpr T value = v;
  using type = integral_constant;
  constexpr operator T() const { return v; }
};
template <bool v> using bool_constant = integral_constant<bool, v>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

template <bool, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
template <bool b, class T = void> using enable_if_t = typename enable_if<b, T>::type;
template <bool, class A, class B> struct conditional { using type = A; };
template <class A, class B> struct conditional<false, A, B> { using type = B; };
template <bool b, class A, class B> using conditional_t = typename conditional<b, A, B>::type;
template <class...> using void_t = void;

#define HIPX_REMOVE(name, with)                                   \
  template <class T> struct name { using type = T; };             \
  template <class T> struct name<with> { using type = T; };       \
  template <class T> using name##_t = typename name<T>::type;
HIPX_REMOVE(remove_const, const T)
HIPX_REMOVE(remove_volatile, volatile T)
HIPX_REMOVE(remove_pointer, T*)
HIPX_REMOVE(remove_reference, T&)
template <class T> struct remove_reference<T&&> { using type = T; };
template <class T> struct remove_cv : remove_const<remove_volatile_t<T>> {};
template <class T> using remove_cv_t = typename remove_cv<T>::type;
template <class T> __device__ T decayed(T);
template <class T> __device__ T&& declval();
template <class T> struct decay { using type = decltype(decayed(declval<T>())); };
template <class T> using decay_t = typename decay<T>::type;

template <class A, class B> inline constexpr bool is_same_v = false;
template <class A> inline constexpr bool is_same_v<A, A> = true;
template <class A, class B> struct is_same : bool_constant<is_same_v<A, B>> {};
template <class T, class... Any> inline constexpr bool among = (is_same_v<remove_cv_t<T>, Any> || ...);

#define HIPX_TRAIT(name, ...)                                      \
  template <class T> inline constexpr bool name##_v = __VA_ARGS__; \
  template <class T> struct name : bool_constant<name##_v<T>> {};
HIPX_TRAIT(is_unsigned, among<T, bool, unsigned char, unsigned short, unsigned, unsigned long, unsigned long long>)
HIPX_TRAIT(is_floating_point, among<T, float, double>)
HIPX_TRAIT(is_signed, is_floating_point_v<T> || among<T, char, signed char, short, int, long, long long>)
HIPX_TRAIT(is_arithmetic, is_signed_v<T> || is_unsigned_v<T>)
HIPX_TRAIT(is_integral, is_arithmetic_v<T> && !is_floating_point_v<T>)
HIPX_TRAIT(is_pointer, !is_same_v<remove_pointer_t<remove_cv_t<T>>, remove_cv_t<T>>)
HIPX_TRAIT(is_const, is_same_v<T, const T>)
HIPX_TRAIT(is_void, among<T, void>)
HIPX_TRAIT(is_enum, __is_enum(T))
HIPX_TRAIT(is_trivially_copyable, __is_trivially_copyable(T))
}  // namespace hipx
using namespace hipx;
}  // namespace std
