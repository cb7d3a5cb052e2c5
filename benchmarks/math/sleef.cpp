// SLEEF's 1-ULP functions. Its header declares only the widths that this CPU has.
#include <sleef.h>

#include <cstring>
#include <stdexcept>

#include "math/functions.hpp"

namespace math_bench {
namespace {

// One result, or the sum of the pair from sincos.
template <class Result>
auto total(Result result) {
  if constexpr (requires { result.y; }) {
    return result.x + result.y;
  } else {
    return result;
  }
}

template <class T, class Result, class Vector, class... Second>
void loop(const Call<T> call, Result (*function)(Vector, Second...)) {
  for (std::int64_t i = 0; i < call.count;
       i += static_cast<std::int64_t>(sizeof(Vector) / sizeof(T))) {
    Vector x;
    Vector y;
    std::memcpy(&x, call.x + i, sizeof x);
    std::memcpy(&y, call.y + i, sizeof y);
    const Vector result = total(function(x, Second(y)...));
    std::memcpy(call.out + i, &result, sizeof result);
  }
}

// Its only hypot within 1 ULP is the 0.5-ULP one.
#define Sleef_hypotf8_u10avx2 Sleef_hypotf8_u05avx2
#define Sleef_hypotd4_u10avx2 Sleef_hypotd4_u05avx2
#define Sleef_hypotf16_u10avx512f Sleef_hypotf16_u05avx512f
#define Sleef_hypotd8_u10avx512f Sleef_hypotd8_u05avx512f

#define SLEEF_CASE(name, for_float, for_double)    \
  case Function::name:                             \
    if constexpr (sizeof(T) == sizeof(float)) {    \
      return loop(call, Sleef_##name##for_float);  \
    } else {                                       \
      return loop(call, Sleef_##name##for_double); \
    }
#define SLEEF_AVX2(name, arity, low, high) SLEEF_CASE(name, f8_u10avx2, d4_u10avx2)
#define SLEEF_AVX512(name, arity, low, high) SLEEF_CASE(name, f16_u10avx512f, d8_u10avx512f)

}  // namespace

template <class T>
void sleef([[maybe_unused]] const Call<T>& call, [[maybe_unused]] int vector_bytes) {
#if defined(__AVX2__)
  if (vector_bytes == 32) {
    switch (call.function) {
      MATH_BENCH_C_FUNCTIONS(SLEEF_AVX2)
      case Function::rsqrt:
        break;
    }
  }
#endif
#if defined(__AVX512F__)
  if (vector_bytes == 64) {
    switch (call.function) {
      MATH_BENCH_C_FUNCTIONS(SLEEF_AVX512)
      case Function::rsqrt:
        break;
    }
  }
#endif
  throw std::invalid_argument("SLEEF lacks this function or vector width");
}

template void sleef(const Call<float>&, int);
template void sleef(const Call<double>&, int);

}  // namespace math_bench
