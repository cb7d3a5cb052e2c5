// Counter-based random numbers. Every value drawn here is frozen: no release may change it.
#pragma once

#include <cstdint>
#include <type_traits>

#include <trine/core/config.hpp>
#include <trine/math/box_muller.hpp>
#include <trine/math/exact.hpp>
#include <trine/math/integer.hpp>
#include <trine/math/scalar.hpp>

namespace trine::detail {

struct PhiloxWords {
  std::uint32_t w0, w1, w2, w3;
};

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

// What holds every integer from an A up to a B. No type does for a signed A and a 64-bit unsigned
// B.
template <class A, class B, class T = std::common_type_t<A, B>>
using Between = std::conditional_t<std::is_signed_v<A> && std::is_unsigned_v<T> && sizeof(T) < 8,
                                   std::int64_t, T>;

// The second number of a Box-Muller pair, kept for the next draw.
template <Real T>
struct SpareNormal {
  T value = 0;
  bool held = false;
};

}  // namespace trine::detail

namespace trine::math {

// The stream of one element: Philox4x32-10 with
//   key     = {seed low, seed high}
//   counter = {block, substream, index low, index high}
// where block counts from 0 and gives four words each, in order. After 2^34 words a stream runs on
// into the next substream. It is also a uniform random bit generator for the standard library.
class Random {
 public:
  template <detail::Integer Seed, detail::Integer Element, detail::Integer Substream = int>
  TRINE_HD TRINE_INLINE Random(Seed seed, Element index, Substream substream = 0)
      : seed_(static_cast<std::uint64_t>(seed)),
        index_(static_cast<std::uint64_t>(index)),
        block_(static_cast<std::uint64_t>(substream) << 32) {}

  // The next word.
  TRINE_HD TRINE_INLINE std::uint32_t bits() {
    if (unread_ == 0) {
      words_ = detail::philox({low(block_), high(block_), low(index_), high(index_)}, low(seed_),
                              high(seed_));
      ++block_;
      unread_ = 4;
    }
    // Shifting keeps the words in registers, where indexing would put them in memory.
    const std::uint32_t word = words_.w0;
    words_ = {words_.w1, words_.w2, words_.w3, 0};
    --unread_;
    return word;
  }

  // The next two words, the low half first.
  TRINE_HD TRINE_INLINE std::uint64_t bits64() {
    const std::uint64_t first = bits();
    return std::uint64_t{bits()} << 32 | first;
  }

  // In [0, 1): the top 24 bits of bits() for float, the top 53 of bits64() for double.
  template <detail::Real T = float>
  TRINE_HD TRINE_INLINE T uniform() {
    return detail::unit_interval(next<detail::Bits<T>>());
  }

  // In [from, to), for finite from < to.
  template <detail::Real T>
  TRINE_HD TRINE_INLINE T uniform(T from, T to) {
    // Where the difference overflows, both ends are so large that halving them is exact.
    const bool overflows = to - from > detail::Format<T>::largest;
    const T down = overflows ? T{0.5} : T{1};
    const T value =
        math::fma(uniform<T>(), to * down - from * down, from * down) * (overflows ? T{2} : T{1});
    return value < to ? value : from;
  }

  // In [from, to], both included, without bias; `from` if that range is empty. What is drawn
  // depends on the two values, not on their types. A range that starts below 0 ends at 2^63 - 1 at
  // most, so that an unsigned result converts to the right std::int64_t.
  template <detail::WholeNumber A, detail::WholeNumber B, class T = detail::Between<A, B>>
  TRINE_HD TRINE_INLINE T uniform_int(A from, B to) {
    const auto start = static_cast<std::uint64_t>(from);
    const auto last = detail::is_below(from, 0)
                          ? static_cast<std::uint64_t>(math::saturate_cast<std::int64_t>(to))
                          : static_cast<std::uint64_t>(to);
    const std::uint64_t span = detail::is_below(to, from) ? 0 : last - start;
    return static_cast<T>(start + (high(span) == 0 ? up_to(low(span)) : up_to(span)));
  }

  // A standard normal number. Draws of each type come in Box-Muller pairs: the first of a pair
  // takes two words for float and four for double, and the second takes none.
  template <detail::Real T = float>
  TRINE_HD TRINE_INLINE T normal() {
    detail::SpareNormal<T>& spare = spare_normal<T>();
    spare.held = !spare.held;
    if (!spare.held) return spare.value;
    const T u = detail::above_zero(next<detail::Bits<T>>());
    const auto pair = detail::box_muller(u, uniform<T>());
    spare.value = pair.second;
    return pair.first;
  }

  template <detail::Real T>
  TRINE_HD TRINE_INLINE T normal(T mean, T deviation) {
    return math::fma(normal<T>(), deviation, mean);
  }

  using result_type = std::uint32_t;
  TRINE_HD static constexpr result_type(min)() { return 0; }
  TRINE_HD static constexpr result_type(max)() { return ~result_type{0}; }
  TRINE_HD TRINE_INLINE result_type operator()() { return bits(); }

 private:
  TRINE_HD TRINE_INLINE static std::uint32_t low(std::uint64_t x) {
    return static_cast<std::uint32_t>(x);
  }
  TRINE_HD TRINE_INLINE static std::uint32_t high(std::uint64_t x) { return low(x >> 32); }

  template <class U>
  TRINE_HD TRINE_INLINE U next() {
    return static_cast<U>(sizeof(U) == 4 ? bits() : bits64());
  }

  // In [0, last], by Lemire's method: the high half of word * count, drawn again when the low half
  // falls among the 2^width mod count values that would bias it.
  template <class U>
  TRINE_HD TRINE_INLINE U up_to(U last) {
    const U count = last + 1;
    while (true) {
      const U word = next<U>();
      if (count == 0) return word;
      const U fraction = word * count;
      if (fraction >= count || fraction >= (0 - count) % count) return math::mul_hi(word, count);
    }
  }

  template <detail::Real T>
  TRINE_HD TRINE_INLINE detail::SpareNormal<T>& spare_normal() {
    if constexpr (std::is_same_v<T, float>) {
      return spare_float_;
    } else {
      return spare_double_;
    }
  }

  std::uint64_t seed_;
  std::uint64_t index_;
  std::uint64_t block_;
  detail::PhiloxWords words_{};
  int unread_ = 0;
  detail::SpareNormal<float> spare_float_;
  detail::SpareNormal<double> spare_double_;
};

}  // namespace trine::math

namespace trine {
using math::Random;
}  // namespace trine
