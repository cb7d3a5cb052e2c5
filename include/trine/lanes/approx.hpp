// Fast functions of floats and their lanes. They are outside the same-bits promise: the GPU has an
// instruction for each, and the CPU refines an estimate or leaves out the careful steps of math.
#pragma once

#include <type_traits>

#include <trine/lanes/functions.hpp>
#include <trine/lanes/instructions.hpp>
#include <trine/lanes/select.hpp>

// In the GPU's pass, returns what this instruction gives for a plain float.
#if TRINE_DEVICE_PASS
#define TRINE_RETURN_ON_GPU(instruction, x)                        \
  if constexpr (std::is_same_v<F, float>) {                        \
    float y;                                                       \
    asm(instruction ".approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x)); \
    return y;                                                      \
  } else
#else
#define TRINE_RETURN_ON_GPU(instruction, x)
#endif

namespace trine::detail::lanes {

template <class F>
concept Floats = std::is_same_v<Scalar<F>, float>;

template <class F>
concept HasEstimates = Instructions<count_of<F>>::exist;

// A step of Newton's method makes a NaN of 0 and of infinity, for which `exact` is right.
template <class F>
TRINE_HD TRINE_INLINE F unless_nan(const F& refined, const F& exact) {
  return trine::select(math::isnan(refined), exact, refined);
}

struct MulAdd {
  TRINE_HD TRINE_INLINE float operator()(float a, float b, float c) const {
    return native_fma(a, b, c);
  }
};

template <class... Fs>
TRINE_HD TRINE_INLINE auto mul_add(const Fs&... operands) {
  return lanes::map(MulAdd{}, operands...);
}

template <bool Natural>
struct RoughExp {
  TRINE_HD TRINE_INLINE float operator()(float x) const {
    using namespace elementary;  // NOLINT(google-build-using-namespace)
    // These limits give a scale of 0 and of infinity.
    constexpr float unit = Natural ? ln_2<float>().hi : 1;
    const float inside = math::clamp(x, -127 * unit, 128 * unit);
    const float sum = native_fma(inside, 1 / unit, rounder<float> + Format<float>::exponent_bias);
    const float n = sum - (rounder<float> + Format<float>::exponent_bias);
    const float r = Natural ? native_fma(n, -unit, inside) : (inside - n) * ln_2<float>().hi;
    const float value = native_fma(r, native_fma(r, native_fma(r, exp_tail(r), 0.5F), 1.0F), 1.0F);
    return value * from_bits<float>(to_bits(sum) << Format<float>::mantissa_bits);
  }
};

struct RoughLog {
  TRINE_HD TRINE_INLINE float operator()(float x) const {
    using namespace elementary;  // NOLINT(google-build-using-namespace)
    const auto [e, m] = factor_normal(x, lowest_mantissa);
    const float f = m - 1;
    return native_fma(e, ln_2<float>().hi, native_fma(f * f, log_tail(f), f));
  }
};

template <unsigned QuarterTurns>
struct RoughSine {
  TRINE_HD TRINE_INLINE float operator()(float x) const {
    using namespace elementary;  // NOLINT(google-build-using-namespace)
    const float sum = native_fma(x, 2 * inverse_pi<float>().hi, rounder<float>);
    const float n = sum - rounder<float>;
    const float r = native_fma(n, -pi<float>().lo / 2, native_fma(n, -pi<float>().hi / 2, x));
    const float square = r * r;
    const float sine = native_fma(r * square, sin_tail(square), r);
    const float cosine = native_fma(square, native_fma(square, cos_tail(square), -0.5F), 1.0F);
    const unsigned quadrant = to_bits(sum) + QuarterTurns;
    return flip_sign((quadrant & 1) == 0 ? sine : cosine, quadrant << 30);
  }
};

}  // namespace trine::detail::lanes

namespace trine::approx {

// 1 / x.
template <detail::lanes::Floats F>
TRINE_HD TRINE_INLINE F reciprocal(F x) {
  TRINE_RETURN_ON_GPU("rcp", x)
  if constexpr (detail::lanes::HasEstimates<F>) {
    F e;
    detail::lanes::Instructions<detail::lanes::count_of<F>>::estimate_reciprocal(x, e);
    return detail::lanes::unless_nan(
        detail::lanes::mul_add(detail::lanes::mul_add(-x, e, 1.0F), e, e), e);
  } else {
    return 1.0F / x;
  }
}

template <detail::lanes::Floats A, detail::lanes::Floats B>
TRINE_HD TRINE_INLINE auto divide(A a, B b) {
  if constexpr (TRINE_DEVICE_PASS || detail::lanes::HasLanes<A, B>) {
    return a * approx::reciprocal(b);
  } else {
    return a / b;
  }
}

// 1 / sqrt(x).
template <detail::lanes::Floats F>
TRINE_HD TRINE_INLINE F rsqrt(F x) {
  TRINE_RETURN_ON_GPU("rsqrt", x)
  if constexpr (detail::lanes::HasEstimates<F>) {
    F e;
    detail::lanes::Instructions<detail::lanes::count_of<F>>::estimate_rsqrt(x, e);
    return detail::lanes::unless_nan(
        detail::lanes::mul_add(detail::lanes::mul_add(x * e, e, -1.0F), e * -0.5F, e), e);
  } else {
    return 1.0F / math::sqrt(x);
  }
}

template <detail::lanes::Floats F>
TRINE_HD TRINE_INLINE F sqrt(F x) {
  TRINE_RETURN_ON_GPU("sqrt", x)
  if constexpr (detail::lanes::HasEstimates<F>) {
    F e;
    detail::lanes::Instructions<detail::lanes::count_of<F>>::estimate_rsqrt(x, e);
    const F root = x * e;
    return detail::lanes::unless_nan(
        detail::lanes::mul_add(detail::lanes::mul_add(root, e, -1.0F), root * -0.5F, root), x);
  } else {
    return math::sqrt(x);
  }
}

template <detail::lanes::Floats F>
TRINE_HD TRINE_INLINE F exp2(F x) {
  TRINE_RETURN_ON_GPU("ex2", x)
  return detail::lanes::map<detail::lanes::Length::Long>(detail::lanes::RoughExp<false>{}, x);
}

template <detail::lanes::Floats F>
TRINE_HD TRINE_INLINE F exp(F x) {
  TRINE_RETURN_ON_GPU("ex2", x * detail::elementary::log2_e<float>().hi)
  return detail::lanes::map<detail::lanes::Length::Long>(detail::lanes::RoughExp<true>{}, x);
}

template <detail::lanes::Floats F>
TRINE_HD TRINE_INLINE F log2(F x) {
  TRINE_RETURN_ON_GPU("lg2", x)
  return detail::lanes::map<detail::lanes::Length::Long>(detail::lanes::RoughLog{}, x) *
         detail::elementary::log2_e<float>().hi;
}

template <detail::lanes::Floats F>
TRINE_HD TRINE_INLINE F log(F x) {
  if constexpr (TRINE_DEVICE_PASS) {
    return approx::log2(x) * detail::elementary::ln_2<float>().hi;
  } else {
    return detail::lanes::map<detail::lanes::Length::Long>(detail::lanes::RoughLog{}, x);
  }
}

template <detail::lanes::Floats F>
TRINE_HD TRINE_INLINE F sin(F x) {
  TRINE_RETURN_ON_GPU("sin", x)
  return detail::lanes::map<detail::lanes::Length::Long>(detail::lanes::RoughSine<0>{}, x);
}

template <detail::lanes::Floats F>
TRINE_HD TRINE_INLINE F cos(F x) {
  TRINE_RETURN_ON_GPU("cos", x)
  return detail::lanes::map<detail::lanes::Length::Long>(detail::lanes::RoughSine<1>{}, x);
}

}  // namespace trine::approx

#undef TRINE_RETURN_ON_GPU
