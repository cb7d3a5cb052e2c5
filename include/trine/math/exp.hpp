// Exponentials. Each writes its result as 2^n * exp(r), with |r| at most log(2) / 2.
#pragma once

#include <trine/math/coefficients/constants.hpp>
#include <trine/math/coefficients/exp.hpp>
#include <trine/math/wide.hpp>

namespace trine::detail::elementary {

// 2^n, for an integer n that may lie outside the range of T.
// g++ 12 keeps a const local of this class in memory, and then does not vectorise.
template <Real T>
class BinaryScale {
 public:
  // n is the integer nearest to x * factor.
  TRINE_HD TRINE_INLINE BinaryScale(T x, T factor) : sum_(fma(x, factor, offset)) {}

  TRINE_HD TRINE_INLINE T exponent() const { return sum_ - offset; }

  // value * 2^n, for a positive value near 1. Two factors reach subnormals with one rounding.
  TRINE_HD TRINE_INLINE T times(T value) const {
    const Bits<T> first = to_bits(sum_) >> 1 << F::mantissa_bits;
    const T product = value * from_bits<T>(first) * from_bits<T>(field() - first);
    const T unless_small = sum_ > offset + (F::exponent_bias + 8) ? F::infinity : product;
    return choose(sum_ < offset - (F::exponent_bias + F::mantissa_bits + 8), T{0}, unless_small);
  }

  // 2^-n, or 0 where that is negligible beside 1. For n above the lowest normal exponent.
  TRINE_HD TRINE_INLINE T inverse() const {
    const T power = from_bits<T>(3 * to_bits(T{1}) - field());
    return sum_ > offset + (F::mantissa_bits + 8) ? T{0} : power;
  }

 private:
  using F = Format<T>;
  static constexpr T offset = rounder<T> + 2 * F::exponent_bias;

  TRINE_HD TRINE_INLINE Bits<T> field() const { return to_bits(sum_) << F::mantissa_bits; }

  T sum_;  // its low bits hold n plus twice the bias
};

// The number exp(r) * scale.
template <Real T>
struct Exponential {
  Wide<T> r;  // first, or clang 14 passes it through memory and does not vectorise
  BinaryScale<T> scale;
};

template <Real T>
TRINE_HD TRINE_INLINE Exponential<T> split_exp(T hi, T lo = T{-0.0}) {
  BinaryScale<T> scale(hi, log2_e<T>().hi);
  const T n = scale.exponent();
  return {{fma(n, -ln_2<T>().hi, hi), fma(n, -ln_2<T>().lo, lo)}, scale};
}

template <Real T>
TRINE_HD TRINE_INLINE Wide<T> reduced_exp(Wide<T> r) {
  const T x = rounded(r);
  const Wide<T> head = ordered_sum(T{1}, r);
  return {head.hi, fma(x * x, fma(x, exp_tail(x), T{0.5}), head.lo)};
}

// exp(r) - 1 with about five bits more than T has, for the functions that cancel its first terms.
template <Real T>
TRINE_HD TRINE_INLINE Wide<T> reduced_expm1(Wide<T> r) {
  const Wide<T> head = ordered_fma(r.hi * T{0.5}, r.hi, r.hi);
  const T tail = fma(r.hi * r.hi * r.hi, exp_tail(r.hi), head.lo + r.lo);
  return {head.hi, fma(r.lo, head.hi + tail, tail)};
}

template <Real T>
TRINE_HD TRINE_INLINE T rounded(Exponential<T> e) {
  return e.scale.times(rounded(reduced_exp(e.r)));
}

template <Real T>
TRINE_HD TRINE_INLINE T exp(T x) {
  return rounded(split_exp(x));
}

template <Real T>
TRINE_HD TRINE_INLINE T exp2(T x) {
  BinaryScale<T> scale(x, T{1});
  return rounded(Exponential<T>{ln_2<T>() * (x - scale.exponent()), scale});
}

template <Real T>
TRINE_HD TRINE_INLINE T exp10(T x) {
  BinaryScale<T> scale(x, ln_10<T>().hi * log2_e<T>().hi);
  const T n = scale.exponent();
  const Wide<T> rest{fma(n, -log10_2<T>().hi, x), n * -log10_2<T>().lo};
  return rounded(Exponential<T>{rest * ln_10<T>(), scale});
}

// 2^n * ((1 - 2^-n) + (exp(r) - 1)).
template <Real T>
TRINE_HD TRINE_INLINE T expm1(T x) {
  const auto [r, scale] = split_exp(x);
  const Wide<T> head = ordered_sum(T{1}, -scale.inverse());
  const Wide<T> sum = ordered_sum(head.hi, reduced_expm1(r));
  const T result = copysign(scale.times(sum.hi + (sum.lo + head.lo)), x);
  return x < -(Format<T>::mantissa_bits + 2) * ln_2<T>().hi ? T{-1} : result;
}

}  // namespace trine::detail::elementary

namespace trine::math {

template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T exp(A x) {
  return detail::elementary::exp(static_cast<T>(x));
}

template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T exp2(A x) {
  return detail::elementary::exp2(static_cast<T>(x));
}

template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T exp10(A x) {
  return detail::elementary::exp10(static_cast<T>(x));
}

// exp(x) - 1, accurate for small x too.
template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T expm1(A x) {
  return detail::elementary::expm1(static_cast<T>(x));
}

}  // namespace trine::math
