// The words behind Random, and the numbers that they stand for. No release may change them.
#pragma once

#include <cstdint>

#include <trine/core/config.hpp>

namespace trine::detail {

template <class Word>
struct FourWords {
  Word w0, w1, w2, w3;
};
using PhiloxWords = FourWords<std::uint32_t>;

// Philox4x32 of Salmon, Moraes, Dror and Shaw, "Parallel Random Numbers: As Easy as 1, 2, 3"
// (2011). The rounds are a recursion, because an inner loop would keep the CPU loop from
// vectorising.
template <int Rounds = 10>
TRINE_HD TRINE_INLINE PhiloxWords philox(PhiloxWords c, std::uint32_t key0, std::uint32_t key1) {
  if constexpr (Rounds == 0) {
    return c;
  } else {
    const std::uint64_t p0 = std::uint64_t{c.w0} * 0xD2511F53U;
    const std::uint64_t p1 = std::uint64_t{c.w2} * 0xCD9E8D57U;
    const PhiloxWords mixed{
        static_cast<std::uint32_t>(p1 >> 32) ^ c.w1 ^ key0, static_cast<std::uint32_t>(p1),
        static_cast<std::uint32_t>(p0 >> 32) ^ c.w3 ^ key1, static_cast<std::uint32_t>(p0)};
    return philox<Rounds - 1>(mixed, key0 + 0x9E3779B9U, key1 + 0xBB67AE85U);
  }
}

// In [0, 1), from the top 24 or 53 bits. Converting from int32 alone lets AVX2 vectorise these.
TRINE_HD TRINE_INLINE float unit_interval(std::uint32_t bits) {
  return static_cast<float>(static_cast<std::int32_t>(bits >> 8)) * 0x1p-24F;
}
TRINE_HD TRINE_INLINE double unit_interval(std::uint64_t bits) {
  const auto top = static_cast<std::int32_t>(bits >> 33);
  const auto rest = static_cast<std::int32_t>(bits >> 11 & 0x3FFFFF);
  return top * 0x1p-31 + rest * 0x1p-53;
}

// In (0, 1]. A float takes 31 bits, so that its normals reach 6.6 deviations.
TRINE_HD TRINE_INLINE float above_zero(std::uint32_t bits) {
  return (static_cast<float>(static_cast<std::int32_t>(bits >> 1)) + 0.5F) * 0x1p-31F;
}
TRINE_HD TRINE_INLINE double above_zero(std::uint64_t bits) {
  return unit_interval(bits) + 0x1p-53;
}

}  // namespace trine::detail
