// Numbers as unsigned integers of the same width and in the same order.
#pragma once

#include <cstdint>
#include <type_traits>

#include <trine/math/scalar.hpp>

namespace trine::detail {

template <class T>
using Ordinal = std::conditional_t<sizeof(T) == 1, std::uint8_t,
                                   std::conditional_t<sizeof(T) == 2, std::uint16_t, Bits<T>>>;

// The bits to flip between a number and its ordinal.
template <Arithmetic T>
TRINE_HD TRINE_INLINE constexpr Ordinal<T> ordinal_flips(bool negative) {
  constexpr auto top = static_cast<Ordinal<T>>(Ordinal<T>{1} << (8 * sizeof(T) - 1));
  if constexpr (Real<T>) {
    return (Ordinal<T>{0} - Ordinal<T>{negative}) | top;
  } else {
    return std::is_signed_v<T> ? top : Ordinal<T>{0};
  }
}

template <Arithmetic T>
TRINE_HD TRINE_INLINE constexpr Ordinal<T> bits_to_ordinal(Ordinal<T> bits) {
  return bits ^ ordinal_flips<T>((bits >> (8 * sizeof(T) - 1)) != 0);
}

template <Arithmetic T>
TRINE_HD TRINE_INLINE constexpr Ordinal<T> ordinal_to_bits(Ordinal<T> ordinal) {
  return ordinal ^ ordinal_flips<T>((ordinal >> (8 * sizeof(T) - 1)) == 0);
}

// -0 comes just before +0, and a NaN lies beyond the infinity of its sign.
template <Arithmetic T>
TRINE_HD TRINE_INLINE constexpr Ordinal<T> to_ordinal(T x) {
  return bits_to_ordinal<T>(__builtin_bit_cast(Ordinal<T>, x));
}

template <Arithmetic T>
TRINE_HD TRINE_INLINE constexpr T from_ordinal(Ordinal<T> ordinal) {
  return __builtin_bit_cast(T, ordinal_to_bits<T>(ordinal));
}

}  // namespace trine::detail
