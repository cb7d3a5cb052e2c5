// Roots other than sqrt.
#pragma once

#include <trine/math/coefficients/root.hpp>
#include <trine/math/log.hpp>
#include <trine/math/wide.hpp>

namespace trine::detail::elementary {

// sqrt(1 / x), because the root halves the error of the division. The scale keeps 1 / x normal.
template <Real T>
TRINE_HD TRINE_INLINE T rsqrt(T x) {
  const T a = abs(x);
  const T root = sqrt((a < 1 ? T{0x1p-64} : T{0x1p64}) / a) * (a < 1 ? T{0x1p32} : T{0x1p-32});
  return x < 0 ? Format<T>::nan : copysign(root, x);
}

// With |x| = 8^q * m, a guess at m^(-1/3) leads to a Newton step with an exact residual.
template <Real T>
TRINE_HD TRINE_INLINE T cbrt(T x) {
  constexpr T third = T{1} / 3;
  const T a = abs(x);
  const auto [e, mantissa] = factor(a, 1.0f);
  const T q = fma(e, third, rounder<T>);
  const T rest = fma(q - rounder<T>, T{-3}, e);  // -1, 0 or 1
  const T m = mantissa * polynomial(rest, T{1}, T{0.75}, T{0.25});

  T inverse = inverse_cbrt_guess(mantissa) * inverse_cbrt_of_power(rest);
  if constexpr (!is_float<T>) {
    inverse = fma(inverse * third, fma(-(m * inverse), inverse * inverse, T{1}), inverse);
  }
  const T inverse_square = inverse * inverse;
  const T guess = m * inverse_square;
  const Wide<T> square = exact_product(guess, guess);
  const T residual = fma(-square.lo, guess, fma(-square.hi, guess, m));
  const T root = fma(residual, inverse_square * third, guess);

  const T result = from_bits<T>(to_bits(root) + (to_bits(q) << Format<T>::mantissa_bits));
  return a > 0 && a < Format<T>::infinity ? copysign(result, x) : x;
}

template <Real T>
TRINE_HD TRINE_INLINE T hypot(T x, T y) {
  using F = Format<T>;
  const T a = abs(x);
  const T b = abs(y);
  const T larger = a > b ? a : b;
  const T smaller = a > b ? b : a;
  // Only the top three bits of the exponent are undone, so both factors are normal numbers.
  constexpr Bits<T> coarse = F::exponent_mask & ~(F::exponent_mask >> 3);
  const Bits<T> up = (to_bits(larger) & coarse) | (F::sign_mask >> 4);
  const T down = from_bits<T>(2 * to_bits(T{1}) - up);

  const Wide<T> square = exact_product(larger * down, larger * down);
  const Wide<T> sum = ordered_fma(smaller * down, smaller * down, square.hi);
  const T result = rounded(extended_sqrt(sum.hi, sum.lo + square.lo)) * from_bits<T>(up);
  return a == F::infinity || b == F::infinity ? F::infinity : result;
}

}  // namespace trine::detail::elementary

namespace trine::math {

// 1 / sqrt(x).
template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T rsqrt(A x) {
  return detail::elementary::rsqrt(static_cast<T>(x));
}

template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T cbrt(A x) {
  return detail::elementary::cbrt(static_cast<T>(x));
}

// sqrt(x * x + y * y), with no overflow or underflow on the way.
template <detail::Arithmetic A, detail::Arithmetic B, class T = detail::Promoted<A, B>>
TRINE_HD TRINE_INLINE T hypot(A x, B y) {
  return detail::elementary::hypot(static_cast<T>(x), static_cast<T>(y));
}

}  // namespace trine::math
