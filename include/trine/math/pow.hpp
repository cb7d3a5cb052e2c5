// pow, as exp(y * log|x|) with the product carried in extra precision.
#pragma once

#include <trine/math/exp.hpp>
#include <trine/math/log.hpp>
#include <trine/math/rounding.hpp>

namespace trine::detail::elementary {

template <Real T>
TRINE_HD TRINE_INLINE T pow(T x, T y) {
  const T a = abs(x);
  const Wide<T> logarithm = wide_log(a);
  const Wide<T> product = Wide<T>{with_log_limits(a, logarithm.hi), logarithm.lo} * y;
  const T general = rounded(split_exp(product.hi, product.lo));
  const T unless_square = y == 0 || a == 1 ? T{1} : general;
  const T magnitude = y == 2 ? x * x : unless_square;

  // y's distance from an even integer is 1 if y is odd. It is a NaN if y is not finite.
  const T parity = abs(fma(math::rint(y * T{0.5}), T{-2}, y));
  const T signed_result = parity == 1 ? copysign(magnitude, x) : magnitude;
  const bool complex_result = x < 0 && x > -Format<T>::infinity && math::rint(y) != y;
  return complex_result ? Format<T>::nan : signed_result;
}

}  // namespace trine::detail::elementary

namespace trine::math {

// pow(x, 2) is x * x.
template <detail::Arithmetic A, detail::Arithmetic B, class T = detail::Promoted<A, B>>
TRINE_HD TRINE_INLINE T pow(A x, B y) {
  return detail::elementary::pow(static_cast<T>(x), static_cast<T>(y));
}

}  // namespace trine::math
