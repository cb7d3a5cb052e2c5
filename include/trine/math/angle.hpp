// Reduction of an angle by multiples of pi / 2, and the trigonometric functions of what is left.
#pragma once

#include <cstdint>

#include <trine/math/coefficients/constants.hpp>
#include <trine/math/coefficients/trig.hpp>
#include <trine/math/integer.hpp>
#include <trine/math/wide.hpp>

namespace trine::detail::elementary {

// quadrant * pi / 2 + r, with |r| about pi / 4 at most. Two bits of the quadrant count.
template <Real T>
struct Angle {
  Bits<T> quadrant;
  Wide<T> r;
};

// The largest argument of reduce_angle.
template <Real T>
inline constexpr T largest_ordinary_angle = by_type<T>(0x1p17, 0x1p36);

// Cody and Waite's method, with pi in three parts. For a >= 0.
template <Real T>
TRINE_HD TRINE_INLINE Angle<T> reduce_angle(T a) {
  constexpr Wide<T> step{-pi<T>().hi / 2, -pi<T>().lo / 2};
  const T sum = fma(a, 2 * inverse_pi<T>().hi, rounder<T>);
  const T n = sum - rounder<T>;
  // The first term is a multiple of the second's last place, which is as good as being larger.
  const Wide<T> r = ordered_sum(fma(n, step.hi, a), exact_product(n, step.lo));
  return {to_bits(sum), {r.hi, fma(n, -pi_rest<T> / 2, r.lo)}};
}

// Payne and Hanek's method, for a finite a above 1: multiplies by the 192 bits of 2 / pi that
// decide the quadrant and the fraction.
template <Real T>
TRINE_HD TRINE_INLINE Angle<T> reduce_huge_angle(T a) {
  using F = Format<double>;
  const std::uint64_t bits = to_bits(static_cast<double>(a));
  const std::uint64_t mantissa = (bits & F::mantissa_mask) | (F::mantissa_mask + 1);
  const int exponent =
      static_cast<int>(bits >> F::mantissa_bits) - F::exponent_bias - F::mantissa_bits;
  const int first_bit = exponent + 62;
  std::uint64_t window[3];
  for (int i = 0; i < 3; ++i) {
    const int word = first_bit / 64 + i;
    const int shift = first_bit % 64;
    window[i] = two_over_pi_word(word) << shift | two_over_pi_word(word + 1) >> 1 >> (63 - shift);
  }
  const std::uint64_t carried = math::mul_hi(mantissa, window[2]);
  const std::uint64_t low = mantissa * window[1] + carried;
  const std::uint64_t high =
      mantissa * window[0] + math::mul_hi(mantissa, window[1]) + (low < carried ? 1 : 0);

  // The top two bits are the quadrant. The rest, read as signed, go into three exact doubles.
  const auto top = static_cast<double>(static_cast<std::int64_t>(high << 2) >> 22);
  const auto middle = static_cast<double>((high & 0xfffff) << 22 | low >> 42);
  const auto bottom = static_cast<double>(low << 22 >> 22);
  const Wide<double> fraction = exact_sum(top * 0x1p-43, middle * 0x1p-85) + bottom * 0x1p-127;
  const Wide<double> r = normalized(fraction * pi<double>());
  const auto hi = static_cast<T>(r.hi);
  return {static_cast<Bits<T>>((high >> 62) + (high >> 61 & 1)),
          {hi, static_cast<T>((r.hi - static_cast<double>(hi)) + r.lo)}};
}

// Bit `index` of the quadrant, moved to the place of a sign.
template <Real T>
TRINE_HD TRINE_INLINE Bits<T> quadrant_bit(Angle<T> angle, unsigned index) {
  return angle.quadrant << (8 * sizeof(T) - 1 - index);
}

// The sine, but for the sign, which is bit 1 of the quadrant.
template <Real T>
TRINE_HD TRINE_INLINE Wide<T> unsigned_sine(Angle<T> angle) {
  const auto [r, r_low] = angle.r;
  const T square = r * r;
  const Wide<T> head = ordered_fma(r * T{-0.5}, r, T{1});
  const Wide<T> cosine{head.hi, fma(square * square, cos_tail(square), fma(-r, r_low, head.lo))};
  const Wide<T> sine{r, fma(r * square, sin_tail(square), r_low * head.hi)};
  return select((angle.quadrant & 1) == 0, sine, cosine);
}

// With t = 2 tan(r / 2), the tangent is t / (1 - t^2 / 4), or minus the inverse of that.
template <Real T>
TRINE_HD TRINE_INLINE T tangent(Angle<T> angle) {
  const auto [r, r_low] = angle.r;
  const T square = r * r;
  const T slope = fma(square, T{0.25}, T{1});
  const Wide<T> t = ordered_sum(r, fma(r * square, half_tan_tail(square), r_low * slope));
  Wide<T> divisor = ordered_fma(t.hi * T{-0.25}, t.hi, T{1});
  divisor.lo = fma(t.hi * T{-0.5}, t.lo, divisor.lo);
  const bool even = (angle.quadrant & 1) == 0;
  const T ratio = rounded(select(even, t, divisor) / select(even, divisor, t));
  return flip_sign(ratio, quadrant_bit(angle, 0));
}

enum class Trig { Sin, Cos, Tan };

// The function of x, given |x| as an Angle.
template <Real T>
TRINE_HD TRINE_INLINE T evaluate(Trig function, T x, Angle<T> angle) {
  if (function == Trig::Tan) return flip_sign(tangent(angle), to_bits(x));
  if (function == Trig::Cos) ++angle.quadrant;
  const Bits<T> sign = quadrant_bit(angle, 1) ^ (function == Trig::Sin ? to_bits(x) : 0);
  return flip_sign(rounded(unsigned_sine(angle)), sign);
}

// For an |x| above largest_ordinary_angle.
template <Real T>
TRINE_HD TRINE_INLINE T evaluate_huge(Trig function, T x) {
  return math::isinf(x) ? Format<T>::nan : evaluate(function, x, reduce_huge_angle(abs(x)));
}

}  // namespace trine::detail::elementary
