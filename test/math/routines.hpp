// A routine NAME_routine for each function of trine::math, and the list FUNCTIONS of them.
#pragma once

#include <trine/math.hpp>

#include "math/inputs.hpp"

namespace math_test {

// Gives each function the form T(T...). Everything else comes from trine::math.
namespace adapted {

using namespace trine::math;

template <class T>
TRINE_HD TRINE_INLINE T sincos(T x) {
  T sine;
  T cosine;
  trine::math::sincos(x, &sine, &cosine);
  return sine - cosine;
}

// The exponent is folded into the low bits of the fraction.
template <class T>
TRINE_HD T frexp(T x) {
  int exponent = 0;
  const T fraction = trine::math::frexp(x, &exponent);
  return isfinite(x) ? from_bits<T>(to_bits(fraction) ^ static_cast<Bits<T>>(exponent & 0xfff))
                     : fraction;
}

template <class T>
TRINE_HD T ldexp(T x, T y) {
  constexpr int reach = 3 * Format<T>::exponent_bias;
  return trine::math::ldexp(x, static_cast<int>(to_bits(y) % (2 * reach)) - reach);
}

}  // namespace adapted

// clang-format off
#define FUNCTIONS(X)                                                                              \
  X(abs, 1) X(copysign, 2) X(signbit, 1) X(isnan, 1) X(isinf, 1) X(isfinite, 1) X(floor, 1)       \
  X(ceil, 1) X(trunc, 1) X(round, 1) X(rint, 1) X(fmod, 2) X(remainder, 2) X(min, 2) X(max, 2)    \
  X(clamp, 3) X(fma, 3) X(sqrt, 1) X(frexp, 1) X(ldexp, 2) X(nextafter, 2)                        \
  X(exp, 1) X(exp2, 1) X(exp10, 1) X(expm1, 1) X(log, 1) X(log2, 1) X(log10, 1) X(log1p, 1)       \
  X(pow, 2) X(sin, 1) X(cos, 1) X(sincos, 1) X(tan, 1) X(asin, 1) X(acos, 1) X(atan, 1)           \
  X(atan2, 2) X(tanh, 1) X(cbrt, 1) X(hypot, 2) X(rsqrt, 1)                                       \
  X(sinh, 1) X(cosh, 1) X(asinh, 1) X(acosh, 1) X(atanh, 1) X(erf, 1) X(erfc, 1) X(lgamma, 1)     \
  X(tgamma, 1)
// clang-format on

#define ARGUMENTS_1 (x)
#define ARGUMENTS_2 (x, y)
#define ARGUMENTS_3 (x, y, z)
#define ROUTINE(name, arity)                                                       \
  struct name##_routine {                                                          \
    template <class T>                                                             \
    TRINE_HD T operator()(T x, [[maybe_unused]] T y, [[maybe_unused]] T z) const { \
      return static_cast<T>((adapted::name)ARGUMENTS_##arity);                     \
    }                                                                              \
  };
FUNCTIONS(ROUTINE)

}  // namespace math_test
