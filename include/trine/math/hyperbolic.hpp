// Hyperbolic functions and their inverses, from exp and log1p in extra precision.
#pragma once

#include <trine/math/exp.hpp>
#include <trine/math/log.hpp>

namespace trine::detail::elementary {

// Below this, x^3 is lost beside x; above its inverse, 1 is lost beside x^2.
template <Real T>
inline constexpr T linear_limit = by_type<T>(0x1p-12, 0x1p-26);

// (exp(a) + sign * exp(-a)) / 2, for a >= 0.
template <Real T>
TRINE_HD TRINE_INLINE T mean_of_exponentials(T a, T sign) {
  const auto [r, scale] = split_exp(a);
  const Wide<T> rising = normalized(ordered_sum(T{1}, reduced_expm1(r)));
  const Wide<T> falling = Wide<T>{sign * scale.inverse() * scale.inverse(), 0} / rising;
  const Wide<T> sum = ordered_sum(rising.hi, falling);
  return scale.times((sum.hi + (sum.lo + rising.lo)) * T{0.5});
}

template <Real T>
TRINE_HD TRINE_INLINE T sinh(T x) {
  const T result = copysign(mean_of_exponentials(abs(x), T{-1}), x);
  return abs(x) < linear_limit<T> ? x : result;
}

template <Real T>
TRINE_HD TRINE_INLINE T cosh(T x) {
  return mean_of_exponentials(abs(x), T{1});
}

// expm1(2x) / (expm1(2x) + 2), with both sides divided by 2^n.
template <Real T>
TRINE_HD TRINE_INLINE T tanh(T x) {
  const T a = abs(x);
  const auto [r, scale] = split_exp(a + a);
  const T unit = scale.inverse();
  const Wide<T> dividend = ordered_sum(1 - unit, reduced_expm1(r));
  const T ratio = moderate_ratio(dividend, dividend + 2 * unit);
  return copysign(a > by_type<T>(9.02, 19.07) ? T{1} : ratio, x);
}

// log(a + sqrt(a^2 +- 1)), given the argument of that logarithm less 1.
template <Real T>
TRINE_HD TRINE_INLINE T area(T a, Wide<T> excess) {
  const bool large = a > 1 / linear_limit<T>;
  const T logarithm = log1p(select(large, Wide<T>{a - 1, 0}, excess));
  return large ? logarithm + ln_2<T>().hi : logarithm;
}

template <Real T>
TRINE_HD TRINE_INLINE T asinh(T x) {
  const T a = abs(x);
  return copysign(area(a, ordered_sum(a, a * a / (1 + sqrt(fma(a, a, T{1}))))), x);
}

template <Real T>
TRINE_HD TRINE_INLINE T acosh(T x) {
  const T result = area(x, ordered_sum(sqrt(fma(x, x, T{-1})), x - 1));
  return choose(x < 1, Format<T>::nan, result);
}

// log1p(2x / (1 - x)) / 2.
template <Real T>
TRINE_HD TRINE_INLINE T atanh(T x) {
  const T a = abs(x);
  const T inside = log1p(Wide<T>{a + a, 0} / ordered_sum(T{1}, -a)) * T{0.5};
  const T outside = a == 1 ? Format<T>::infinity : Format<T>::nan;
  return copysign(a < 1 ? inside : outside, x);
}

}  // namespace trine::detail::elementary

namespace trine::math {

template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T sinh(A x) {
  return detail::elementary::sinh(static_cast<T>(x));
}

template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T cosh(A x) {
  return detail::elementary::cosh(static_cast<T>(x));
}

template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T tanh(A x) {
  return detail::elementary::tanh(static_cast<T>(x));
}

template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T asinh(A x) {
  return detail::elementary::asinh(static_cast<T>(x));
}

template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T acosh(A x) {
  return detail::elementary::acosh(static_cast<T>(x));
}

template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T atanh(A x) {
  return detail::elementary::atanh(static_cast<T>(x));
}

}  // namespace trine::math
