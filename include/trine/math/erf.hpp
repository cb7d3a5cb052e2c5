// The error function and its complement.
#pragma once

#include <trine/math/coefficients/erf.hpp>
#include <trine/math/exp.hpp>

namespace trine::detail::elementary {

// erfc(a) for a >= 0. (1 + 2a) exp(a^2) erfc(a) is a smooth function of (a - k) / (a + k), as
// Shepherd and Laframboise found.
template <Real T>
TRINE_HD TRINE_INLINE T gaussian_tail(T a) {
  constexpr T k = by_type<T>(2, 4);
  const T t = rounded(exact_sum(a, -k) / exact_sum(a, k));
  const Wide<T> ratio = ordered_sum(T{1}, erfc_tail(t)) / exact_sum(T{1}, a + a);
  const Wide<T> exponent = exact_product(a, -a);
  const auto [r, scale] = split_exp(exponent.hi, exponent.lo);
  return scale.times(rounded(ratio * normalized(reduced_exp(r))));
}

template <Real T>
TRINE_HD TRINE_INLINE T erf(T x) {
  const T a = abs(x);
  const T near_zero = fma(a, erf_tail(a * a), a);
  return copysign(a < 1 ? near_zero : 1 - gaussian_tail(a), x);
}

template <Real T>
TRINE_HD TRINE_INLINE T erfc(T x) {
  const T tail = gaussian_tail(abs(x));
  return x < 0 ? 2 - tail : tail;
}

}  // namespace trine::detail::elementary

namespace trine::math {

template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T erf(A x) {
  return detail::elementary::erf(static_cast<T>(x));
}

// 1 - erf(x), accurate for large x too.
template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T erfc(A x) {
  return detail::elementary::erfc(static_cast<T>(x));
}

}  // namespace trine::math
