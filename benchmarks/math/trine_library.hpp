// Trine's functions, in the form that dispatch.hpp wants.
#pragma once

#include <trine/math.hpp>

namespace math_bench::trine_library {

using namespace trine::math;

template <class T>
TRINE_HD TRINE_INLINE T sincos(T x) {
  T sine;
  T cosine;
  trine::math::sincos(x, &sine, &cosine);
  return sine + cosine;
}

}  // namespace math_bench::trine_library

namespace library = math_bench::trine_library;

#define MATH_BENCH_WHERE TRINE_HD TRINE_INLINE
#include "math/dispatch.hpp"
