// The types that the math functions accept, and access to the bits of a float or double.
#pragma once

#include <cstdint>
#include <type_traits>

#include <trine/core/config.hpp>
#include <trine/math/number.hpp>

namespace trine::detail {

template <class T>
concept Real = std::is_same_v<T, float> || std::is_same_v<T, double>;

// long double is left out, because the GPU has none.
template <class T>
concept Arithmetic = Real<T> || Integer<T> || ShortFloating<T>;

// The type in which <cmath> computes: float if every argument is computed in it, else double.
template <Arithmetic... Ts>
using Promoted = std::conditional_t<(std::is_same_v<Computed<Ts>, float> && ...), float, double>;

// The unsigned and the signed integer as wide as T.
template <class T>
using Bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
template <class T>
using SignedBits = std::make_signed_t<Bits<T>>;

template <Real T>
TRINE_HD TRINE_INLINE constexpr Bits<T> to_bits(T x) {
  return __builtin_bit_cast(Bits<T>, x);
}

template <Real T>
TRINE_HD TRINE_INLINE constexpr T from_bits(Bits<T> bits) {
  return __builtin_bit_cast(T, bits);
}

// The IEEE 754 layout of T.
template <Real T>
struct Format {
  static constexpr int mantissa_bits = sizeof(T) == 4 ? 23 : 52;  // without the hidden bit
  static constexpr int exponent_bias = sizeof(T) == 4 ? 127 : 1023;
  static constexpr Bits<T> sign_mask = Bits<T>{1} << (8 * sizeof(T) - 1);
  static constexpr Bits<T> mantissa_mask = (Bits<T>{1} << mantissa_bits) - 1;
  static constexpr Bits<T> exponent_mask = ~(sign_mask | mantissa_mask);
  static constexpr T infinity = from_bits<T>(exponent_mask);
  static constexpr T nan = from_bits<T>(exponent_mask | Bits<T>{1} << (mantissa_bits - 1));
  static constexpr T largest = from_bits<T>(exponent_mask - 1);
  static constexpr T smallest_normal = from_bits<T>(mantissa_mask + 1);
};

// 2^n, for an n that gives a normal number.
template <Real T>
TRINE_HD TRINE_INLINE constexpr T power_of_two(SignedBits<T> n) {
  return from_bits<T>(static_cast<Bits<T>>(n + Format<T>::exponent_bias)
                      << Format<T>::mantissa_bits);
}

}  // namespace trine::detail
