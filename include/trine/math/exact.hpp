// Signs, classes, order, and the two correctly rounded operations, fma and sqrt.
#pragma once

#include <type_traits>

#include <trine/core/config.hpp>
#include <trine/core/gcc_faults.hpp>
#include <trine/math/opaque.hpp>
#include <trine/math/ordinal.hpp>
#include <trine/math/scalar.hpp>

// Picks the float or double form of a C function that each side has as an instruction.
#if TRINE_DEVICE_PASS
#define TRINE_NATIVE_MATH(name) ::name
#else
#define TRINE_NATIVE_MATH(name) __builtin_##name
#endif
#define TRINE_RETURN_NATIVE(T, name, ...)           \
  if constexpr (std::is_same_v<T, float>) {         \
    return TRINE_NATIVE_MATH(name##f)(__VA_ARGS__); \
  } else {                                          \
    return TRINE_NATIVE_MATH(name)(__VA_ARGS__);    \
  }

namespace trine::detail {

// Integers stay integers, converted as the built-in operators do; anything else is promoted.
template <Arithmetic... Ts>
using Common =
    std::conditional_t<(Integer<Ts> && ...), std::common_type_t<Computed<Ts>...>, Promoted<Ts...>>;

template <class T>
using SignedOf = typename std::conditional_t<std::is_same_v<T, Uint128>, std::type_identity<Int128>,
                                             std::make_signed<T>>::type;

// The type that holds the lesser of two values: it is signed if either is.
template <Arithmetic A, Arithmetic B>
consteval auto lower_type() {
  using T = Common<A, B>;
  if constexpr ((NumberTraits<A>::is_signed || NumberTraits<B>::is_signed) &&
                !NumberTraits<T>::is_signed) {
    return SignedOf<T>{};
  } else {
    return T{};
  }
}

template <Arithmetic A, Arithmetic B>
using Lower = decltype(detail::lower_type<A, B>());

// For results whose sign of zero is never seen. Any other comes from math::fma.
template <Real T>
TRINE_HD TRINE_INLINE T native_fma(T a, T b, T c) {
  TRINE_RETURN_NATIVE(T, fma, a, b, c)
}

}  // namespace trine::detail

namespace trine::math {

// The most negative integer is its own absolute value.
template <detail::Arithmetic T>
TRINE_HD TRINE_INLINE T abs(T x) {
  if constexpr (detail::Real<T>) {
    TRINE_RETURN_NATIVE(T, fabs, x)
  } else if constexpr (detail::ShortFloating<T>) {
    return detail::convert<T>(math::abs(detail::computed(x)));
  } else if constexpr (detail::NumberTraits<T>::is_signed) {
    using Unsigned = typename detail::NumberTraits<T>::Unsigned;
    return x < 0 ? static_cast<T>(0 - static_cast<Unsigned>(x)) : x;
  } else {
    return x;
  }
}

template <detail::Arithmetic A, detail::Arithmetic B, class T = detail::Promoted<A, B>>
TRINE_HD TRINE_INLINE T copysign(A magnitude, B sign) {
  TRINE_RETURN_NATIVE(T, copysign, static_cast<T>(magnitude), static_cast<T>(sign))
}

template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE bool signbit(A x) {
  return static_cast<detail::SignedBits<T>>(detail::to_bits(static_cast<T>(x))) < 0;
}

template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE bool isnan(A x) {
  const auto value = static_cast<T>(x);
  return value != value;
}

template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE bool isinf(A x) {
  return math::abs(static_cast<T>(x)) == detail::Format<T>::infinity;
}

template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE bool isfinite(A x) {
  return math::abs(static_cast<T>(x)) < detail::Format<T>::infinity;
}

// a * b + c, rounded once.
template <detail::Arithmetic A, detail::Arithmetic B, detail::Arithmetic C,
          class T = detail::Promoted<A, B, C>>
TRINE_HD TRINE_INLINE T fma(A a, B b, C c) {
  const T sum = detail::native_fma(static_cast<T>(a), static_cast<T>(b), static_cast<T>(c));
  return TRINE_GCC_NEGATES_FMA ? detail::opaque(sum) : sum;
}

template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T sqrt(A x) {
  TRINE_RETURN_NATIVE(T, sqrt, static_cast<T>(x))
}

// C's fmin: a NaN loses to a number. -0 is below +0. Here and below, integers compare by value.
template <detail::Arithmetic A, detail::Arithmetic B, class T = detail::Lower<A, B>>
TRINE_HD TRINE_INLINE T(min)(A first, B second) {
  const auto a = static_cast<T>(first);
  const auto b = static_cast<T>(second);
  if constexpr (detail::Integer<T>) {
    return detail::is_below(second, first) ? b : a;
  } else if constexpr (TRINE_DEVICE_PASS) {
    TRINE_RETURN_NATIVE(T, fmin, detail::bound(a), detail::bound(b))
  } else {
    const T lower = a < b ? a : b;
    const T number = detail::choose(math::isnan(b), a, lower);
    return a == b ? detail::from_bits<T>(detail::to_bits(a) | detail::to_bits(b)) : number;
  }
}

// C's fmax: a NaN loses to a number. +0 is above -0.
template <detail::Arithmetic A, detail::Arithmetic B, class T = detail::Common<A, B>>
TRINE_HD TRINE_INLINE T(max)(A first, B second) {
  const auto a = static_cast<T>(first);
  const auto b = static_cast<T>(second);
  if constexpr (detail::Integer<T>) {
    return detail::is_below(first, second) ? b : a;
  } else if constexpr (TRINE_DEVICE_PASS) {
    TRINE_RETURN_NATIVE(T, fmax, detail::bound(a), detail::bound(b))
  } else {
    const T higher = a > b ? a : b;
    const T number = detail::choose(math::isnan(b), a, higher);
    return a == b ? detail::from_bits<T>(detail::to_bits(a) & detail::to_bits(b)) : number;
  }
}

// As std::clamp: x itself, a NaN included, unless it is below low or above high.
template <detail::Arithmetic A, detail::Arithmetic B, detail::Arithmetic C,
          class T = detail::Lower<detail::Common<A, B>, C>>
TRINE_HD TRINE_INLINE T clamp(A x, B low, C high) {
  if constexpr (detail::Integer<T>) {
    return static_cast<T>((math::min)((math::max)(x, low), high));
  } else {
    const auto value = static_cast<T>(x);
    const T lowest = detail::bound(static_cast<T>(low));
    const T highest = detail::bound(static_cast<T>(high));
    const T raised = value < lowest ? lowest : value;
    return highest < raised ? highest : raised;
  }
}

}  // namespace trine::math
