#pragma once

#include <immintrin.h>

#include <array>
#include <cstdint>

#include <trine/core/cpu_target.hpp>

namespace trine::detail {

// For each mask of 8 words, the words that it lacks and then those that it has, in four bits each.
inline constexpr std::array<std::uint32_t, 256> split_orders = [] {
  std::array<std::uint32_t, 256> orders{};
  for (unsigned mask = 0; mask < orders.size(); ++mask) {
    unsigned place = 0;
    for (unsigned step = 0; step < 16; ++step) {
      if ((mask >> step % 8 & 1) == step / 8) orders[mask] |= step % 8 << 4 * place++;
    }
  }
  return orders;
}();

// Moves the words whose bits are set after the others, and keeps the order of both.
TRINE_AVX2 TRINE_INLINE __m256i split_words(__m256i words, unsigned mask) {
  const __m256i order = _mm256_srlv_epi32(_mm256_set1_epi32(static_cast<int>(split_orders[mask])),
                                          _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
  return _mm256_permutevar8x32_epi32(words, order);
}

}  // namespace trine::detail
