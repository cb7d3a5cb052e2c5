#include "checks/element_bits.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

#include "runtime/message.hpp"
#include "runtime/platform.hpp"

namespace trine::detail {
namespace {

using Kind = ElementType::Kind;

// A NaN as a float, and twice over as a double. It differs from the poison of TRINE_CHECKED.
constexpr std::uint32_t poison_word = 0x7ff7beef;

// The aligned word around byte `at`.
template <class Word>
Word word_at(const std::byte* element, std::size_t at) {
  Word word{};
  std::memcpy(&word, element + at / sizeof(Word) * sizeof(Word), sizeof(Word));
  return word;
}

// The types of a struct's members are unknown. So two of its words count as NaNs only if one is a
// NaN that arithmetic makes, or if they differ in the sign alone: integers seldom do either.
template <class Float, class Word>
bool look_like_nans(Word a, Word b) {
  constexpr Word all_but_sign = std::numeric_limits<Word>::max() >> 1;
  const auto is_made = [](Word word) {
    return word == all_but_sign ||
           (word & all_but_sign) == std::bit_cast<Word>(std::numeric_limits<Float>::quiet_NaN());
  };
  return std::isnan(std::bit_cast<Float>(a)) && std::isnan(std::bit_cast<Float>(b)) &&
         (is_made(a) || is_made(b) || ((a ^ b) & all_but_sign) == 0);
}

// What a NaN that arithmetic made becomes as a half or a bfloat16.
bool is_short_nan(std::uint16_t word) {
  return word == 0x7fff || (word & 0x7fff) == 0x7e00 || (word & 0x7fff) == 0x7fc0;
}

}  // namespace

ElementBits::ElementBits(const ElementType& type) : type_(type), poison_(type.bytes, std::byte{1}) {
  const HostBuffer ones(type.bytes, most_alignment);
  std::fill_n(ones.data(), type.bytes, std::byte{0xff});
  if (type.clear_padding != nullptr) type.clear_padding(ones.data());
  value_bits_.assign(ones.data(), ones.data() + type.bytes);
  for (std::size_t i = 0; type.kind != Kind::Boolean && i < type.bytes; ++i)
    poison_[i] = static_cast<std::byte>(poison_word >> (8 * (i % 4)));
}

void ElementBits::poison(std::byte* element) const { std::ranges::copy(poison_, element); }

std::optional<std::string> ElementBits::difference(const std::byte* found,
                                                   const std::byte* reference) const {
  for (std::size_t at = 0; at < type_.bytes; ++at) {
    if (((found[at] ^ reference[at]) & value_bits_[at]) == std::byte{0}) continue;
    const bool skipped = is_poison(reference, at);
    if (!skipped && are_nans(found, reference, at)) continue;
    return fmt::format("{} against {}{}{}", print(found, at), print(reference, at),
                       type_.kind >= Kind::IntegersOnly
                           ? fmt::format(" at byte {} of the element", at)
                           : std::string(),
                       skipped ? ", which is what an out element holds until it is assigned" : "");
  }
  return std::nullopt;
}

bool ElementBits::is_poison(const std::byte* element, std::size_t at) const {
  const std::size_t first = at / 4 * 4;
  return std::memcmp(element + first, &poison_[first],
                     lesser(type_.bytes - first, std::size_t{4})) == 0;
}

bool ElementBits::are_nans(const std::byte* a, const std::byte* b, std::size_t at) const {
  if (type_.kind == Kind::Floating)
    return std::isnan(type_.to_double(a)) && std::isnan(type_.to_double(b));
  const auto has = [&](Kind least, std::size_t width) {
    return type_.kind >= least && type_.bytes % width == 0;
  };
  return (has(Kind::Mixed, 8) &&
          look_like_nans<double>(word_at<std::uint64_t>(a, at), word_at<std::uint64_t>(b, at))) ||
         (has(Kind::Mixed, 4) &&
          look_like_nans<float>(word_at<std::uint32_t>(a, at), word_at<std::uint32_t>(b, at))) ||
         (has(Kind::IntegersOnly, 2) && is_short_nan(word_at<std::uint16_t>(a, at)) &&
          is_short_nan(word_at<std::uint16_t>(b, at)));
}

std::string ElementBits::print(const std::byte* element, std::size_t at) const {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t bits = 0;
  std::memcpy(&bits, element, lesser(type_.bytes, sizeof bits));
  if (type_.kind == Kind::Floating) {
    const double value = type_.to_double(element);
    return type_.bytes <= sizeof(float) ? fmt::format("{} ({:#x})", static_cast<float>(value), bits)
                                        : fmt::format("{} ({:#x})", value, bits);
  }
  if (type_.kind == Kind::Signed) {
    const std::size_t unused = 64 - 8 * type_.bytes;
    return fmt::to_string(static_cast<std::int64_t>(bits << unused) >> unused);
  }
  if (type_.kind < Kind::IntegersOnly) return fmt::to_string(bits);
  if (type_.bytes % 4 != 0) return fmt::format("{:#04x}", std::to_integer<int>(element[at]));
  const auto word = word_at<std::uint32_t>(element, at);
  if (type_.kind == Kind::IntegersOnly) return fmt::format("{:#010x}", word);
  return fmt::format("{:#010x} ({} as a float{})", word, word_at<float>(element, at),
                     type_.bytes % 8 == 0
                         ? fmt::format(", or part of the double {}", word_at<double>(element, at))
                         : std::string());
}

}  // namespace trine::detail
