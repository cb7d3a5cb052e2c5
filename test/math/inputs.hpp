// Test arguments made with integer operations only, so that they are the same on every target.
#pragma once

#include <cstdint>
#include <trine/math/scalar.hpp>

namespace math_test {

using trine::detail::Bits;
using trine::detail::Format;
using trine::detail::from_bits;
using trine::detail::to_bits;

// SplitMix64's output for a counter.
TRINE_HD inline std::uint64_t scramble(std::uint64_t counter) {
  std::uint64_t z = (counter + 1) * 0x9e3779b97f4a7c15;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return z ^ (z >> 31);
}

inline constexpr std::uint64_t special_count = 32;

// The values that C's special cases name, and their neighbours, with both signs.
template <class T>
TRINE_HD Bits<T> special_bits(std::uint64_t index) {
  using F = Format<T>;
  constexpr Bits<T> one = to_bits(T{1});
  constexpr Bits<T> twice = F::mantissa_mask + 1;
  constexpr Bits<T> integers = one + F::mantissa_bits * twice;
  const Bits<T> magnitudes[special_count / 2] = {0,
                                                 1,
                                                 twice - 1,
                                                 twice,
                                                 one - twice,
                                                 one - 1,
                                                 one,
                                                 one + 1,
                                                 one + twice,
                                                 to_bits(T{3}),
                                                 integers - 1,
                                                 integers + 1,
                                                 integers + twice,
                                                 F::exponent_mask - 1,
                                                 F::exponent_mask,
                                                 to_bits(F::nan)};
  return magnitudes[index % special_count / 2] | (index % 2 == 0 ? 0 : F::sign_mask);
}

template <class T>
TRINE_HD Bits<T> random_bits(std::uint64_t kind, std::uint64_t seed) {
  using F = Format<T>;
  const auto any = static_cast<Bits<T>>(scramble(seed));
  const auto pick = static_cast<unsigned>(scramble(~seed) >> 40);
  const auto in_binades = [&](int lowest, unsigned count) {
    const auto exponent = static_cast<Bits<T>>(F::exponent_bias + lowest) + pick % count;
    return (any & ~F::exponent_mask) | exponent << F::mantissa_bits;
  };
  const unsigned dropped = (pick >> 8) % (F::mantissa_bits + 1);
  switch (kind % 8) {
    case 0:
      return any;
    case 1:
      return in_binades(-60, 120);
    case 2:
      return in_binades(-3, 4);
    case 3:
      return in_binades(-1, 5);
    case 4:
      return in_binades(3, 8);
    case 5:  // few digits: integers, ties and exact results
      return in_binades(-2, 14) & ~(F::mantissa_mask >> dropped / 4);
    case 6: {  // just either side of a number with two digits, such as 1
      const Bits<T> offset = (any & F::mantissa_mask) >> dropped;
      const Bits<T> centre = in_binades(-1, 4) & ~(F::mantissa_mask >> 1);
      return (pick >> 20) % 2 == 0 ? centre + offset : centre - offset;
    }
    default:  // the ends of the range
      return (pick >> 20) % 2 == 0
                 ? in_binades(F::exponent_bias - 3, 4)
                 : (any & F::sign_mask) | (any & (4 * F::mantissa_mask + 3)) >> dropped;
  }
}

// Argument `position` (0, 1 or 2) of test case `index`. The first cases pair up the special values,
// and the rest run through every combination of the kinds above.
template <class T>
TRINE_HD T input(std::uint64_t index, unsigned position) {
  if (index < special_count * special_count) {
    const std::uint64_t choice = position == 2 ? scramble(index) : index >> (5 * position);
    return from_bits<T>(special_bits<T>(choice));
  }
  return from_bits<T>(random_bits<T>(index >> (3 * position), 3 * index + position));
}

}  // namespace math_test
