// What every verb knows about an element type: how it is computed, accumulated, ordered, tested
// for NaN and converted. To support another number type, specialise NumberTraits here.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

#include <trine/core/config.hpp>
#include <trine/core/gcc_faults.hpp>
#include <trine/math/half.hpp>

// CUDA's types are read through their bits, so its headers and their options play no part.
struct __half;
struct __nv_bfloat16;

namespace trine::detail {

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

// A type that is not a number brings its own operators.
template <class T>
struct OpaqueTraits {
  using Computed = T;  // in which its arithmetic and comparisons are done
  using Sum = T;       // in which `sum` accumulates it
  static constexpr bool is_integer = false;
  static constexpr bool is_floating = false;  // it has NaNs and two zeros
  static constexpr bool is_signed = false;
  static constexpr int digits = 0;        // significant bits
  static constexpr int max_exponent = 0;  // every finite value is within 2^max_exponent
  static constexpr bool exists_on_gpu = true;
};

template <class T, class U, bool Signed>
struct IntegerTraits : OpaqueTraits<T> {
  using Unsigned = U;
  using Sum = std::conditional_t<
      (sizeof(T) > 8), T,
      std::conditional_t<Signed || std::is_same_v<T, bool>, std::int64_t, std::uint64_t>>;
  static constexpr bool is_integer = true;
  static constexpr bool is_signed = Signed;
  static constexpr int digits = std::is_same_v<T, bool> ? 1 : 8 * int{sizeof(T)} - int{Signed};
  static constexpr int max_exponent = digits;
};

template <class T, int Digits, int MaxExponent, bool OnGpu>
struct FloatingTraits : OpaqueTraits<T> {
  static constexpr bool is_floating = true;
  static constexpr bool is_signed = true;
  static constexpr int digits = Digits;
  static constexpr int max_exponent = MaxExponent;
  static constexpr bool exists_on_gpu = OnGpu;
};

// `Layout` is Half or BFloat16, whichever has the same bits.
template <class Layout, bool OnGpu = true>
struct ShortFloatTraits
    : FloatingTraits<float, Layout::mantissa_bits + 1, Layout::exponent_bias + 1, OnGpu> {
  using Stored = Layout;
};

// The standard's traits know the extended types in some dialects only, so those are named below.
template <class T>
consteval auto standard_traits() {
  if constexpr (std::is_same_v<T, bool>) {
    return IntegerTraits<bool, unsigned char, false>{};
  } else if constexpr (std::is_integral_v<T>) {
    return IntegerTraits<T, std::make_unsigned_t<T>, std::is_signed_v<T>>{};
  } else if constexpr (std::is_floating_point_v<T>) {
    using Limits = std::numeric_limits<T>;
    return FloatingTraits<T, Limits::digits, Limits::max_exponent,
                          !std::is_same_v<T, long double>>{};
  } else {
    return OpaqueTraits<T>{};
  }
}

template <class T>
struct NumberTraits : decltype(detail::standard_traits<T>()) {};
template <class T>
struct NumberTraits<const T> : NumberTraits<T> {};

template <>
struct NumberTraits<Int128> : IntegerTraits<Int128, Uint128, true> {};
template <>
struct NumberTraits<Uint128> : IntegerTraits<Uint128, Uint128, false> {};

template <>
struct NumberTraits<Half> : ShortFloatTraits<Half> {};
template <>
struct NumberTraits<BFloat16> : ShortFloatTraits<BFloat16> {};
template <>
struct NumberTraits<::__half> : ShortFloatTraits<Half> {};
template <>
struct NumberTraits<::__nv_bfloat16> : ShortFloatTraits<BFloat16> {};

// nvcc cannot compile these for the GPU.
// g++ 12 has the macro on Arm too, but there only C has the type.
#if defined(__FLT16_MANT_DIG__) && (defined(__x86_64__) || defined(__clang__) || __GNUC__ >= 13)
#define TRINE_HAS_FLOAT16 1
__extension__ using Float16 = _Float16;
template <>
struct NumberTraits<Float16> : ShortFloatTraits<Half, false> {};
#endif
#if defined(__BFLT16_MANT_DIG__) && !TRINE_NVCC
template <>
struct NumberTraits<__bf16> : ShortFloatTraits<BFloat16, false> {};
#endif
#if defined(__SIZEOF_FLOAT128__) && defined(__x86_64__)
template <>
struct NumberTraits<__float128> : FloatingTraits<__float128, 113, 16384, false> {};
#endif

template <class T, std::size_t N>
struct NumberTraits<std::array<T, N>> : OpaqueTraits<std::array<T, N>> {
  using Computed = std::array<typename NumberTraits<T>::Computed, N>;
  using Sum = std::array<typename NumberTraits<T>::Sum, N>;
  static constexpr bool exists_on_gpu = NumberTraits<T>::exists_on_gpu;
};

template <class T>
  requires NumberTraits<T>::is_floating
inline constexpr bool is_compound<T> = false;

template <class T>
using Computed = typename NumberTraits<T>::Computed;

template <class T>
concept Integer = NumberTraits<T>::is_integer;

template <class T>
concept Floating = NumberTraits<T>::is_floating;

template <class T>
concept Number = Integer<T> || Floating<T>;

// A 16-bit floating-point type, which is computed in float.
template <class T>
concept ShortFloating = Floating<T> && sizeof(T) == 2;

// std::complex or trine::Complex, without the cost of including either.
template <class T>
concept ComplexNumber =
    Floating<typename T::value_type> && requires(const T& z) { T(z.real(), z.imag()); };

template <class T>
inline constexpr bool is_std_array = false;
template <class T, std::size_t N>
inline constexpr bool is_std_array<std::array<T, N>> = true;

// The value as a Computed<T>, or a reference to it if it is not a number.
template <class T>
TRINE_HD TRINE_INLINE constexpr decltype(auto) computed(const T& value) {
  if constexpr (ShortFloating<T>) {
    return static_cast<float>(__builtin_bit_cast(typename NumberTraits<T>::Stored, value));
  } else if constexpr (Number<T>) {
    return T{value};
  } else {
    return value;
  }
}

template <class T>
TRINE_HD TRINE_INLINE constexpr bool is_nan(const T& value) {
  if constexpr (Floating<T>) {
    const auto x = detail::computed(value);
    return x != x;
  } else {
    return false;
  }
}

// `a < b`, which compares a signed and an unsigned integer by their values.
template <class A, class B>
TRINE_HD TRINE_INLINE constexpr bool is_below(const A& a, const B& b) {
  if constexpr (!Number<A> || !Number<B>) {
    return a < b;
  } else if constexpr (!Integer<A> || !Integer<B> ||
                       NumberTraits<A>::is_signed == NumberTraits<B>::is_signed) {
    return detail::computed(a) < detail::computed(b);
  } else if constexpr (NumberTraits<A>::is_signed) {
    return a < 0 || static_cast<typename NumberTraits<A>::Unsigned>(a) < b;
  } else {
    return b > 0 && a < static_cast<typename NumberTraits<B>::Unsigned>(b);
  }
}

template <class To, class From>
TRINE_HD TRINE_INLINE To convert(const From& value);

template <class To, class From, std::size_t... K>
TRINE_HD TRINE_INLINE To convert_each(const From& values, std::index_sequence<K...> /*each*/) {
  return {detail::convert<typename To::value_type>(values[K])...};
}

// A static_cast that works between any two numbers, and part by part on a std::array or a complex
// number. nvcc would drop std::complex's own conversion on the GPU.
template <class To, class From>
TRINE_HD TRINE_INLINE To convert(const From& value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (is_std_array<To> && is_std_array<From>) {
    static_assert(std::tuple_size_v<To> == std::tuple_size_v<From>);
    return detail::convert_each<To>(value, std::make_index_sequence<std::tuple_size_v<To>>{});
  } else if constexpr (ComplexNumber<To> && ComplexNumber<From>) {
    using Part = typename To::value_type;
    return To(detail::convert<Part>(value.real()), detail::convert<Part>(value.imag()));
  } else if constexpr (ShortFloating<To> && Number<From>) {
    return __builtin_bit_cast(To, typename NumberTraits<To>::Stored(detail::computed(value)));
  } else if constexpr (Number<To> && Number<From>) {
    return static_cast<To>(detail::computed(value));
  } else {
    return static_cast<To>(value);
  }
}

// The same, but a value that has the type already, and may be large, is not copied.
template <class To, class From>
TRINE_HD TRINE_INLINE decltype(auto) converted(const From& value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else {
    return detail::convert<To>(value);
  }
}

}  // namespace trine::detail
