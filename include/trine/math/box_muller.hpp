// The Box-Muller transform behind Random::normal.
//
// Random streams never change, while the last bit of math::log or math::sincos may between
// versions. So this file has its own plain series for its narrow ranges. Its results are frozen.
#pragma once

#include <trine/core/config.hpp>
#include <trine/math/exact.hpp>
#include <trine/math/rounding.hpp>
#include <trine/math/scalar.hpp>

namespace trine::detail {

// 1/N + z/(N + 2) + z^2/(N + 4) + ... up to the divisor Last.
template <int N, int Last, Real T>
TRINE_HD TRINE_INLINE T reciprocal_series(T z) {
  constexpr T coefficient = T{1} / N;
  if constexpr (N == Last) {
    return coefficient;
  } else {
    return math::fma(reciprocal_series<N + 2, Last>(z), z, coefficient);
  }
}

template <int N>
inline constexpr double factorial = N * factorial<N - 1>;
template <>
inline constexpr double factorial<0> = 1;

// 1/N! + z/(N + 2)! + z^2/(N + 4)! + ... up to the divisor Last!.
template <int N, int Last, Real T>
TRINE_HD TRINE_INLINE T factorial_series(T z) {
  constexpr auto coefficient = static_cast<T>(1 / factorial<N>);
  if constexpr (N == Last) {
    return coefficient;
  } else {
    return math::fma(factorial_series<N + 2, Last>(z), z, coefficient);
  }
}

// sqrt(-2 log u), for a normal number u in (0, 1].
template <Real T>
TRINE_HD TRINE_INLINE T gaussian_radius(T u) {
  // u = m / 2^halvings with m in (0.7, 1.4], and log m = 2 atanh((m - 1) / (m + 1)).
  const Bits<T> exponent_gap =
      (to_bits(static_cast<T>(1.4)) - to_bits(u)) & Format<T>::exponent_mask;
  const T m = from_bits<T>(to_bits(u) + exponent_gap);
  const auto halvings = static_cast<T>(static_cast<int>(exponent_gap >> Format<T>::mantissa_bits));
  const T s = (1 - m) / (1 + m);
  const T atanh = s * reciprocal_series<1, (sizeof(T) == 4 ? 9 : 21)>(s * s);
  constexpr auto log_of_4 = static_cast<T>(1.3862943611198906);
  return math::sqrt(math::fma(halvings, log_of_4, 4 * atanh));
}

template <class T>
struct NormalPair {
  T first;
  T second;
};

// sqrt(-2 log u) times cos(2 pi turn) and times sin(2 pi turn), for a turn in [0, 1).
template <Real T>
TRINE_HD TRINE_INLINE NormalPair<T> box_muller(T u, T turn) {
  constexpr auto right_angle = static_cast<T>(1.5707963267948966);
  constexpr int degree = sizeof(T) == 4 ? 10 : 16;
  const T quadrant = math::rint(4 * turn);  // 0 to 4
  const T angle = (4 * turn - quadrant) * right_angle;
  const T z = -angle * angle;
  const T cosine = factorial_series<0, degree>(z);
  const T sine = angle * factorial_series<1, degree - 1>(z);
  const T radius = gaussian_radius(u);
  const T reach = math::abs(quadrant - T{2.5}) < 1 ? -radius : radius;
  const bool odd = math::abs(quadrant - 2) == 1;
  return {reach * (odd ? -sine : cosine), reach * (odd ? cosine : sine)};
}

}  // namespace trine::detail
