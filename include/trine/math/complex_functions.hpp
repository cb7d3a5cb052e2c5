// Elementary functions of a Complex, with the special cases of Annex G of the C standard. The cuts
// of arg, log and sqrt lie on the negative real axis, and the sign of a zero picks the side.
#pragma once

#include <trine/core/config.hpp>
#include <trine/math/complex.hpp>
#include <trine/math/exact.hpp>
#include <trine/math/exp.hpp>
#include <trine/math/inverse_trig.hpp>
#include <trine/math/log.hpp>
#include <trine/math/root.hpp>
#include <trine/math/scalar.hpp>
#include <trine/math/trig.hpp>
#include <trine/math/wide.hpp>

namespace trine::detail {

// log(hypot(x, y)) for x, y >= 0, which stays accurate near the unit circle.
template <Real T>
TRINE_HD TRINE_INLINE T log_hypot(T x, T y) {
  using elementary::exact_product;
  using elementary::exact_sum;
  using F = Format<T>;
  // Scale so that the squares and their rounding errors are in range.
  constexpr int shift = 3 * F::exponent_bias / 4;
  const T size = x + y;
  const bool huge = size > power_of_two<T>(F::exponent_bias / 2 - 1);
  const bool tiny = size < power_of_two<T>(-shift / 2);
  const T scale = blend(huge, power_of_two<T>(-shift), blend(tiny, power_of_two<T>(shift), T{1}));
  constexpr auto log_of_shift = static_cast<T>(shift * 0.6931471805599453);
  const T offset = blend(huge, log_of_shift, blend(tiny, -log_of_shift, T{0}));

  // x^2 + y^2 = square.hi + rest. Near the unit circle `rest` may be the whole answer.
  const auto xx = exact_product(x * scale, x * scale);
  const auto yy = exact_product(y * scale, y * scale);
  const auto head = exact_sum(xx.hi, yy.hi);
  const auto tail = exact_sum(xx.lo, yy.lo) + head.lo;
  const auto square = elementary::ordered_sum(head.hi, tail.hi);
  const T rest = square.lo + tail.lo;
  const T result = (math::log(square.hi) + rest / square.hi) / 2 + offset;
  const bool infinite = (x == F::infinity) | (y == F::infinity);
  return blend(infinite, F::infinity, blend(size == 0, -F::infinity, result));
}

// exp(z), given the sine and cosine of its imaginary part.
template <Real T>
TRINE_HD TRINE_INLINE math::Complex<T> complex_exp(math::Complex<T> z, T sine, T cosine) {
  const T x = z.real();
  const T y = z.imag();
  // e^x may overflow where its product with a sine does not, so a large one comes in two halves.
  // Beside a subnormal sine even those may, and a factor of e^64 is split off first.
  constexpr auto limit = static_cast<T>(0.69 * Format<T>::exponent_bias);
  constexpr auto exp_of_64 = static_cast<T>(6.235149080811617e27);
  const bool large = x > limit;
  const bool huge = x > 2 * limit;
  const T growth = math::exp(blend(large, (x - blend(huge, T{64}, T{0})) / 2, x));
  const auto w = math::Complex<T>(growth * cosine, growth * sine) * blend(large, growth, T{1}) *
                 blend(huge, exp_of_64, T{1});
  const bool unbounded = math::isinf(x);
  const bool no_angle = !math::isfinite(y);
  const T imag = blend(unbounded & no_angle & (x < 0), T{0}, w.imag());
  return {blend(unbounded & no_angle, growth, w.real()), blend(y == 0, y, imag)};
}

}  // namespace trine::detail

namespace trine::math {

template <detail::Real T>
TRINE_HD TRINE_INLINE T abs(Complex<T> z) {
  return math::hypot(z.real(), z.imag());
}

template <detail::Real T>
TRINE_HD TRINE_INLINE T arg(Complex<T> z) {
  return math::atan2(z.imag(), z.real());
}

template <detail::Real T>
TRINE_HD TRINE_INLINE Complex<T> polar(T radius, T angle) {
  T sine;
  T cosine;
  math::sincos(angle, &sine, &cosine);
  return {radius * cosine, radius * sine};
}

template <detail::Real T>
TRINE_HD TRINE_INLINE Complex<T> exp(Complex<T> z) {
  return detail::complex_exp(z, math::sin(z.imag()), math::cos(z.imag()));
}

template <detail::Real T>
TRINE_HD TRINE_INLINE Complex<T> log(Complex<T> z) {
  return {detail::log_hypot(math::abs(z.real()), math::abs(z.imag())), math::arg(z)};
}

template <detail::Real T>
TRINE_HD TRINE_INLINE Complex<T> sqrt(Complex<T> z) {
  using detail::blend;
  constexpr T infinity = detail::Format<T>::infinity;
  const T x = math::abs(z.real());
  const T y = math::abs(z.imag());
  // The larger part of the root is sqrt((|x| + |z|) / 2). An even power of two keeps that in range.
  constexpr T step = detail::power_of_two<T>(detail::Format<T>::mantissa_bits);
  const bool below_one = x + y < 1;
  const T scale = blend(below_one, step * step, 1 / (step * step));
  const T root = math::sqrt((x * scale + math::hypot(x * scale, y * scale)) / 2);
  const T major = blend(y == infinity, infinity, root * blend(below_one, 1 / step, step));
  const T minor = blend((y == infinity) | (major == 0), y, y / (2 * major));
  const bool left = z.real() < 0;
  return {blend(left, minor, major), math::copysign(blend(left, major, minor), z.imag())};
}

}  // namespace trine::math
