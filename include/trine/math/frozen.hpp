// The elementary functions behind Random's distributions.
//
// Random streams never change, while the last bit of math::log or math::exp may between versions.
// So these are plain series for the ranges that the distributions need. Their results are frozen.
#pragma once

#include <cstdint>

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

// The last divisor that atanh(s) needs for |s| up to 0.18.
template <Real T>
inline constexpr int atanh_degree = sizeof(T) == 4 ? 9 : 21;

// -2 log u, for a positive normal number.
template <Real T>
TRINE_HD TRINE_INLINE T minus_two_log(T u) {
  // u = m / 2^halvings with m in (0.7, 1.4], and log m = 2 atanh((m - 1) / (m + 1)).
  const Bits<T> exponent_gap =
      (to_bits(static_cast<T>(1.4)) - to_bits(u)) & ~Format<T>::mantissa_mask;
  const T m = from_bits<T>(to_bits(u) + exponent_gap);
  // The exponent lies in the top 32 bits, and AVX2 has no signed shift of more.
  constexpr int low_bits = 8 * sizeof(T) - 32;
  const auto halvings = static_cast<T>(static_cast<std::int32_t>(exponent_gap >> low_bits) >>
                                       (Format<T>::mantissa_bits - low_bits));
  const T s = (1 - m) / (1 + m);
  const T atanh = s * reciprocal_series<1, atanh_degree<T>>(s * s);
  constexpr auto log_of_4 = static_cast<T>(1.3862943611198906);
  return math::fma(halvings, log_of_4, 4 * atanh);
}

// -log u, for a positive normal number. It is +0 for 1.
template <Real T>
TRINE_HD TRINE_INLINE T minus_log(T u) {
  return minus_two_log(u) / 2;
}

// t - log(1 + t) for t > -1, without the cancellation near 0.
template <Real T>
TRINE_HD TRINE_INLINE T log1p_shortfall(T t) {
  if (math::abs(t) > T{0.25}) return t + minus_log(1 + t);
  const T s = t / (2 + t);
  return s * (t - 2 * s * s * reciprocal_series<3, atanh_degree<T>>(s * s));
}

// exp(-x), for x >= 0.
template <Real T>
TRINE_HD TRINE_INLINE T exp_of_minus(T x) {
  constexpr auto log_of_2 = static_cast<T>(0.6931471805599453);
  constexpr auto rest_of_log = static_cast<T>(sizeof(T) == 4 ? -1.9046543e-9 : 2.3190468138463e-17);
  if (x > Format<T>::exponent_bias) return 0;
  const T halvings = math::rint(x / log_of_2);
  const T r = math::fma(halvings, rest_of_log, math::fma(halvings, log_of_2, -x));
  constexpr int degree = sizeof(T) == 4 ? 8 : 14;
  const T cosh = factorial_series<0, degree>(r * r);
  const T sinh = r * factorial_series<1, degree - 1>(r * r);
  // In two steps, since the result may be subnormal.
  const auto count = static_cast<int>(halvings);
  return (cosh + sinh) * power_of_two<T>(-count / 2) * power_of_two<T>(count / 2 - count);
}

}  // namespace trine::detail
