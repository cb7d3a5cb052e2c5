// The tree over a short row, with no branch. The row is padded with -0, which changes no sum.
#include <trine/core/cpu_target.hpp>
#include <trine/launch/cpu/rows.hpp>

#if TRINE_X86_TARGETS
#include "cpu/vector_sums.hpp"
#endif

namespace trine::detail {

#if TRINE_X86_TARGETS
namespace {

TRINE_AVX2 TRINE_INLINE __m256 padded(const float* row, int first, __m256i count) {
  const __m256i places = _mm256_setr_epi32(first, first + 1, first + 2, first + 3, first + 4,
                                           first + 5, first + 6, first + 7);
  const __m256i inside = _mm256_cmpgt_epi32(count, places);
  return _mm256_blendv_ps(_mm256_set1_ps(-0.F), _mm256_loadu_ps(row + first),
                          _mm256_castsi256_ps(inside));
}

TRINE_AVX2 TRINE_INLINE __m256d padded(const double* row, int first, __m256i count) {
  const __m256i inside =
      _mm256_cmpgt_epi64(count, _mm256_setr_epi64x(first, first + 1, first + 2, first + 3));
  return _mm256_blendv_pd(_mm256_set1_pd(-0.), _mm256_loadu_pd(row + first),
                          _mm256_castsi256_pd(inside));
}

template <class T>
TRINE_AVX2 TRINE_INLINE auto sum_four_vectors(const T* row, int first, __m256i count) {
  constexpr int lanes = 32 / sizeof(T);
  return sum_each(padded(row, first, count), padded(row, first + lanes, count),
                  padded(row, first + 2 * lanes, count), padded(row, first + 3 * lanes, count));
}

TRINE_AVX2 float short_sum(const float* row, int count) {
  prefetch_after(row, 48);
  const __m256i counts = _mm256_set1_epi32(count);
  const __m128 sixteens =
      _mm_hadd_ps(sum_four_vectors(row, 0, counts), sum_four_vectors(row, 32, counts));
  return (sixteens[0] + sixteens[1]) + (sixteens[2] + sixteens[3]);
}

TRINE_AVX2 double short_sum(const double* row, int count) {
  prefetch_after(row, 48);
  const __m256i counts = _mm256_set1_epi64x(count);
  const __m256d sixteens =
      sum_each(sum_four_vectors(row, 0, counts), sum_four_vectors(row, 16, counts),
               sum_four_vectors(row, 32, counts), sum_four_vectors(row, 48, counts));
  return (sixteens[0] + sixteens[1]) + (sixteens[2] + sixteens[3]);
}

}  // namespace
#endif

template <class T>
ShortSum<T> short_sum_for_target() {
#if TRINE_X86_TARGETS
  if (cpu_target() >= CpuTarget::Avx2) return short_sum;
#endif
  return nullptr;
}

template ShortSum<float> short_sum_for_target();
template ShortSum<double> short_sum_for_target();

}  // namespace trine::detail
