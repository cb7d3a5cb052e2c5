// trine::math for lanes: each function is its scalar form, applied to every lane.
#pragma once

#include <array>
#include <type_traits>

#include <trine/lanes/map.hpp>
#include <trine/lanes/select.hpp>
#include <trine/math/complex_functions.hpp>
#include <trine/math/erf.hpp>
#include <trine/math/exact.hpp>
#include <trine/math/exp.hpp>
#include <trine/math/exponent.hpp>
#include <trine/math/gamma.hpp>
#include <trine/math/hyperbolic.hpp>
#include <trine/math/integer.hpp>
#include <trine/math/inverse_trig.hpp>
#include <trine/math/log.hpp>
#include <trine/math/pow.hpp>
#include <trine/math/remainder.hpp>
#include <trine/math/root.hpp>
#include <trine/math/rounding.hpp>
#include <trine/math/trig.hpp>

// `which` narrows the types that it takes.
#define TRINE_LANES_FUNCTION_IF(name, length, which)                                             \
  namespace trine::detail::lanes {                                                               \
  struct name##_of {                                                                             \
    template <class... Ts>                                                                       \
    TRINE_HD TRINE_INLINE auto operator()(Ts... xs) const -> decltype((math::name)(xs...)) {     \
      return (math::name)(xs...);                                                                \
    }                                                                                            \
  };                                                                                             \
  }                                                                                              \
  namespace trine::math {                                                                        \
  template <class... Xs>                                                                         \
    requires(detail::lanes::Takes<detail::lanes::name##_of, Xs...> && (which))                   \
  TRINE_HD TRINE_INLINE auto(name)(const Xs&... xs) {                                            \
    return detail::lanes::map<detail::lanes::Length::length>(detail::lanes::name##_of{}, xs...); \
  }                                                                                              \
  }
#define TRINE_LANES_FUNCTION(name, length) TRINE_LANES_FUNCTION_IF(name, length, true)

namespace trine::detail::lanes {

template <class F, class... Xs>
concept Takes = HasLanes<Xs...> && std::is_invocable_v<F, Scalar<Xs>...>;

template <class... Xs>
concept Numbers = (... && Number<Scalar<Xs>>);

}  // namespace trine::detail::lanes

TRINE_LANES_FUNCTION_IF(abs, Short, detail::lanes::Numbers<Xs...>)
TRINE_LANES_FUNCTION(copysign, Short)
TRINE_LANES_FUNCTION(signbit, Short)
TRINE_LANES_FUNCTION(isnan, Short)
TRINE_LANES_FUNCTION(isinf, Short)
TRINE_LANES_FUNCTION(isfinite, Short)
TRINE_LANES_FUNCTION(fma, Short)
TRINE_LANES_FUNCTION_IF(sqrt, Short, detail::lanes::Numbers<Xs...>)
TRINE_LANES_FUNCTION(min, Short)
TRINE_LANES_FUNCTION(max, Short)
TRINE_LANES_FUNCTION(clamp, Short)
TRINE_LANES_FUNCTION(floor, Short)
TRINE_LANES_FUNCTION(ceil, Short)
TRINE_LANES_FUNCTION(trunc, Short)
TRINE_LANES_FUNCTION(rint, Short)
TRINE_LANES_FUNCTION(round, Short)
TRINE_LANES_FUNCTION(rsqrt, Short)
TRINE_LANES_FUNCTION(rotl, Short)
TRINE_LANES_FUNCTION(rotr, Short)
TRINE_LANES_FUNCTION(mul_hi, Short)

TRINE_LANES_FUNCTION_IF(exp, Long, detail::lanes::Numbers<Xs...>)
TRINE_LANES_FUNCTION(exp2, Long)
TRINE_LANES_FUNCTION(exp10, Long)
TRINE_LANES_FUNCTION(expm1, Long)
TRINE_LANES_FUNCTION(log, Long)
TRINE_LANES_FUNCTION(log2, Long)
TRINE_LANES_FUNCTION(log10, Long)
TRINE_LANES_FUNCTION(log1p, Long)
TRINE_LANES_FUNCTION(pow, Long)
TRINE_LANES_FUNCTION(cbrt, Long)
TRINE_LANES_FUNCTION(hypot, Long)
TRINE_LANES_FUNCTION(asin, Long)
TRINE_LANES_FUNCTION(acos, Long)
TRINE_LANES_FUNCTION(atan, Long)
TRINE_LANES_FUNCTION(atan2, Long)
TRINE_LANES_FUNCTION(sinh, Long)
TRINE_LANES_FUNCTION(cosh, Long)
TRINE_LANES_FUNCTION(tanh, Long)
TRINE_LANES_FUNCTION(asinh, Long)
TRINE_LANES_FUNCTION(acosh, Long)
TRINE_LANES_FUNCTION(atanh, Long)
TRINE_LANES_FUNCTION(erf, Long)
TRINE_LANES_FUNCTION(erfc, Long)
TRINE_LANES_FUNCTION(lgamma, Long)
TRINE_LANES_FUNCTION(tgamma, Long)
TRINE_LANES_FUNCTION(fmod, Long)
TRINE_LANES_FUNCTION(remainder, Long)
TRINE_LANES_FUNCTION(ldexp, Long)
TRINE_LANES_FUNCTION(nextafter, Long)
TRINE_LANES_FUNCTION(popcount, Long)
TRINE_LANES_FUNCTION(byteswap, Long)
TRINE_LANES_FUNCTION(bit_reverse, Long)
TRINE_LANES_FUNCTION(countl_zero, Long)
TRINE_LANES_FUNCTION(countr_zero, Long)

TRINE_LANES_FUNCTION(real, Short)
TRINE_LANES_FUNCTION(imag, Short)
TRINE_LANES_FUNCTION(conj, Short)
TRINE_LANES_FUNCTION(norm, Short)
TRINE_LANES_FUNCTION(arg, Long)

#undef TRINE_LANES_FUNCTION
#undef TRINE_LANES_FUNCTION_IF

namespace trine::detail::lanes {

using elementary::Trig;

// Several functions of one angle, which is either ordinary or huge.
template <bool Huge, Trig... Functions>
struct OfAngle {
  template <Real T>
  TRINE_HD TRINE_INLINE std::array<T, sizeof...(Functions)> operator()(T x) const {
    const T size = math::abs(x);
    const auto angle = Huge ? elementary::reduce_huge_angle(size) : elementary::reduce_angle(size);
    return {elementary::evaluate(Functions, x, angle)...};
  }
};

template <Trig... Functions, class T, int N>
TRINE_HD TRINE_INLINE auto of_angle(const Lanes<T, N>& x) {
  const Mask<N> huge = math::abs(x) > elementary::largest_ordinary_angle<T>;
  auto result = lanes::map<Length::Long>(OfAngle<false, Functions...>{}, x);
  if (trine::any(huge)) {
    result =
        trine::select(huge, lanes::map<Length::Long>(OfAngle<true, Functions...>{}, x), result);
  }
  return result;
}

struct Fraction {
  template <class T>
  TRINE_HD TRINE_INLINE auto operator()(T x) const {
    int exponent = 0;
    const auto fraction = math::frexp(x, &exponent);
    return std::array{fraction, static_cast<decltype(+fraction)>(exponent)};
  }
};

template <class To>
struct SaturateTo {
  template <class From>
  TRINE_HD TRINE_INLINE To operator()(From x) const {
    return math::saturate_cast<To>(x);
  }
};

}  // namespace trine::detail::lanes

namespace trine::math {

template <detail::Arithmetic A, int N, class F = Lanes<detail::Promoted<A>, N>>
TRINE_HD TRINE_INLINE F sin(const Lanes<A, N>& x) {
  return detail::lanes::of_angle<detail::lanes::Trig::Sin>(F(x))[0];
}

template <detail::Arithmetic A, int N, class F = Lanes<detail::Promoted<A>, N>>
TRINE_HD TRINE_INLINE F cos(const Lanes<A, N>& x) {
  return detail::lanes::of_angle<detail::lanes::Trig::Cos>(F(x))[0];
}

template <detail::Arithmetic A, int N, class F = Lanes<detail::Promoted<A>, N>>
TRINE_HD TRINE_INLINE F tan(const Lanes<A, N>& x) {
  return detail::lanes::of_angle<detail::lanes::Trig::Tan>(F(x))[0];
}

template <detail::Arithmetic A, int N, class F = Lanes<detail::Promoted<A>, N>>
TRINE_HD TRINE_INLINE void sincos(const Lanes<A, N>& x, std::type_identity_t<F>* sine,
                                  std::type_identity_t<F>* cosine) {
  using detail::lanes::Trig;
  const auto both = detail::lanes::of_angle<Trig::Sin, Trig::Cos>(F(x));
  *sine = both[0];
  *cosine = both[1];
}

template <detail::Arithmetic A, int N>
TRINE_HD TRINE_INLINE auto frexp(const Lanes<A, N>& x, Lanes<int, N>* exponent) {
  const auto both = detail::lanes::map<detail::lanes::Length::Long>(detail::lanes::Fraction{}, x);
  *exponent = both[1];
  return both[0];
}

template <detail::WholeNumber To, detail::Arithmetic From, int N>
TRINE_HD TRINE_INLINE Lanes<To, N> saturate_cast(const Lanes<From, N>& x) {
  return detail::lanes::map(detail::lanes::SaturateTo<To>{}, x);
}

}  // namespace trine::math
