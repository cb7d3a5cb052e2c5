// What g++ calls from sin, cos and tan: a function of one value, and one for each vector width
// under the name that the x86-64 vector function ABI gives it. trig.hpp stays out of this file,
// since its declarations would make g++ write slower variants of its own.
#include <trine/math/angle.hpp>

#if defined(__x86_64__) && defined(__ELF__)

#include <immintrin.h>

namespace {

using trine::detail::elementary::largest_ordinary_angle;
using trine::detail::elementary::Trig;

template <class T>
__attribute__((target("fma"))) T huge_with_fma(Trig function, T x) {
  return evaluate_huge(function, x);
}

template <class T>
TRINE_NOINLINE T huge(Trig function, T x) {
  return __builtin_cpu_supports("fma") ? huge_with_fma(function, x) : evaluate_huge(function, x);
}

// The function comes as a T, so that a vector of them fills one register like the others.
template <class T>
T mend(T function, T x, T ordinary) {
  const bool is_huge = trine::math::abs(x) > largest_ordinary_angle<T>;
  return is_huge ? huge(static_cast<Trig>(static_cast<int>(function)), x) : ordinary;
}

}  // namespace

// ANY_HUGE is an expression in `x` and `limit`. The loop stands apart so that the common case
// needs no stack frame.
// A call under a condition goes to the masked name, with one more argument, which is not needed.
#define TRINE_VARIANT(T, Vector, isa_letter, lanes, isa, ANY_HUGE)                               \
  __attribute__((target(isa), noinline)) static Vector mend_lanes_##isa_letter##lanes(           \
      Vector function, Vector x, Vector result) {                                                \
    for (unsigned i = 0; i < sizeof(Vector) / sizeof(T); ++i) {                                  \
      result[i] = mend(function[i], x[i], result[i]);                                            \
    }                                                                                            \
    return result;                                                                               \
  }                                                                                              \
  extern "C" __attribute__((target(isa))) Vector _ZGV##isa_letter##N##lanes##vvv_trine_mend_##T( \
      Vector function, Vector x, Vector ordinary) {                                              \
    const Vector limit = Vector{} + largest_ordinary_angle<T>;                                   \
    return (ANY_HUGE) ? mend_lanes_##isa_letter##lanes(function, x, ordinary) : ordinary;        \
  }                                                                                              \
  extern "C" Vector _ZGV##isa_letter##M##lanes##vvv_trine_mend_##T(Vector, Vector, Vector)       \
      __attribute__((target(isa), alias("_ZGV" #isa_letter "N" #lanes "vvv_trine_mend_" #T)));

TRINE_VARIANT(float, __m128, b, 4, "sse2", _mm_movemask_ps(limit - _mm_max_ps(x, -x)))
TRINE_VARIANT(double, __m128d, b, 2, "sse2", _mm_movemask_pd(limit - _mm_max_pd(x, -x)))
TRINE_VARIANT(float, __m256, c, 8, "avx", _mm256_movemask_ps(limit - _mm256_max_ps(x, -x)))
TRINE_VARIANT(double, __m256d, c, 4, "avx", _mm256_movemask_pd(limit - _mm256_max_pd(x, -x)))
TRINE_VARIANT(float, __m256, d, 8, "avx2", _mm256_movemask_ps(limit - _mm256_max_ps(x, -x)))
TRINE_VARIANT(double, __m256d, d, 4, "avx2", _mm256_movemask_pd(limit - _mm256_max_pd(x, -x)))
TRINE_VARIANT(float, __m512, e, 16, "avx512f",
              _mm512_cmp_ps_mask(_mm512_abs_ps(x), limit, _CMP_GT_OQ))
TRINE_VARIANT(double, __m512d, e, 8, "avx512f",
              _mm512_cmp_pd_mask(_mm512_abs_pd(x), limit, _CMP_GT_OQ))

extern "C" float trine_mend_float(float function, float x, float ordinary) {
  return mend(function, x, ordinary);
}

extern "C" double trine_mend_double(double function, double x, double ordinary) {
  return mend(function, x, ordinary);
}

#endif
