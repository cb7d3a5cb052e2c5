// Division by a run-time constant, as a multiplication and shifts. The method is that of Granlund
// and Montgomery, "Division by Invariant Integers using Multiplication" (1994), and for
// unsigned 32-bit values that of Robison, "N-Bit Unsigned Division via N-Bit Multiply-Add" (2005).
#pragma once

#include <cstdint>
#include <type_traits>

#include <trine/core/config.hpp>
#include <trine/core/error.hpp>
#include <trine/math/integer.hpp>
#include <trine/math/scalar.hpp>

namespace trine::detail {

// An integer that the built-in `/` would convert to T's width and signedness.
template <class N, class T>
concept DividendOf = Integer<N> && sizeof(std::common_type_t<N, T>) == sizeof(T) &&
                     std::is_signed_v<std::common_type_t<N, T>> == std::is_signed_v<T>;

// mul_hi in a form that vectorises. No vector unit has the high half of a 64-bit product, so the
// CPU builds it from 32-bit halves.
template <Word T>
TRINE_HD TRINE_INLINE T lanewise_mul_hi(T a, T b) {
  if constexpr (TRINE_DEVICE_PASS || sizeof(T) == 4) {
    return math::mul_hi(a, b);
  } else {
    constexpr Bits<T> half = 0xFFFFFFFF;
    const auto x = static_cast<Bits<T>>(a);
    const auto y = static_cast<Bits<T>>(b);
    const Bits<T> middle = (x >> 32) * (y & half) + ((x & half) * (y & half) >> 32);
    const Bits<T> carry = (x & half) * (y >> 32) + (middle & half);
    Bits<T> high = (x >> 32) * (y >> 32) + (middle >> 32) + (carry >> 32);
    if constexpr (std::is_signed_v<T>) {
      high -= (static_cast<Bits<T>>(a >> 63) & y) + (static_cast<Bits<T>>(b >> 63) & x);
    }
    return static_cast<T>(high);
  }
}

}  // namespace trine::detail

namespace trine::math {

// Prepared on the host, then used in any mode. `/` and `%` give what the built-in operators give.
// The one quotient that overflows, the most negative number over -1, wraps to itself.
template <detail::Word T>
class Divisor {
 public:
  // Divides by 1.
  Divisor() = default;

  // Throws if the divisor is 0 or does not fit in T.
  template <detail::WholeNumber D>
  explicit Divisor(D divisor) : value_(math::saturate_cast<T>(divisor)) {
    if (divisor == 0) detail::fail(ErrorCode::InvalidArgument, "Divisor: the divisor is zero");
    if (static_cast<D>(value_) != divisor) {
      detail::fail(ErrorCode::InvalidArgument, "Divisor: the divisor does not fit in its type");
    }
    if constexpr (multiplies_and_adds) {
      prepare_multiply_add();
    } else {
      prepare_long_multiplier();
    }
  }

  [[nodiscard]] TRINE_HD TRINE_INLINE T value() const { return value_; }

  template <detail::DividendOf<T> N>
  friend TRINE_HD TRINE_INLINE T operator/(N n, const Divisor& d) {
    return d.quotient(static_cast<T>(n));
  }

  template <detail::DividendOf<T> N>
  friend TRINE_HD TRINE_INLINE T operator%(N n, const Divisor& d) {
    return static_cast<T>(static_cast<Bits>(n) -
                          static_cast<Bits>(n / d) * static_cast<Bits>(d.value_));
  }

  friend TRINE_HD TRINE_INLINE T& operator/=(T& n, const Divisor& d) { return n = n / d; }
  friend TRINE_HD TRINE_INLINE T& operator%=(T& n, const Divisor& d) { return n = n % d; }

 private:
  using Bits = detail::Bits<T>;
  static constexpr int width = detail::width<T>;

  static constexpr bool multiplies_and_adds = std::is_unsigned_v<T> && width == 32;

  // Rounds the reciprocal up where that is exact enough. Otherwise it rounds down, and n + 1 is
  // multiplied. A GPU does the product and the sum in one instruction.
  void prepare_multiply_add() {
    last_shift_ = width - 1 - math::countl_zero(value_);
    const std::uint64_t scale = std::uint64_t{1} << (width + last_shift_);
    const std::uint64_t down = (scale - 1) / value_;
    const std::uint64_t error = (down + 1) * value_ - scale;
    const bool rounds_up = error != 0 && error <= std::uint64_t{1} << last_shift_;
    multiplier_ = static_cast<T>(rounds_up ? down + 1 : down);
    addend_ = rounds_up ? 0 : multiplier_;
  }

  void prepare_long_multiplier() {
    const auto magnitude = static_cast<Bits>(math::abs(value_));
    int bits = width - math::countl_zero(magnitude - 1);  // ceil(log2(magnitude))
    if constexpr (std::is_signed_v<T>) bits = (math::max)(bits, 1);
    // The multiplier has one bit more than T. That bit is dropped here and made up by an addition.
    const int scale = std::is_signed_v<T> ? bits - 1 : bits;
    const detail::Uint128 excess = (detail::Uint128{1} << scale) % magnitude;
    multiplier_ = static_cast<T>((excess << width) / magnitude + 1);
    first_shift_ = (math::min)(bits, 1);
    last_shift_ = bits - first_shift_;
  }

  [[nodiscard]] TRINE_HD TRINE_INLINE T quotient(T n) const {
    [[maybe_unused]] const T high = detail::lanewise_mul_hi(multiplier_, n);
    if constexpr (multiplies_and_adds) {
      return static_cast<T>((std::uint64_t{multiplier_} * n + addend_) >> width) >> last_shift_;
    } else if constexpr (std::is_unsigned_v<T>) {
      return (high + ((n - high) >> first_shift_)) >> last_shift_;
    } else {
      const T floored =
          static_cast<T>(static_cast<Bits>(n) + static_cast<Bits>(high)) >> last_shift_;
      const Bits truncated = static_cast<Bits>(floored) - static_cast<Bits>(n >> (width - 1));
      const auto sign = static_cast<Bits>(value_ >> (width - 1));
      // A GPU's multiplier is idle beside its logic unit, and a CPU's is the slower of the two.
      return static_cast<T>(TRINE_DEVICE_PASS && width == 32 ? truncated * (sign | 1)
                                                             : (truncated ^ sign) - sign);
    }
  }

  T value_ = 1;
  T multiplier_ = multiplies_and_adds ? ~T{0} : T{1};
  T addend_ = multiplier_;
  int first_shift_ = 0;
  int last_shift_ = 0;
};

template <detail::Word T>
Divisor(T) -> Divisor<T>;

}  // namespace trine::math

namespace trine {
using math::Divisor;
}  // namespace trine
