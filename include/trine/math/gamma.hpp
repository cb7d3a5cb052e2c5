// The gamma function and its logarithm. Both come from the logarithm in extra precision.
#pragma once

#include <trine/math/angle.hpp>
#include <trine/math/coefficients/gamma.hpp>
#include <trine/math/exp.hpp>
#include <trine/math/log.hpp>
#include <trine/math/rounding.hpp>

namespace trine::detail::elementary {

template <Real T>
TRINE_HD TRINE_INLINE Wide<T> wide_log(Wide<T> x) {
  const Wide<T> logarithm = wide_log(x.hi);
  return {logarithm.hi, logarithm.lo + x.lo / x.hi};
}

// With n the integer nearest to a, below 8: the factors between gamma(a) and gamma(2 + a - n).
template <Real T>
TRINE_HD TRINE_INLINE Wide<T> gamma_recurrence(T a, T n) {
  const Wide<T> from_above = exact_product(n > 2 ? a - 1 : T{1}, n > 3 ? a - 2 : T{1}) *
                             (n > 4 ? a - 3 : T{1}) * (n > 5 ? a - 4 : T{1}) *
                             (n > 6 ? a - 5 : T{1});
  const Wide<T> from_below = ordered_sum(T{1}, n < 1 ? a : T{0}) * a;
  return select(n < 2, from_below, from_above);
}

// lgamma(a) for a positive finite a: a polynomial around 2, or Stirling's series.
template <Real T>
TRINE_HD TRINE_INLINE Wide<T> positive_lgamma(T a) {
  const T n = math::rint(a);
  const bool small = n < 8;
  const Wide<T> logarithm = wide_log(select(small, gamma_recurrence(a, n), Wide<T>{a, 0}));

  const T t = a - n;
  const Wide<T> linear = lgamma_slope<T>() * t;
  const Wide<T> near_two = ordered_sum(linear.hi, fma(t * t, lgamma_tail(t), linear.lo));
  const Wide<T> shifted = near_two + scaled(logarithm, n < 2 ? T{-1} : T{1});

  const T inverse = 1 / a;
  const T series = fma(inverse, stirling_tail(inverse * inverse), stirling_offset<T>().lo);
  const Wide<T> stirling =
      (logarithm + T{-1}) * ordered_sum(a, T{-0.5}) + ordered_sum(stirling_offset<T>().hi, series);
  return select(small, shifted, stirling);
}

// gamma(x) = sign * exp(logarithm). At a pole, and on overflow, the logarithm is infinite.
template <Real T>
struct Gamma {
  Wide<T> logarithm;
  Bits<T> sign;
};

// For a negative x = -a, gamma(x) is -pi / (a sin(pi a) gamma(a)).
template <Real T>
TRINE_HD TRINE_INLINE Gamma<T> gamma(T x) {
  const T a = abs(x);
  const T turn = fma(math::rint(a * T{0.5}), T{-2}, a);
  const T quadrant = fma(turn, T{2}, rounder<T>);
  const Angle<T> angle{to_bits(quadrant), pi<T>() * fma(quadrant - rounder<T>, T{-0.5}, turn)};
  const Wide<T> sine = normalized(unsigned_sine(angle));
  const Wide<T> factor = sine * inverse_pi<T>() * copysign(a, sine.hi);

  // So near 0, gamma is odd, and the factor would underflow.
  const bool reflect = x < -power_of_two<T>(-Format<T>::mantissa_bits - 5);
  const Wide<T> direct = positive_lgamma(a);
  const Wide<T> logarithm = normalized(select(reflect, -(direct + wide_log(factor)), direct));
  const T unless_overflow = choose(math::isnan(logarithm.hi), Format<T>::infinity, logarithm.hi);
  const T unless_pole = choose(math::rint(a) == a, Format<T>::infinity, logarithm.hi);
  return {{choose(x > 0, unless_overflow, unless_pole), logarithm.lo},
          reflect ? ~to_bits(turn) : to_bits(x)};
}

template <Real T>
TRINE_HD TRINE_INLINE T lgamma(T x) {
  return gamma(x).logarithm.hi;
}

template <Real T>
TRINE_HD TRINE_INLINE T tgamma(T x) {
  const auto [logarithm, sign] = gamma(x);
  const T result = flip_sign(rounded(split_exp(logarithm.hi, logarithm.lo)), sign);
  return x < 0 && math::rint(x) == x ? Format<T>::nan : result;
}

}  // namespace trine::detail::elementary

namespace trine::math {

// log|gamma(x)|. Unlike C's, it sets no signgam.
template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T lgamma(A x) {
  return detail::elementary::lgamma(static_cast<T>(x));
}

template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T tgamma(A x) {
  return detail::elementary::tgamma(static_cast<T>(x));
}

}  // namespace trine::math
