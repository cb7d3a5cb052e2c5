// Reduction of an angle by multiples of pi / 2, and the trigonometric functions of what is left.
#pragma once

#include <utility>

#include <trine/math/coefficients/constants.hpp>
#include <trine/math/coefficients/trig.hpp>
#include <trine/math/rounding.hpp>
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

// The base of two_over_pi_digits is 2 to this power.
template <Real T>
inline constexpr int digit_bits = Format<T>::mantissa_bits - 2;

// Five digits of 2 / pi, and what the product of the first with an angle's mantissa is worth.
template <Real T>
struct DigitWindow {
  Digits<T, 5> digits;
  T unit;
};

// Drops the digits whose products are whole turns: `Step` of them or none, and then half as many.
// A table look-up would keep a loop scalar. It keeps the digits numbered `Kept`.
template <int Step, Real T, int Count, int... Kept>
TRINE_HD TRINE_INLINE DigitWindow<T> drop_whole_turns(
    Digits<T, Count> digits, T unit, std::integer_sequence<int, Kept...> /*each*/) {
  const bool drop = unit >= power_of_two<T>(digit_bits<T> * (Step - 1) + 2);
  const Digits<T, sizeof...(Kept)> kept{
      {choose(drop, digits.at[Kept + Step < Count ? Kept + Step : Kept], digits.at[Kept])...}};
  unit *= choose(drop, power_of_two<T>(-digit_bits<T> * Step), T{1});
  if constexpr (Step == 1) {
    return {kept, unit};
  } else {
    return drop_whole_turns<Step / 2>(kept, unit, std::make_integer_sequence<int, 4 + Step / 2>{});
  }
}

// An integer times a digit, exactly, as an integer and a fraction.
template <Real T>
TRINE_HD TRINE_INLINE Wide<T> digit_product(T integer, T digit) {
  const T whole = math::rint(integer * digit);
  return {whole, fma(integer, digit, -whole)};
}

// Payne and Hanek's method, for an a above largest_ordinary_angle: a long multiplication of the
// mantissa by those digits of 2 / pi that decide the quadrant and the fraction.
template <Real T>
TRINE_HD TRINE_INLINE Angle<T> reduce_huge_angle(T a) {
  using F = Format<T>;
  constexpr T base = power_of_two<T>(digit_bits<T>);
  constexpr int first_step = is_float<T> ? 4 : 16;
  const T m =
      from_bits<T>((to_bits(a) & F::mantissa_mask) | to_bits(power_of_two<T>(F::mantissa_bits)));
  const T last_place =
      from_bits<T>(to_bits(a) & F::exponent_mask) * power_of_two<T>(-F::mantissa_bits);
  const auto [digits, unit] = drop_whole_turns<first_step>(
      two_over_pi_digits(a), last_place, std::make_integer_sequence<int, 4 + first_step>{});

  // Each column adds the fraction of one product to the integer of the next. Three are exact.
  const Wide<T> p0 = digit_product(m, digits.at[0]);
  const Wide<T> p1 = digit_product(m, digits.at[1]);
  const Wide<T> p2 = digit_product(m, digits.at[2]);
  const Wide<T> p3 = digit_product(m, digits.at[3]);
  const T first = fma(p0.lo, base, p1.hi) * unit;
  const T second = fma(p1.lo, base, p2.hi) * (unit * (1 / base));
  const T third = fma(p2.lo, base, p3.hi) * (unit * (1 / base / base));
  const T fourth = fma(m, digits.at[4], p3.lo * base) * (unit * (1 / base / base / base));

  const T within_turn = fma(math::rint(first * T{0.25}), T{-4}, first);
  const T quadrant = (within_turn + second) + rounder<T>;
  const Wide<T> fraction = exact_sum(within_turn - (quadrant - rounder<T>), second) + third;
  const Wide<T> r = Wide<T>{fraction.hi, fraction.lo + fourth} * scaled(pi<T>(), T{0.5});
  return {to_bits(quadrant), normalized(r)};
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
  const T ratio = moderate_ratio(select(even, t, divisor), select(even, divisor, t));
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
  return evaluate(function, x, reduce_huge_angle(abs(x)));
}

}  // namespace trine::detail::elementary
