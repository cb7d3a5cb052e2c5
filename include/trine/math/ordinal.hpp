// Numbers as unsigned integers of the same width and in the same order.
#pragma once

#include <cstdint>
#include <type_traits>

#include <trine/math/scalar.hpp>

namespace trine::detail {

template <class T>
using Ordinal = std::conditional_t<sizeof(T) == 1, std::uint8_t,
                                   std::conditional_t<sizeof(T) == 2, std::uint16_t, Bits<T>>>;

template <class T>
concept HasOrdinal = Arithmetic<T> && sizeof(T) <= 8;

// The bits to flip between a number and its ordinal.
template <HasOrdinal T>
TRINE_HD TRINE_INLINE constexpr Ordinal<T> ordinal_flips(bool negative) {
  constexpr auto top = static_cast<Ordinal<T>>(Ordinal<T>{1} << (8 * sizeof(T) - 1));
  if constexpr (Floating<T>) {
    return static_cast<Ordinal<T>>((Ordinal<T>{0} - Ordinal<T>{negative}) | top);
  } else {
    return std::is_signed_v<T> ? top : Ordinal<T>{0};
  }
}

template <HasOrdinal T>
TRINE_HD TRINE_INLINE constexpr Ordinal<T> bits_to_ordinal(Ordinal<T> bits) {
  return bits ^ detail::ordinal_flips<T>((bits >> (8 * sizeof(T) - 1)) != 0);
}

template <HasOrdinal T>
TRINE_HD TRINE_INLINE constexpr Ordinal<T> ordinal_to_bits(Ordinal<T> ordinal) {
  return ordinal ^ detail::ordinal_flips<T>((ordinal >> (8 * sizeof(T) - 1)) == 0);
}

// -0 comes just before +0, and a NaN lies beyond the infinity of its sign.
template <HasOrdinal T>
TRINE_HD TRINE_INLINE constexpr Ordinal<T> to_ordinal(T x) {
  return detail::bits_to_ordinal<T>(__builtin_bit_cast(Ordinal<T>, x));
}

template <HasOrdinal T>
TRINE_HD TRINE_INLINE constexpr T from_ordinal(Ordinal<T> ordinal) {
  return __builtin_bit_cast(T, detail::ordinal_to_bits<T>(ordinal));
}

// `wanted ? a : b` in a form that the compiler does not turn into a branch. g++ merges many
// related branches into a shape that it then cannot vectorise.
template <HasOrdinal T>
TRINE_HD TRINE_INLINE T blend(bool wanted, T a, T b) {
  using Word = Ordinal<T>;
  const auto mask = static_cast<Word>(Word{0} - Word{wanted});
  const auto other = __builtin_bit_cast(Word, b);
  return __builtin_bit_cast(
      T, static_cast<Word>(other ^ ((__builtin_bit_cast(Word, a) ^ other) & mask)));
}

// The same, in the form that suits the compiler. g++ makes a branch of `?:`, and does not vectorise
// a loop in which more than four branches meet, counting those of the user's routine.
template <Real T>
TRINE_HD TRINE_INLINE T choose(bool wanted, T a, T b) {
#if defined(__GNUC__) && !defined(__clang__) && !TRINE_DEVICE_PASS
  return blend(wanted, a, b);
#else
  return wanted ? a : b;
#endif
}

}  // namespace trine::detail
