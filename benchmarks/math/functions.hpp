// The 1-ULP functions, their ordinary arguments, and the peers that compute them.
#pragma once

#include <cstdint>

// X(name, arity, low, high): arguments are uniform from low to high.
// clang-format off
#define MATH_BENCH_C_FUNCTIONS(X)                                                            \
  X(exp, 1, -20, 20)    X(exp2, 1, -20, 20)    X(exp10, 1, -10, 10)    X(expm1, 1, -10, 10)  \
  X(log, 1, 0.01, 100)  X(log2, 1, 0.01, 100)  X(log10, 1, 0.01, 100)  X(log1p, 1, -0.5, 10) \
  X(sin, 1, -10, 10)    X(cos, 1, -10, 10)     X(sincos, 1, -10, 10)   X(tan, 1, -10, 10)    \
  X(asin, 1, -1, 1)     X(acos, 1, -1, 1)      X(atan, 1, -4, 4)       X(atan2, 2, -4, 4)    \
  X(pow, 2, 0.1, 10)    X(tanh, 1, -4, 4)      X(cbrt, 1, -100, 100)   X(hypot, 2, -100, 100)
#define MATH_BENCH_FUNCTIONS(X) MATH_BENCH_C_FUNCTIONS(X) X(rsqrt, 1, 0.01, 100)
// clang-format on

#define MATH_BENCH_ARGUMENTS_1 (x)
#define MATH_BENCH_ARGUMENTS_2 (x, y)

namespace math_bench {

#define MATH_BENCH_ENUMERATOR(name, arity, low, high) name,
enum class Function { MATH_BENCH_FUNCTIONS(MATH_BENCH_ENUMERATOR) };

// out[i] = f(x[i]) or f(x[i], y[i]). For sincos it is the sum of the two results.
template <class T>
struct Call {
  Function function;
  const T* x;
  const T* y;
  T* out;
  std::int64_t count;
};

template <class T>
void glibc(const Call<T>& call);

// g++ does not vectorise sincos.
template <class T>
void glibc_vector(const Call<T>& call);

// Trine, one value at a time from ordinary host code built with -mfma.
template <class T>
void trine_scalar(const Call<T>& call);

// On vectors of 32 or 64 bytes, which the count must fill. SLEEF has no rsqrt.
template <class T>
void sleef(const Call<T>& call, int vector_bytes);

// On device pointers. It waits for the GPU.
template <class T>
void thrust_cuda(const Call<T>& call);

}  // namespace math_bench
