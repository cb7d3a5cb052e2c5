// sin, cos and tan, over the whole range of each type.
#pragma once

#include <trine/math/angle.hpp>

// Huge angles are rare, and a branch for them would keep a loop scalar. g++ can call the variants
// in src/math/, which test a whole vector at once; each returns `ordinary` unless x is huge. Any
// other compiler's vector loop reduces every angle both ways.
#if defined(__x86_64__) && defined(__ELF__) && !defined(__clang__) && !TRINE_DEVICE_PASS
#define TRINE_VECTOR_CALLS 1
extern "C" {
__attribute__((const, nothrow, simd)) float trine_mend_float(float function, float x,
                                                             float ordinary);
__attribute__((const, nothrow, simd)) double trine_mend_double(double function, double x,
                                                               double ordinary);
}
#else
#define TRINE_VECTOR_CALLS 0
#endif

namespace trine::detail::elementary {

template <Real T>
TRINE_HD TRINE_NOINLINE T evaluate_huge_out_of_line(Trig function, T x) {
  return evaluate_huge(function, x);
}

template <Trig Function, Real T>
TRINE_HD TRINE_INLINE T trig(T x) {
#if TRINE_VECTOR_CALLS
  const T ordinary = evaluate(Function, x, reduce_angle(abs(x)));
  if constexpr (is_float<T>) {
    return trine_mend_float(static_cast<int>(Function), x, ordinary);
  } else {
    return trine_mend_double(static_cast<int>(Function), x, ordinary);
  }
#elif TRINE_DEVICE_PASS
  const T ordinary = evaluate(Function, x, reduce_angle(abs(x)));
  return abs(x) > largest_ordinary_angle<T> ? evaluate_huge_out_of_line(Function, x) : ordinary;
#else
  const T a = abs(x);
  return evaluate(Function, x,
                  a > largest_ordinary_angle<T> ? reduce_huge_angle(a) : reduce_angle(a));
#endif
}

}  // namespace trine::detail::elementary

namespace trine::math {

template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T sin(A x) {
  return detail::elementary::trig<detail::elementary::Trig::Sin>(static_cast<T>(x));
}

template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T cos(A x) {
  return detail::elementary::trig<detail::elementary::Trig::Cos>(static_cast<T>(x));
}

template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE T tan(A x) {
  return detail::elementary::trig<detail::elementary::Trig::Tan>(static_cast<T>(x));
}

// The same bits as sin and cos, which share their work once inlined.
template <detail::Arithmetic A, class T = detail::Promoted<A>>
TRINE_HD TRINE_INLINE void sincos(A x, std::type_identity_t<T>* sine,
                                  std::type_identity_t<T>* cosine) {
#if TRINE_DEVICE_PASS
  using namespace detail::elementary;
  // One test for both, or the branch of the first would keep them apart.
  if (const auto value = static_cast<T>(x); !(math::abs(value) > largest_ordinary_angle<T>)) {
    const Angle<T> angle = detail::elementary::reduce_angle(math::abs(value));
    *sine = detail::elementary::evaluate(Trig::Sin, value, angle);
    *cosine = detail::elementary::evaluate(Trig::Cos, value, angle);
  } else {
    *sine = detail::elementary::evaluate_huge_out_of_line(Trig::Sin, value);
    *cosine = detail::elementary::evaluate_huge_out_of_line(Trig::Cos, value);
  }
#else
  *sine = math::sin(x);
  *cosine = math::cos(x);
#endif
}

}  // namespace trine::math
