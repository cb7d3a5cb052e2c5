// Levels of the tree with Plus, across x86 vectors.
#pragma once

#include <immintrin.h>

#include <trine/core/cpu_target.hpp>

namespace trine::detail {

// Pairs within each 16 bytes, where shuffles are cheap: two sums of `a`, then two of `b`.
TRINE_AVX2 TRINE_INLINE __m256 add_pairs(__m256 a, __m256 b) {
  return _mm256_shuffle_ps(a, b, 0x88) + _mm256_shuffle_ps(a, b, 0xdd);
}

// The sums of the pairs of `a` and then of `b`, in order.
TRINE_AVX512 TRINE_INLINE __m512 add_pairs(__m512 a, __m512 b) {
  const __m512i even = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
  const __m512i odd = _mm512_setr_epi32(1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31);
  return _mm512_permutex2var_ps(a, even, b) + _mm512_permutex2var_ps(a, odd, b);
}

TRINE_AVX512 TRINE_INLINE __m512d add_pairs(__m512d a, __m512d b) {
  return _mm512_permutex2var_pd(a, _mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14), b) +
         _mm512_permutex2var_pd(a, _mm512_setr_epi64(1, 3, 5, 7, 9, 11, 13, 15), b);
}

// The sum of each vector, in order.
TRINE_AVX2 TRINE_INLINE __m128 sum_each(__m256 a, __m256 b, __m256 c, __m256 d) {
  const __m256 halves = add_pairs(add_pairs(a, b), add_pairs(c, d));
  return _mm256_castps256_ps128(halves) + _mm256_extractf128_ps(halves, 1);
}

TRINE_AVX2 TRINE_INLINE __m256d sum_each(__m256d a, __m256d b, __m256d c, __m256d d) {
  const __m256d left = _mm256_unpacklo_pd(a, b) + _mm256_unpackhi_pd(a, b);
  const __m256d right = _mm256_unpacklo_pd(c, d) + _mm256_unpackhi_pd(c, d);
  return _mm256_permute2f128_pd(left, right, 0x21) + _mm256_blend_pd(left, right, 0xc);
}

}  // namespace trine::detail
