// Functions on the representation of a number: frexp, ldexp and nextafter.
#pragma once

#include <trine/core/config.hpp>
#include <trine/math/exact.hpp>
#include <trine/math/scalar.hpp>

namespace trine::detail {

// significand * 2^exponent, with the significand's magnitude in [1, 2).
template <Real T>
struct Decomposed {
  T significand;
  SignedBits<T> exponent;
};

// Splits a finite x other than zero. Any other x gives an exponent just outside T's range.
template <Real T>
TRINE_HD TRINE_INLINE Decomposed<T> decompose(T x) {
  using F = Format<T>;
  constexpr SignedBits<T> lift = F::mantissa_bits + 1;
  const bool subnormal = math::abs(x) < F::smallest_normal;
  const Bits<T> bits = to_bits(subnormal ? x * power_of_two<T>(lift) : x);
  const auto biased = static_cast<SignedBits<T>>((bits & F::exponent_mask) >> F::mantissa_bits);
  return {from_bits<T>((bits & ~F::exponent_mask) | to_bits(T{1})),
          biased - (subnormal ? F::exponent_bias + lift : SignedBits<T>{F::exponent_bias})};
}

// The largest |n| that scale_by accepts.
template <Real T>
inline constexpr SignedBits<T> scale_limit = 2 * (Format<T>::exponent_bias - 1);

// x * 2^n in two steps, so rounded once if x * 2^(n / 2) is normal.
template <Real T>
TRINE_HD TRINE_INLINE T scale_by(T x, SignedBits<T> n) {
  const SignedBits<T> half = n >> 1;
  return x * power_of_two<T>(half) * power_of_two<T>(n - half);
}

template <Real T>
TRINE_HD TRINE_INLINE bool is_finite_nonzero(T x) {
  return math::isfinite(x) && (x != 0);
}

}  // namespace trine::detail

namespace trine::math {

// The fraction of x, in [0.5, 1). Zero, infinity and NaN are returned with an exponent of 0.
template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T frexp(A x, int* exponent) {
  const auto value = static_cast<T>(x);
  const auto parts = detail::decompose(value);
  const bool ordinary = detail::is_finite_nonzero(value);
  *exponent = static_cast<int>(ordinary ? parts.exponent + 1 : 0);
  return ordinary ? parts.significand * T{0.5} : value;
}

// x * 2^n, rounded once, for an n of any size.
template <detail::Arithmetic A, detail::Integer N, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T ldexp(A x, N n) {
  using Exponent = detail::SignedBits<T>;
  using Wide = decltype(+n);
  constexpr Exponent limit = detail::scale_limit<T>;
  constexpr Wide reach = 2 * limit;  // takes any number to zero or infinity
  const auto step = static_cast<Exponent>(
      math::clamp(+n, detail::NumberTraits<Wide>::is_signed ? -reach : 0, reach));
  const auto value = static_cast<T>(x);
  const auto parts = detail::decompose(value);
  const T scaled =
      detail::scale_by(parts.significand, math::clamp(parts.exponent + step, -limit, limit));
  return detail::is_finite_nonzero(value) ? scaled : value;
}

// The neighbour of `from` in the direction of `toward`.
template <detail::Arithmetic A, detail::Arithmetic B, class T = detail::Promoted<A, B>>
TRINE_HD TRINE_INLINE T nextafter(A from, B toward) {
  using Bits = detail::Bits<T>;
  const auto x = static_cast<T>(from);
  const auto y = static_cast<T>(toward);
  const Bits step = (x < y) == (x > 0) ? Bits{1} : ~Bits{0};
  const T beside_zero = math::copysign(detail::from_bits<T>(1), y);
  const T next = x == 0 ? beside_zero : detail::from_bits<T>(detail::to_bits(x) + step);
  const T settled = detail::choose(x == y, y, next);
  return detail::choose(math::isnan(x) || math::isnan(y), x + y, settled);
}

}  // namespace trine::math
