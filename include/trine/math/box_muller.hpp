// The Box-Muller transform behind Random::normal. Its results are frozen.
#pragma once

#include <trine/core/config.hpp>
#include <trine/math/exact.hpp>
#include <trine/math/frozen.hpp>
#include <trine/math/rounding.hpp>
#include <trine/math/scalar.hpp>

namespace trine::detail {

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
  const T radius = math::sqrt(minus_two_log(u));
  const T reach = math::abs(quadrant - T{2.5}) < 1 ? -radius : radius;
  const bool odd = math::abs(quadrant - 2) == 1;
  return {reach * (odd ? -sine : cosine), reach * (odd ? cosine : sine)};
}

}  // namespace trine::detail
