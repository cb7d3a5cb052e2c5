// Inverse trigonometric functions. Each is a multiple of pi / 4 plus a series in a number up to
// 1/2.
#pragma once

#include <trine/math/coefficients/constants.hpp>
#include <trine/math/coefficients/inverse_trig.hpp>
#include <trine/math/wide.hpp>

namespace trine::detail::elementary {

// eighths * pi / 4 + rest, where the first term is zero or the larger.
template <Real T>
TRINE_HD TRINE_INLINE T add_eighths_of_turn(T eighths, Wide<T> rest) {
  constexpr Wide<T> eighth{pi<T>().hi / 4, pi<T>().lo / 4};
  const T sum = fma(eighths, eighth.hi, rest.hi);
  return sum + (fma(eighths, eighth.lo, fma(eighths, eighth.hi, -sum) + rest.hi) + rest.lo);
}

// asin(a) for a up to 1/2. Above that acos(a), which is 2 asin(sqrt((1 - a) / 2)).
template <Real T>
TRINE_HD TRINE_INLINE Wide<T> smaller_arc(T a) {
  const bool low = a <= T{0.5};
  const T versine = fma(a, T{-0.5}, T{0.5});
  const T square = low ? a * a : versine;
  const Wide<T> head = select(low, Wide<T>{a, 0}, extended_sqrt(4 * versine));
  return {head.hi, fma(head.hi * square, asin_tail(square), head.lo)};
}

template <Real T>
TRINE_HD TRINE_INLINE T asin(T x) {
  const T a = abs(x);
  return copysign(add_eighths_of_turn(a <= T{0.5} ? T{0} : T{-2}, smaller_arc(a)), x);
}

// The sum comes out negated where that spares negating the arc.
template <Real T>
TRINE_HD TRINE_INLINE T acos(T x) {
  const T a = abs(x);
  const T two = copysign(T{2}, x);
  return abs(add_eighths_of_turn(a <= T{0.5} ? -two : two - 2, smaller_arc(a)));
}

// The angle of the point (x, y) for y >= 0, from the smaller and the larger of |x| and y.
// `steep` says that y is the larger; `side` is 1 for a positive x and -1 for a negative one.
// Near the diagonal, the series measures from there.
template <Real T>
TRINE_HD TRINE_INLINE T polar_angle(T smaller, T larger, bool steep, T side) {
  const T diagonal = smaller + smaller > larger ? T{1} : T{0};
  const T dividend = fma(-diagonal, larger, smaller);
  const Wide<T> divisor = ordered_fma(diagonal, smaller, larger);
  const T t = dividend / divisor.hi;
  const T t_low = fma(-t, divisor.lo, fma(-t, divisor.hi, dividend)) * rough_reciprocal(divisor.hi);
  const T square = t * t;
  const T tail = fma(t * square, atan_tail(square), fma(-square, t_low, t_low));
  // The sum comes out negated where that spares negating the series.
  const T axis = steep ? -2 * side : fma(side, T{2}, T{-2});
  return abs(add_eighths_of_turn(axis + diagonal, Wide<T>{t, tail}));
}

template <Real T>
TRINE_HD TRINE_INLINE T atan(T x) {
  const T a = abs(x);
  const bool steep = a > 1;
  const T capped = a > T{0x1p60} ? T{0x1p60} : a;
  return copysign(polar_angle(steep ? T{1} : a, steep ? capped : T{1}, steep, T{1}), x);
}

template <Real T>
TRINE_HD TRINE_INLINE T atan2(T y, T x) {
  using F = Format<T>;
  const bool steep = abs(y) > abs(x);
  const T smaller = steep ? abs(x) : abs(y);
  const T larger = steep ? abs(y) : abs(x);
  // The scale keeps the sum from overflowing and the division's residual from underflowing. The
  // smallest normal number then matters only to a larger side of 0.
  constexpr T middle = power_of_two<T>(F::exponent_bias / 2);
  const T scale = larger > middle ? T{0x1p-8} : middle * T{0x1p-4};
  const bool infinite = larger == F::infinity;
  const T beside_infinity = smaller == F::infinity ? T{1} : smaller * 0;
  const T angle = polar_angle(infinite ? beside_infinity : smaller * scale,
                              infinite ? T{1} : fma(larger, scale, F::smallest_normal), steep,
                              copysign(T{1}, x));
  return copysign(angle, y);
}

}  // namespace trine::detail::elementary

namespace trine::math {

template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T asin(A x) {
  return detail::elementary::asin(static_cast<T>(x));
}

template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T acos(A x) {
  return detail::elementary::acos(static_cast<T>(x));
}

template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T atan(A x) {
  return detail::elementary::atan(static_cast<T>(x));
}

// The angle of the point (x, y), from -pi to pi.
template <detail::Arithmetic A, detail::Arithmetic B, class T = detail::Promoted<A, B>>
TRINE_HD TRINE_INLINE T atan2(A y, B x) {
  return detail::elementary::atan2(static_cast<T>(y), static_cast<T>(x));
}

}  // namespace trine::math
