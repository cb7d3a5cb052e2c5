// Rounding to a whole number. Each result is exact and keeps the sign of its argument.
#pragma once

#include <trine/core/config.hpp>
#include <trine/math/exact.hpp>
#include <trine/math/scalar.hpp>

namespace trine::math {

template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T floor(A x) {
  TRINE_RETURN_NATIVE(T, floor, static_cast<T>(x))
}

template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T ceil(A x) {
  TRINE_RETURN_NATIVE(T, ceil, static_cast<T>(x))
}

template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T trunc(A x) {
  TRINE_RETURN_NATIVE(T, trunc, static_cast<T>(x))
}

// To the nearest, ties to even.
template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T rint(A x) {
  TRINE_RETURN_NATIVE(T, rint, static_cast<T>(x))
}

// To the nearest, ties away from zero.
template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T round(A x) {
  // Adding 0.5 itself would carry the number just below 0.5 up to 1.
  constexpr T below_half = detail::from_bits<T>(detail::to_bits(T{0.5}) - 1);
  const auto value = static_cast<T>(x);
  return math::trunc(value + math::copysign(below_half, value));
}

}  // namespace trine::math
