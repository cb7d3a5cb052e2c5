#include <algorithm>
#include <bit>
#include <cstring>

#include <trine/launch/cpu/select.hpp>
#include <trine/launch/packing.hpp>

#if TRINE_X86_TARGETS
#include "cpu/split_words.hpp"
#endif

namespace trine::detail {

#if TRINE_X86_TARGETS
namespace {

// `Word` is as large as an element. Whole vectors are read and written only while as many marked
// elements are left, so neither goes past its end.
template <class Word>
TRINE_AVX2 void pack_words(const Marks& marks, const std::byte* from, std::byte* to) {
  constexpr Index bytes = sizeof(Word);
  constexpr Index lanes = 32 / bytes;
  const Index count = marks.count();
  Index position = 0;
  Index rank = 0;
  for (; rank + lanes <= count; position += lanes) {
    auto mask = static_cast<unsigned>(marks.from(position)) % (1U << lanes);
    const int kept = __builtin_popcount(mask);
    // Each bit stands for two words.
    if constexpr (bytes == 8)
      mask = 3 * ((mask & 1) + 2 * (mask & 2) + 4 * (mask & 4) + 8 * (mask & 8));
    prefetch(from + position * bytes, cpu_tuning::prefetch_bytes);
    prefetch(to + rank * bytes, cpu_tuning::prefetch_bytes);
    const __m256i all =
        _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from + position * bytes));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(to + rank * bytes),
                        split_words(all, mask ^ 0xff));
    rank += kept;
  }
  for (; rank < count; ++position) {
    if ((marks.from(position) & 1) != 0)
      std::memmove(to + rank++ * bytes, from + position * bytes, bytes);
  }
}

}  // namespace
#endif

bool Marks::pack_in_vectors([[maybe_unused]] const void* from, [[maybe_unused]] void* to,
                            [[maybe_unused]] std::size_t element_bytes) const {
  const Index least_count = word_count_ * cpu_tuning::least_marks_for_vectors;
  if (cpu_target() < CpuTarget::Avx2 || count_ < least_count) return false;
#if TRINE_X86_TARGETS
  const auto pack = element_bytes == 4 ? pack_words<std::uint32_t> : pack_words<std::uint64_t>;
  pack(*this, static_cast<const std::byte*>(from), static_cast<std::byte*>(to));
#endif
  return true;
}

void Packing::add(Index first, Index count) {
  if (count == 0) return;
  count_ += count;
  auto added = ranges_.insert(std::ranges::lower_bound(ranges_, first, {}, &Range::first),
                              {first, first + count});
  if (added != ranges_.begin() && added[-1].last == first) --added;
  while (added + 1 != ranges_.end() && added->last == added[1].first) {
    added->last = added[1].last;
    ranges_.erase(added + 1);
  }
}

void Marks::invert(Index size) {
  for (Index word = 0; word < word_count_; ++word) words_[word] = ~words_[word];
  if (size % 64 != 0) words_[word_count_ - 1] &= (std::uint64_t{1} << (size % 64)) - 1;
  count_ = size - count_;
}

void Marks::append(bool* flags, Index count) {
  static_assert(std::endian::native == std::endian::little && sizeof(bool) == 1);
  // Moves the low bit of byte k to bit 56 + k.
  constexpr std::uint64_t collector = 0x0102040810204080;
  const Index words = divide_up(count, Index{64});
  std::fill(flags + count, flags + 64 * words, false);
  Index marked = 0;
  std::uint64_t* to = words_ + word_count_;
  for (Index word = 0; word < words; ++word) {
    std::uint64_t bits = 0;
    std::uint64_t byte_sums = 0;
#pragma GCC unroll 8
    for (Index part = 0; part < 8; ++part) {
      std::uint64_t bytes = 0;
      std::memcpy(&bytes, flags + 64 * word + 8 * part, sizeof bytes);
      bits |= (bytes * collector >> 56) << (8 * part);
      byte_sums += bytes;
    }
    to[word] = bits;
    marked += static_cast<Index>(byte_sums * 0x0101010101010101 >> 56);
  }
  word_count_ += words;
  count_ += marked;
}

}  // namespace trine::detail
