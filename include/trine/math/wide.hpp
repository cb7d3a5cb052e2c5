// What the elementary functions are built from: polynomials, and numbers of twice the precision.
#pragma once

#include <cstddef>
#include <type_traits>

#include <trine/core/config.hpp>
#include <trine/math/exact.hpp>
#include <trine/math/scalar.hpp>

// Code in this namespace computes both sides of every choice and then selects, and its integers
// are as wide as T. That is what lets a compiler vectorise it.
namespace trine::detail::elementary {

using math::abs;
using math::copysign;
using math::sqrt;

template <Real T>
TRINE_HD TRINE_INLINE T fma(T a, T b, T c) {
  return native_fma(a, b, c);
}

template <Real T>
inline constexpr bool is_float = std::is_same_v<T, float>;

template <Real T>
TRINE_HD TRINE_INLINE constexpr T by_type(double for_float, double for_double) {
  return static_cast<T>(is_float<T> ? for_float : for_double);
}

// Adding this rounds a small number to an integer, which lands in the low bits of the sum.
template <Real T>
inline constexpr T rounder = by_type<T>(0x1.8p23, 0x1.8p52);

// x, negated if the top bit of `sign` is set.
template <Real T>
TRINE_HD TRINE_INLINE T flip_sign(T x, Bits<T> sign) {
  return from_bits<T>(to_bits(x) ^ (sign & Format<T>::sign_mask));
}

// 1 / x to within 6%, for an x from 0 to an eighth of the largest number. It is finite at 0.
template <Real T>
TRINE_HD TRINE_INLINE T rough_reciprocal(T x) {
  return from_bits<T>(to_bits(T{1}) + to_bits(static_cast<T>(0.9495)) - to_bits(x));
}

// Every other coefficient, by Horner's rule.
template <Real T, class... Rest>
TRINE_HD TRINE_INLINE T alternate_terms(T square, T first, [[maybe_unused]] T skipped,
                                        Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return first;
  } else if constexpr (sizeof...(rest) == 1) {
    return elementary::fma(square, rest..., first);
  } else {
    return elementary::fma(square, elementary::alternate_terms(square, rest...), first);
  }
}

// The coefficients start at the constant term. The upper terms of a long polynomial run as two
// chains, even and odd, which halves the latency.
template <Real T, class... Rest>
TRINE_HD TRINE_INLINE T polynomial(T x, T c0, T c1, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return elementary::fma(x, c1, c0);
  } else if constexpr (sizeof...(rest) < 6) {
    return elementary::fma(x, elementary::polynomial(x, c1, rest...), c0);
  } else {
    const T square = x * x;
    const T odd = elementary::alternate_terms(square, rest...);
    return elementary::fma(
        x, elementary::fma(x, odd, elementary::alternate_terms(square, c1, rest...)), c0);
  }
}

// The unevaluated sum hi + lo. lo is small beside hi, but may exceed its last place.
template <Real T>
struct Wide {
  T hi;
  T lo;
};

template <Real T>
TRINE_HD TRINE_INLINE T rounded(Wide<T> a) {
  return a.hi + a.lo;
}

template <Real T>
TRINE_HD TRINE_INLINE Wide<T> select(bool first, Wide<T> a, Wide<T> b) {
  return {first ? a.hi : b.hi, first ? a.lo : b.lo};
}

template <Real T>
TRINE_HD TRINE_INLINE Wide<T> operator-(Wide<T> a) {
  return {-a.hi, -a.lo};
}

// Exact when the factor is a power of two.
template <Real T>
TRINE_HD TRINE_INLINE Wide<T> scaled(Wide<T> a, T factor) {
  return {a.hi * factor, a.lo * factor};
}

// a + b exactly, provided that a is zero or no smaller in magnitude than b.
template <Real T>
TRINE_HD TRINE_INLINE Wide<T> ordered_sum(T a, T b) {
  const T sum = a + b;
  return {sum, (a - sum) + b};
}

template <Real T>
TRINE_HD TRINE_INLINE Wide<T> exact_sum(T a, T b) {
  const T sum = a + b;
  const T from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

template <Real T>
TRINE_HD TRINE_INLINE Wide<T> exact_product(T a, T b) {
  const T product = a * b;
  return {product, fma(a, b, -product)};
}

// a * b + c, provided that c is zero or so dominant that subtracting the result from it is exact.
template <Real T>
TRINE_HD TRINE_INLINE Wide<T> ordered_fma(T a, T b, T c) {
  const T sum = fma(a, b, c);
  return {sum, fma(a, b, c - sum)};
}

// The same value, with lo below the last place of hi.
template <Real T>
TRINE_HD TRINE_INLINE Wide<T> normalized(Wide<T> a) {
  return ordered_sum(a.hi, a.lo);
}

template <Real T>
TRINE_HD TRINE_INLINE Wide<T> ordered_sum(T a, Wide<T> b) {
  const Wide<T> sum = ordered_sum(a, b.hi);
  return {sum.hi, sum.lo + b.lo};
}

template <Real T>
TRINE_HD TRINE_INLINE Wide<T> operator+(Wide<T> a, T b) {
  const Wide<T> sum = exact_sum(a.hi, b);
  return {sum.hi, sum.lo + a.lo};
}

template <Real T>
TRINE_HD TRINE_INLINE Wide<T> operator+(Wide<T> a, Wide<T> b) {
  return Wide<T>{a.hi, a.lo + b.lo} + b.hi;
}

template <Real T>
TRINE_HD TRINE_INLINE Wide<T> operator*(Wide<T> a, T b) {
  const Wide<T> product = exact_product(a.hi, b);
  return {product.hi, fma(a.lo, b, product.lo)};
}

// One of the two must be normalized.
template <Real T>
TRINE_HD TRINE_INLINE Wide<T> operator*(Wide<T> a, Wide<T> b) {
  const Wide<T> product = a * b.hi;
  return {product.hi, fma(a.hi, b.lo, product.lo)};
}

// 1 / x, for a NaN or an x from 2^-100 to 2^100 in magnitude. The GPU then needs no test for
// others.
template <Real T>
TRINE_HD TRINE_INLINE T moderate_reciprocal(T x) {
#if TRINE_DEVICE_PASS
  if constexpr (is_float<T>) {
    float guess;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(x));
    return fma(guess, fma(-x, guess, 1.0f), guess);
  }
#endif
  return 1 / x;
}

// a / b, given the inverse of rounded(b), which must be a normal number.
template <Real T>
TRINE_HD TRINE_INLINE Wide<T> divided(Wide<T> a, Wide<T> b, T inverse) {
  const T quotient = rounded(a) * inverse;
  return {quotient, (fma(-quotient, b.hi, a.hi) + fma(-quotient, b.lo, a.lo)) * inverse};
}

template <Real T>
TRINE_HD TRINE_INLINE Wide<T> operator/(Wide<T> a, Wide<T> b) {
  return divided(a, b, 1 / rounded(b));
}

// For a b that moderate_reciprocal takes.
template <Real T>
TRINE_HD TRINE_INLINE T moderate_ratio(Wide<T> a, Wide<T> b) {
  return rounded(divided(a, b, moderate_reciprocal(rounded(b))));
}

// The square root, with about four bits more than T has.
template <Real T>
TRINE_HD TRINE_INLINE Wide<T> extended_sqrt(T hi, T lo = T{-0.0}) {
  const T root = sqrt(hi);
  return {root, (fma(-root, root, hi) + lo) * rough_reciprocal(root + root)};
}

}  // namespace trine::detail::elementary
