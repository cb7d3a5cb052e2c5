// The tree over a short row, with no branch. The row is padded with -0, which changes no sum.
#include <trine/core/cpu_target.hpp>
#include <trine/launch/cpu/rows.hpp>

#if TRINE_X86_TARGETS
#include <immintrin.h>
#endif

namespace trine::detail {

#if TRINE_X86_TARGETS
namespace {

TRINE_AVX2 TRINE_INLINE __m256 padded(const float* row, int first, __m256i count) {
  const __m256i places = _mm256_setr_epi32(first, first + 1, first + 2, first + 3, first + 4,
                                           first + 5, first + 6, first + 7);
  const __m256i inside = _mm256_cmpgt_epi32(count, places);
  return _mm256_or_ps(_mm256_maskload_ps(row + first, inside),
                      _mm256_andnot_ps(_mm256_castsi256_ps(inside), _mm256_set1_ps(-0.F)));
}

TRINE_AVX2 TRINE_INLINE __m256d padded(const double* row, int first, __m256i count) {
  const __m256i inside =
      _mm256_cmpgt_epi64(count, _mm256_setr_epi64x(first, first + 1, first + 2, first + 3));
  return _mm256_or_pd(_mm256_maskload_pd(row + first, inside),
                      _mm256_andnot_pd(_mm256_castsi256_pd(inside), _mm256_set1_pd(-0.)));
}

TRINE_AVX2 TRINE_INLINE __m256 add_pairs(__m256 a, __m256 b) {
  return _mm256_shuffle_ps(a, b, 0x88) + _mm256_shuffle_ps(a, b, 0xdd);
}

// The sums of each vector, in order.
TRINE_AVX2 TRINE_INLINE __m128 sum_each(__m256 a, __m256 b, __m256 c, __m256 d) {
  const __m256 halves = add_pairs(add_pairs(a, b), add_pairs(c, d));
  return _mm256_castps256_ps128(halves) + _mm256_extractf128_ps(halves, 1);
}

TRINE_AVX2 TRINE_INLINE __m256d sum_each(__m256d a, __m256d b, __m256d c, __m256d d) {
  const __m256d left = _mm256_unpacklo_pd(a, b) + _mm256_unpackhi_pd(a, b);
  const __m256d right = _mm256_unpacklo_pd(c, d) + _mm256_unpackhi_pd(c, d);
  return _mm256_permute2f128_pd(left, right, 0x20) + _mm256_permute2f128_pd(left, right, 0x31);
}

template <class T>
TRINE_AVX2 TRINE_INLINE auto sum_four_vectors(const T* row, int first, __m256i count) {
  constexpr int lanes = 32 / sizeof(T);
  return sum_each(padded(row, first, count), padded(row, first + lanes, count),
                  padded(row, first + 2 * lanes, count), padded(row, first + 3 * lanes, count));
}

TRINE_AVX2 float short_sum(const float* row, int count) {
  const __m256i counts = _mm256_set1_epi32(count);
  const __m128 sixteens =
      _mm_hadd_ps(sum_four_vectors(row, 0, counts), sum_four_vectors(row, 32, counts));
  return (sixteens[0] + sixteens[1]) + (sixteens[2] + sixteens[3]);
}

TRINE_AVX2 double short_sum(const double* row, int count) {
  const __m256i counts = _mm256_set1_epi64x(count);
  const __m256d sixteens =
      sum_each(sum_four_vectors(row, 0, counts), sum_four_vectors(row, 16, counts),
               sum_four_vectors(row, 32, counts), sum_four_vectors(row, 48, counts));
  return (sixteens[0] + sixteens[1]) + (sixteens[2] + sixteens[3]);
}

}  // namespace
#endif

template <Real T>
ShortSum<T> short_sum_for_target() {
#if TRINE_X86_TARGETS
  if (cpu_target() >= CpuTarget::Avx2) return short_sum;
#endif
  return nullptr;
}

template ShortSum<float> short_sum_for_target();
template ShortSum<double> short_sum_for_target();

}  // namespace trine::detail
