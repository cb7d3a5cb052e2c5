// Bit operations, the high half of a product, and a cast that cannot overflow.
// A signed argument counts as its two's complement bits.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

#include <trine/core/config.hpp>
#include <trine/math/exact.hpp>
#include <trine/math/scalar.hpp>

namespace trine::detail {

template <class T>
concept Word = Integer<T> && (sizeof(T) == 4 || sizeof(T) == 8);

// Any integer that holds a number, which bool does not.
template <class T>
concept WholeNumber = Integer<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8;

template <class T>
inline constexpr int width = 8 * sizeof(T);

// Exchanges each group of Size bits with its neighbour.
template <int Size, class U>
TRINE_HD TRINE_INLINE U swap_groups(U x) {
  constexpr U low_groups = ~U{0} / ((U{1} << Size) + 1);
  return (x & low_groups) << Size | (x >> Size & low_groups);
}

}  // namespace trine::detail

namespace trine::math {

template <detail::Word T>
TRINE_HD TRINE_INLINE int popcount(T x) {
  const auto bits = static_cast<detail::Bits<T>>(x);
#if TRINE_DEVICE_PASS
  return sizeof(T) == 4 ? __popc(static_cast<unsigned>(bits)) : __popcll(bits);
#else
  return std::popcount(bits);
#endif
}

template <detail::Word T>
TRINE_HD TRINE_INLINE T byteswap(T x) {
  const auto bits = static_cast<detail::Bits<T>>(x);
#if TRINE_DEVICE_PASS
  const std::uint64_t low = __byte_perm(static_cast<unsigned>(bits), 0, 0x0123);
  const std::uint64_t high =
      __byte_perm(static_cast<unsigned>(std::uint64_t{bits} >> 32), 0, 0x0123);
  return static_cast<T>(sizeof(T) == 4 ? low : low << 32 | high);
#else
  if constexpr (sizeof(T) == 4) {
    return static_cast<T>(__builtin_bswap32(bits));
  } else {
    return static_cast<T>(__builtin_bswap64(bits));
  }
#endif
}

template <detail::Word T>
TRINE_HD TRINE_INLINE T bit_reverse(T x) {
  const auto bits = static_cast<detail::Bits<T>>(x);
#if TRINE_DEVICE_PASS
  return static_cast<T>(sizeof(T) == 4 ? __brev(static_cast<unsigned>(bits)) : __brevll(bits));
#else
  using detail::swap_groups;
  return static_cast<T>(swap_groups<1>(swap_groups<2>(swap_groups<4>(math::byteswap(bits)))));
#endif
}

// The width of T for 0.
template <detail::Word T>
TRINE_HD TRINE_INLINE int countl_zero(T x) {
#if TRINE_DEVICE_PASS
  return sizeof(T) == 4 ? __clz(static_cast<int>(x)) : __clzll(static_cast<long long>(x));
#else
  return std::countl_zero(static_cast<detail::Bits<T>>(x));
#endif
}

// The width of T for 0.
template <detail::Word T>
TRINE_HD TRINE_INLINE int countr_zero(T x) {
#if TRINE_DEVICE_PASS
  return math::countl_zero(math::bit_reverse(x));
#else
  return std::countr_zero(static_cast<detail::Bits<T>>(x));
#endif
}

// Any count is valid; a negative one rotates the other way.
template <detail::Word T, detail::Integer N>
TRINE_HD TRINE_INLINE T rotl(T x, N count) {
  using Bits = detail::Bits<T>;
  const auto bits = static_cast<Bits>(x);
  const auto n = static_cast<Bits>(count);
#if TRINE_DEVICE_PASS
  if constexpr (sizeof(T) == 4) return static_cast<T>(__funnelshift_l(bits, bits, n));
#endif
  constexpr Bits mask = detail::width<T> - 1;
  return static_cast<T>(bits << (n & mask) | bits >> ((0 - n) & mask));
}

template <detail::Word T, detail::Integer N>
TRINE_HD TRINE_INLINE T rotr(T x, N count) {
  return math::rotl(x, 0 - static_cast<detail::Bits<T>>(count));
}

// The upper half of the double-width product.
template <detail::Word T>
TRINE_HD TRINE_INLINE T mul_hi(T a, std::type_identity_t<T> b) {
  constexpr bool is_signed = std::is_signed_v<T>;
#if TRINE_DEVICE_PASS
  if constexpr (sizeof(T) == 4) {
    return is_signed ? __mulhi(a, b) : __umulhi(a, b);
  } else {
    return is_signed ? __mul64hi(a, b) : __umul64hi(a, b);
  }
#else
  using Wide =
      std::conditional_t<sizeof(T) == 4, std::conditional_t<is_signed, std::int64_t, std::uint64_t>,
                         std::conditional_t<is_signed, detail::Int128, detail::Uint128>>;
  return static_cast<T>(Wide{a} * Wide{b} >> detail::width<T>);
#endif
}

// The same for a `b` that T may not hold. The result is taken modulo 2^width, and so is a negative
// `b` if T is unsigned.
template <detail::Word T, detail::Word B>
  requires(!std::is_same_v<T, B>)
TRINE_HD TRINE_INLINE T mul_hi(T a, B b) {
  using Bits = detail::Bits<T>;
  const auto low = static_cast<T>(b);
  const bool wraps = std::is_unsigned_v<T> && detail::is_below(b, 0);
  const auto high = static_cast<Bits>(wraps ? 0 : (detail::Int128{b} - low) >> detail::width<T>);
  return static_cast<T>(static_cast<Bits>(math::mul_hi(a, low)) + static_cast<Bits>(a) * high);
}

// The value of To nearest to x, rounded toward zero; 0 for a NaN. A plain cast of a value out of
// range gives different results on the CPU and the GPU.
template <detail::WholeNumber To, detail::Arithmetic From>
TRINE_HD TRINE_INLINE To saturate_cast(From x) {
  constexpr To lowest = (std::numeric_limits<To>::min)();
  constexpr To highest = (std::numeric_limits<To>::max)();
  constexpr int digits = std::numeric_limits<To>::digits;
  if constexpr (detail::Real<From>) {
    constexpr From low = static_cast<From>(lowest);
    constexpr From beyond = detail::power_of_two<From>(digits);
    const From raised = x < low ? low : x;
    const auto inside = static_cast<To>(x < beyond ? raised : From{0});
    return x >= beyond ? highest : inside;
  } else if constexpr (detail::ShortFloating<From>) {
    return math::saturate_cast<To>(detail::computed(x));
  } else {
    using Source = detail::NumberTraits<From>;
    if constexpr (Source::digits > digits) x = (math::min)(x, static_cast<From>(highest));
    if constexpr (Source::is_signed && (std::is_unsigned_v<To> || sizeof(From) > sizeof(To))) {
      x = (math::max)(x, static_cast<From>(lowest));
    }
    return static_cast<To>(x);
  }
}

}  // namespace trine::math
