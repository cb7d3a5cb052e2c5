// Logarithms. Each writes x as 2^e * (1 + f) and sums e * log(2) and a polynomial in f.
#pragma once

#include <trine/math/coefficients/constants.hpp>
#include <trine/math/coefficients/log.hpp>
#include <trine/math/wide.hpp>

namespace trine::detail::elementary {

// Just over 2/3, so that the worst f and a log10 just under 1/8 never meet.
inline constexpr float lowest_mantissa = 0.667f;

// x = 2^exponent * mantissa, with the mantissa from `lowest` to twice that.
template <Real T>
struct Factored {
  T exponent;
  T mantissa;
};

// For a positive normal x. `offset` is subtracted from the exponent.
template <Real T>
TRINE_HD TRINE_INLINE Factored<T> factor_normal(T x, float lowest, T offset = 0) {
  using F = Format<T>;
  const Bits<T> start = to_bits(static_cast<T>(lowest));
  const Bits<T> shifted = to_bits(x) + (to_bits(T{1}) - start);
  const T biased = from_bits<T>(shifted >> F::mantissa_bits | to_bits(rounder<T>));
  return {biased - (rounder<T> + F::exponent_bias + offset),
          from_bits<T>((shifted & F::mantissa_mask) + start)};
}

// Makes a subnormal number normal.
template <Real T>
TRINE_HD TRINE_INLINE T lifted(T x) {
  return x < Format<T>::smallest_normal ? x * power_of_two<T>(Format<T>::mantissa_bits) : x;
}

// For a positive finite x.
template <Real T>
TRINE_HD TRINE_INLINE Factored<T> factor(T x, float lowest = lowest_mantissa) {
  return factor_normal(lifted(x), lowest,
                       x < Format<T>::smallest_normal ? T{Format<T>::mantissa_bits} : T{0});
}

// `ordinary` if x is positive and finite, else the logarithm of x in any base.
template <Real T>
TRINE_HD TRINE_INLINE T with_log_limits(T x, T ordinary) {
#if TRINE_DEVICE_PASS
  if constexpr (is_float<T>) {  // the GPU's rough logarithm has the same limits, in fewer steps
    float rough;
    asm("lg2.approx.ftz.f32 %0, %1;" : "=f"(rough) : "f"(lifted(x)));
    return abs(rough) < Format<T>::infinity ? ordinary : rough;
  }
#endif
  // One product takes 0 to -infinity, and keeps infinity and NaN. It is shorter than more tests.
  using F = Format<T>;
  const T limit = x < 0 ? F::nan : (x - F::smallest_normal) * F::infinity;
  return to_bits(x) - 1 < to_bits(F::largest) ? ordinary : limit;
}

template <Real T>
TRINE_HD TRINE_INLINE T log(T x) {
  const auto [e, m] = factor(x);
  const T f = m - 1;
  const T small = f + fma(f * f, log_tail(f), e * ln_2<T>().lo);
  return with_log_limits(x, math::fma(e, ln_2<T>().hi, small));
}

template <Real T>
TRINE_HD TRINE_INLINE T log2(T x) {
  const auto [e, m] = factor(x);
  const T f = m - 1;
  const Wide<T> head = ordered_fma(f, log2_e<T>().hi, e);
  const T low = fma(f, log2_e<T>().lo, head.lo);
  return with_log_limits(x, head.hi + fma(f * f, log2_tail(f), low));
}

template <Real T>
TRINE_HD TRINE_INLINE T log10(T x) {
  const auto [e, m] = factor(x);
  const T f = m - 1;
  const Wide<T> head = ordered_fma(f, log10_e<T>().hi, e * log10_2<T>().hi);
  const T low = fma(e, log10_2<T>().lo, fma(f, log10_e<T>().lo, head.lo));
  return with_log_limits(x, head.hi + fma(f * f, log10_tail(f), low));
}

// 1 + x, rounded, only chooses e. Then f is x * 2^-e + (2^-e - 1), which loses almost nothing.
template <Real T>
TRINE_HD TRINE_INLINE T log1p(Wide<T> x) {
  const T u = 1 + x.hi;
  const auto [e, m] = factor_normal(u, lowest_mantissa);
  const Bits<T> shift = to_bits(u) - to_bits(m);
  const T scale = from_bits<T>(to_bits(T{4}) - shift) * T{0.25};  // 2^-e may be subnormal
  const auto [f, lost] = ordered_sum(scale - 1, from_bits<T>(to_bits(x.hi) - shift));
  const T head = fma(e, ln_2<T>().hi, f);
  const T head_low = fma(e, ln_2<T>().lo, fma(e, ln_2<T>().hi, -head) + f);
  const T low = fma(fma(x.lo, scale, lost), 1 - f, head_low);
  return copysign(with_log_limits(u, head + fma(f * f, log_tail(f), low)), x.hi);
}

template <Real T>
TRINE_HD TRINE_INLINE T log1p(T x) {
  return log1p(Wide<T>{x, T{-0.0}});
}

// The logarithm of a positive finite x, normalized, with about 12 bits more than T has.
// With s = (m - 1) / (m + 1), log(m) = 2s + s^3 * (2/3 + s^2 * P(s^2)).
template <Real T>
TRINE_HD TRINE_INLINE Wide<T> wide_log(T x) {
  const auto [e, m] = factor(x, 0.70710677f);
  const T f = m - 1;
  const T inverse = moderate_reciprocal(m + 1);
  const T s = f * inverse;
  const T s_low = fma(-s, f, fma(T{-2}, s, f)) * inverse;

  const Wide<T> square = exact_product(s, s);
  Wide<T> series = ordered_fma(square.hi, log_ratio_tail(square.hi), two_thirds<T>().hi);
  series.lo += two_thirds<T>().lo;
  const Wide<T> tail = square * s * series;
  // s_low counts with the derivative, 2 / (1 - s^2).
  const T slope = fma(fma(square.hi, square.hi, square.hi), T{2}, T{2});
  const Wide<T> small = ordered_sum(s + s, Wide<T>{tail.hi, fma(s_low, slope, tail.lo)});

  const Wide<T> large = ln_2<T>() * e;
  return normalized(ordered_sum(large.hi, Wide<T>{small.hi, small.lo + large.lo}));
}

}  // namespace trine::detail::elementary

namespace trine::math {

template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T log(A x) {
  return detail::elementary::log(static_cast<T>(x));
}

template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T log2(A x) {
  return detail::elementary::log2(static_cast<T>(x));
}

template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T log10(A x) {
  return detail::elementary::log10(static_cast<T>(x));
}

// log(1 + x), accurate for small x too.
template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T log1p(A x) {
  return detail::elementary::log1p(static_cast<T>(x));
}

}  // namespace trine::math
