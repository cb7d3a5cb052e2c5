#include <algorithm>
#include <bit>
#include <cstring>

#include <trine/launch/cpu/select.hpp>
#include <trine/launch/packing.hpp>

namespace trine::detail {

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
