// Exact arithmetic on any mix of integers and finite floats, enough to give the sign of a sum.
#pragma once

#include <cstdint>

#include <trine/math/integer.hpp>
#include <trine/math/scalar.hpp>

namespace trine::detail {

// mantissa * 2^exponent.
struct Dyadic {
  Int128 mantissa = 0;
  int exponent = 0;

  template <Arithmetic T>
  TRINE_HD static Dyadic of(T x) {
    if constexpr (Real<T>) {
      using F = Format<T>;
      const Bits<T> bits = detail::to_bits(x);
      const auto biased = static_cast<int>((bits & F::exponent_mask) >> F::mantissa_bits);
      const Int128 size = (bits & F::mantissa_mask) + (biased == 0 ? 0 : F::mantissa_mask + 1);
      return {(bits & F::sign_mask) != 0 ? -size : size,
              (biased == 0 ? 1 : biased) - F::exponent_bias - F::mantissa_bits};
    } else {
      return {x, 0};
    }
  }

  [[nodiscard]] TRINE_HD Dyadic times(int factor) const { return {mantissa * factor, exponent}; }

  // With exactly 124 bits, so that exponents order sizes. Zero gets the lowest exponent.
  [[nodiscard]] TRINE_HD Dyadic normalised() const {
    if (mantissa == 0) return {0, -9999};
    const auto size = static_cast<Uint128>(mantissa < 0 ? -mantissa : mantissa);
    const auto high = static_cast<std::uint64_t>(size >> 64);
    const int zeros = high != 0 ? math::countl_zero(high)
                                : 64 + math::countl_zero(static_cast<std::uint64_t>(size));
    return {mantissa << (zeros - 4), exponent - (zeros - 4)};
  }
};

// Whether a + b + c >= 0, for mantissas of up to 120 bits.
TRINE_HD inline bool sum_is_not_negative(Dyadic a, Dyadic b, Dyadic c) {
  const auto put_larger_first = [](Dyadic& first, Dyadic& second) {
    const Dyadic was_first = first;
    if (first.exponent >= second.exponent) return;
    first = second;
    second = was_first;
  };
  a = a.normalised();
  b = b.normalised();
  c = c.normalised();
  put_larger_first(a, b);
  put_larger_first(a, c);
  put_larger_first(b, c);
  const int gap = a.exponent - b.exponent;
  if (gap > 1) return a.mantissa > 0;
  // Normalising left zeros in the bits that these shifts drop.
  a = Dyadic{(a.mantissa >> 1) + (b.mantissa >> (1 + gap)), a.exponent + 1}.normalised();
  put_larger_first(a, c);
  return a.exponent > c.exponent ? a.mantissa > 0 : a.mantissa + c.mantissa >= 0;
}

}  // namespace trine::detail
