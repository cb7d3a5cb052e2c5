// fmod and remainder. Both are exact, so the GPU's own versions give the same bits.
#pragma once

#include <trine/core/config.hpp>
#include <trine/math/exact.hpp>
#include <trine/math/exponent.hpp>
#include <trine/math/rounding.hpp>
#include <trine/math/scalar.hpp>

namespace trine::detail {

// Exact arithmetic modulo a whole number m that fills T's significand. Residues are whole numbers
// of either sign, no larger than about m / 2.
template <Real T>
class Modulus {
 public:
  TRINE_HD TRINE_INLINE explicit Modulus(T m) : m_(m), inverse_(1 / m) {}

  // For a whole number whose quotient by m is far below m.
  TRINE_HD TRINE_INLINE T reduce(T x) const { return native_fma(-math::rint(x * inverse_), m_, x); }

  // A number below m in magnitude that is congruent to a * b, for residues a, b >= 0 or a == b.
  // The rounded quotient and the product's low part are each off by under m / 4.
  TRINE_HD TRINE_INLINE T multiply(T a, T b) const {
    constexpr T shifter = power_of_two<T>(Format<T>::mantissa_bits);
    const T high = a * b;
    const T quotient = native_fma(high, inverse_, shifter) - shifter;
    return native_fma(-quotient, m_, high) + native_fma(a, b, -high);
  }

  // The residue of 2^n: that of 2^(n >> Squarings) directly, then one squaring per remaining bit.
  template <int Squarings>
  TRINE_HD TRINE_INLINE T two_to_the(SignedBits<T> n) const {
    if constexpr (Squarings == 0) {
      return reduce(power_of_two<T>(n));
    } else {
      const T root = two_to_the<Squarings - 1>(n >> 1);
      return reduce(multiply(root, root) * power_of_two<T>(n & 1));
    }
  }

 private:
  T m_;
  T inverse_;
};

// fmod for x, y >= 0. With x = a 2^i and y = m 2^j it is (a 2^(i - j) mod m) 2^j. That takes a
// fixed number of steps, so unlike long division it vectorises.
template <Real T>
TRINE_HD TRINE_INLINE T modulo(T x, T y) {
  constexpr int digits = Format<T>::mantissa_bits;
  constexpr int squarings = sizeof(T) == 4 ? 3 : 5;
  const auto dividend = decompose(x);
  const auto divisor = decompose(y);
  const T m = divisor.significand * power_of_two<T>(digits);
  const Modulus<T> modulus(m);
  const T a = modulus.reduce(dividend.significand * power_of_two<T>(digits));
  const T power = modulus.template two_to_the<squarings>(dividend.exponent - divisor.exponent);
  const T product =
      modulus.multiply(math::abs(a), math::abs(power)) * math::copysign(T{1}, a * power);
  const T residue = math::abs(product < 0 ? product + m : product);
  const T result = x < y ? x : scale_by(residue, divisor.exponent - digits);
  return math::isfinite(x) && (y > 0) ? result : Format<T>::nan;
}

}  // namespace trine::detail

namespace trine::math {

// x - trunc(x / y) * y, with the sign of x.
template <detail::Arithmetic A, detail::Arithmetic B, class T = detail::Promoted<A, B>>
TRINE_HD TRINE_INLINE T fmod(A dividend, B divisor) {
  const auto x = static_cast<T>(dividend);
  const auto y = static_cast<T>(divisor);
  if constexpr (TRINE_DEVICE_PASS) {
    TRINE_RETURN_NATIVE(T, fmod, x, y)
  } else {
    return math::copysign(detail::modulo(math::abs(x), math::abs(y)), x);
  }
}

// x - n * y, where n is x / y rounded to the nearest whole number, ties to even.
template <detail::Arithmetic A, detail::Arithmetic B, class T = detail::Promoted<A, B>>
TRINE_HD TRINE_INLINE T remainder(A dividend, B divisor) {
  const auto x = static_cast<T>(dividend);
  const T y = math::abs(static_cast<T>(divisor));
  if constexpr (TRINE_DEVICE_PASS) {
    TRINE_RETURN_NATIVE(T, remainder, x, y)
  } else {
    // Taking out an even multiple of y leaves n = 0, 1 or 2. A doubling that overflows is harmless.
    const T rest = detail::modulo(math::abs(x), y + y);
    const T once = rest - y;
    const T beyond_half = once + once >= y ? once - y : once;
    return (rest + rest > y ? beyond_half : rest) * math::copysign(T{1}, x);
  }
}

}  // namespace trine::math
