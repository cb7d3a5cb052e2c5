// The inner loop of a sum of floats or doubles, by hand. The compiler's shuffles for groups of four
// take up to twice as long.
#include <trine/core/cpu_target.hpp>
#include <trine/launch/cpu/prefetch.hpp>
#include <trine/launch/cpu/tree.hpp>

#if TRINE_X86_TARGETS
#include "cpu/vector_sums.hpp"
#endif

namespace trine::detail {

#if TRINE_X86_TARGETS
namespace {

template <class T>
TRINE_INLINE void look_ahead(const T* from, Index count, Locality locality) {
  if (locality == Locality::Cache) return;
  prefetch_after(from, count);
  prefetch_after<Cache::Second>(from, count, cpu_tuning::second_level_prefetch_bytes);
}

TRINE_AVX2 Index add_fours_avx2(const float* from, Index groups, float* to, Locality locality) {
  const __m256i in_order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
  Index done = 0;
  for (; groups - done >= 8; done += 8, from += 32) {
    look_ahead(from, 32, locality);
    const __m256 left = add_pairs(_mm256_loadu_ps(from), _mm256_loadu_ps(from + 8));
    const __m256 right = add_pairs(_mm256_loadu_ps(from + 16), _mm256_loadu_ps(from + 24));
    _mm256_storeu_ps(to + done, _mm256_permutevar8x32_ps(add_pairs(left, right), in_order));
  }
  return done;
}

TRINE_AVX512 TRINE_INLINE void add_sixteen_fours(const float* from, float* to) {
  const __m512 left = add_pairs(_mm512_loadu_ps(from), _mm512_loadu_ps(from + 16));
  const __m512 right = add_pairs(_mm512_loadu_ps(from + 32), _mm512_loadu_ps(from + 48));
  _mm512_storeu_ps(to, add_pairs(left, right));
}

TRINE_AVX512 Index add_fours_avx512(const float* from, Index groups, float* to, Locality locality) {
  // Loads across two cache lines are slow. So the loop starts on a line, and two more steps, which
  // overlap it, take the ends.
  const bool shifts = groups >= 64 && from != to;
  const Index first = shifts ? bytes_to_cache_line(from) / 16 : 0;
  if (first > 0) add_sixteen_fours(from, to);
  Index done = first;
  for (; groups - done >= 16; done += 16) {
    look_ahead(from + 4 * done, 64, locality);
    add_sixteen_fours(from + 4 * done, to + done);
  }
  if (first == 0) return done;
  add_sixteen_fours(from + 4 * (groups - 16), to + groups - 16);
  return groups;
}

TRINE_AVX2 Index add_fours_avx2(const double* from, Index groups, double* to, Locality locality) {
  Index done = 0;
  for (; groups - done >= 4; done += 4, from += 16) {
    look_ahead(from, 16, locality);
    _mm256_storeu_pd(to + done, sum_each(_mm256_loadu_pd(from), _mm256_loadu_pd(from + 4),
                                         _mm256_loadu_pd(from + 8), _mm256_loadu_pd(from + 12)));
  }
  return done;
}

TRINE_AVX512 Index add_fours_avx512(const double* from, Index groups, double* to,
                                    Locality locality) {
  Index done = 0;
  for (; groups - done >= 8; done += 8, from += 32) {
    look_ahead(from, 32, locality);
    const __m512d left = add_pairs(_mm512_loadu_pd(from), _mm512_loadu_pd(from + 8));
    const __m512d right = add_pairs(_mm512_loadu_pd(from + 16), _mm512_loadu_pd(from + 24));
    _mm512_storeu_pd(to + done, add_pairs(left, right));
  }
  return done;
}

}  // namespace

template <class T>
Index add_fours(const T* from, Index groups, T* to, Locality locality) {
  const CpuTarget target = cpu_target();
  if (target == CpuTarget::Avx512) return add_fours_avx512(from, groups, to, locality);
  return target == CpuTarget::Avx2 ? add_fours_avx2(from, groups, to, locality) : 0;
}

template Index add_fours(const float*, Index, float*, Locality);
template Index add_fours(const double*, Index, double*, Locality);
#endif

}  // namespace trine::detail
