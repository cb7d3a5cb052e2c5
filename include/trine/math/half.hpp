// The 16-bit storage types. They hold a float in less room, and all arithmetic on them is float's.
#pragma once

#include <cstdint>
#include <type_traits>

#include <trine/core/config.hpp>

namespace trine {
namespace detail::short_float {

// The float next to x with an odd last bit, unless x is a float. Rounding that to fewer bits gives
// what rounding x would (Boldo and Melquiond, "Emulation of FMA and Correctly Rounded Sums", 2008).
template <class T>
TRINE_HD TRINE_INLINE constexpr float round_to_odd(T x) {
  if constexpr (std::is_integral_v<T> && sizeof(T) == 8) {
    // A double cannot hold all the bits either, so those that it would lose are folded into one.
    constexpr T low = 0x7ff;
    const T top = x >> 53;
    const T folded = top == 0 || top == ~T{0} ? x : (x | ((x & low) + low)) & ~low;
    return short_float::round_to_odd(static_cast<double>(folded));
  } else if constexpr (std::is_integral_v<T>) {
    return short_float::round_to_odd(static_cast<double>(x));
  } else {
    const auto nearest = static_cast<float>(x);
    const T error = static_cast<T>(nearest) - x;  // a NaN if x is not finite
    const std::uint32_t too_large = (x > 0 ? error : -error) > 0 ? 1 : 0;
    const std::uint32_t inexact = (error < 0 ? -error : error) > 0 ? 1 : 0;
    return __builtin_bit_cast(float,
                              (__builtin_bit_cast(std::uint32_t, nearest) - too_large) | inexact);
  }
}

// An IEEE 754 binary format of 16 bits. The conversions have no branch, so loops vectorise.
template <int ExponentBits>
class ShortFloat {
 public:
  static constexpr int mantissa_bits = 15 - ExponentBits;  // without the hidden bit
  static constexpr int exponent_bias = (1 << (ExponentBits - 1)) - 1;

  ShortFloat() = default;

  // Both round once, to the nearest, with ties to even.
  TRINE_HD TRINE_INLINE constexpr ShortFloat(float x) : bits_(encode(x)) {}
  template <class T>
    requires std::is_floating_point_v<T> || (std::is_integral_v<T> && sizeof(T) <= 8)
  TRINE_HD TRINE_INLINE constexpr ShortFloat(T x) : bits_(encode(short_float::round_to_odd(x))) {}

  TRINE_HD TRINE_INLINE constexpr operator float() const {
#if TRINE_DEVICE_PASS
    if (ExponentBits == 5 && !__builtin_is_constant_evaluated()) return device_decode(bits_);
#endif
    const Word sign = (bits_ & 0x8000U) << 16;
    const Word size = (bits_ & 0x7fffU) << dropped_bits;
    if constexpr (rebias == 0) {
      return as_float(sign | size);
    } else {
      const Word normal = size + (size >= infinity << dropped_bits ? 2 * rebias : rebias);
      const Word subnormal = as_word(as_float(size + smallest_normal) - as_float(smallest_normal));
      return as_float(sign | pick(size < hidden_bit, subnormal, normal));
    }
  }

  TRINE_HD TRINE_INLINE constexpr ShortFloat& operator+=(float x) { return *this = *this + x; }
  TRINE_HD TRINE_INLINE constexpr ShortFloat& operator-=(float x) { return *this = *this - x; }
  TRINE_HD TRINE_INLINE constexpr ShortFloat& operator*=(float x) { return *this = *this * x; }
  TRINE_HD TRINE_INLINE constexpr ShortFloat& operator/=(float x) { return *this = *this / x; }

 private:
  using Word = std::uint32_t;

  static constexpr Word infinity = 0x7fffU >> mantissa_bits << mantissa_bits;
  static constexpr Word nan = 0x7fff;  // the one that the GPU's instructions give

  // These four describe a float's bits.
  static constexpr int dropped_bits = 23 - mantissa_bits;
  static constexpr Word hidden_bit = Word{1} << 23;
  static constexpr Word rebias = (127 - exponent_bias) * hidden_bit;
  static constexpr Word smallest_normal = rebias + hidden_bit;

  TRINE_HD TRINE_INLINE static constexpr Word as_word(float x) {
    return __builtin_bit_cast(Word, x);
  }
  TRINE_HD TRINE_INLINE static constexpr float as_float(Word x) {
    return __builtin_bit_cast(float, x);
  }
  // g++ does not vectorise a nest of `?:`.
  TRINE_HD TRINE_INLINE static constexpr Word pick(bool first, Word a, Word b) {
    return b ^ ((a ^ b) & (0 - Word{first}));
  }

  TRINE_HD TRINE_INLINE static constexpr std::uint16_t encode(float x) {
#if TRINE_DEVICE_PASS
    if (device_encodes && !__builtin_is_constant_evaluated()) return device_encode(x);
#endif
    const Word size = as_word(x) & 0x7fffffffU;
    const Word below_half = (Word{1} << (dropped_bits - 1)) - 1;
    Word result = (size - rebias + below_half + (size >> dropped_bits & 1)) >> dropped_bits;
    if constexpr (rebias != 0) {
      // The last bit of a sum with this number is worth the smallest subnormal.
      constexpr Word shifter = smallest_normal + dropped_bits * hidden_bit;
      const Word subnormal = as_word(as_float(size) + as_float(shifter)) - shifter;
      result = pick(size < smallest_normal, subnormal, result < infinity ? result : infinity);
    }
    const Word sign = as_word(x) >> 16 & 0x8000U;
    return static_cast<std::uint16_t>(pick(size > 0x7f800000U, nan, sign | result));
  }

#if TRINE_DEVICE_PASS
  static constexpr bool device_encodes = ExponentBits == 5 || __CUDA_ARCH__ >= 800;

  TRINE_HD TRINE_INLINE static std::uint16_t device_encode(float x) {
    std::uint16_t bits = 0;
    if constexpr (ExponentBits == 5) {
      asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
    } else if constexpr (device_encodes) {
      asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(x));
    }
    return bits;
  }

  TRINE_HD TRINE_INLINE static float device_decode(std::uint16_t bits) {
    float x;
    asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
    return x;
  }
#endif

  std::uint16_t bits_;
};

}  // namespace detail::short_float

// 11 significant bits, up to 65504. It has the bits of CUDA's __half and NumPy's float16.
using Half = detail::short_float::ShortFloat<5>;

// 8 significant bits, and float's range. It has the bits of CUDA's __nv_bfloat16.
using BFloat16 = detail::short_float::ShortFloat<8>;

}  // namespace trine
