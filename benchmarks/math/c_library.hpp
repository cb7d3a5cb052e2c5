// The C library's functions, or CUDA's under nvcc, in the form that dispatch.hpp wants.
#pragma once

#include <cmath>

#if defined(__CUDACC__)
#define MATH_BENCH_WHERE __host__ __device__
#else
#define MATH_BENCH_WHERE
#endif

namespace math_bench::c_library {

using namespace std;

MATH_BENCH_WHERE inline float exp10(float x) { return ::exp10f(x); }
MATH_BENCH_WHERE inline double exp10(double x) { return ::exp10(x); }

template <class T>
MATH_BENCH_WHERE T rsqrt(T x) {
#if defined(__CUDACC__)
  return ::rsqrt(x);
#else
  return 1 / std::sqrt(x);
#endif
}

template <class T>
MATH_BENCH_WHERE T sincos(T x) {
  T sine;
  T cosine;
  if constexpr (sizeof(T) == sizeof(float)) {
    ::sincosf(x, &sine, &cosine);
  } else {
    ::sincos(x, &sine, &cosine);
  }
  return sine + cosine;
}

}  // namespace math_bench::c_library

namespace library = math_bench::c_library;

#include "math/dispatch.hpp"
