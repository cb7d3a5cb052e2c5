// A call that keeps some of its elements cannot know where a piece's results belong until the
// earlier pieces have run. So each piece packs them at the start of its own positions.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include <trine/core/routine.hpp>
#include <trine/launch/cpu/loop.hpp>
#include <trine/launch/cpu/target.hpp>

namespace trine::detail {

// The positions that hold results, in order, with neighbouring ranges joined.
class Packing {
 public:
  void add(Index first, Index count);

  [[nodiscard]] std::span<const Range> ranges() const { return ranges_; }
  [[nodiscard]] Index count() const { return count_; }

 private:
  std::vector<Range> ranges_;
  Index count_ = 0;
};

// Whether the region is in an Array that has no copy but the host's.
bool is_on_host_alone(const Region& region);

// A routine that gives the first of its values, which is the one that is kept.
struct Leading {
  template <class T, class... Rest>
  TRINE_HD TRINE_INLINE T operator()(const T& value, const Rest&... /*rest*/) const {
    return value;
  }
};

template <class T>
struct Marked {
  T value;
  bool is_marked;
};

// A rule that gives the first value, marked if the predicate holds.
struct Mark {
  template <class Predicate, class T, class... Rest>
  TRINE_HD TRINE_INLINE Marked<T> operator()(const Predicate& predicate, const T& value,
                                             const Rest&... rest) const {
    return {value, static_cast<bool>(predicate(value, rest...))};
  }
};

// One bit for each position of a CPU chunk: whether a predicate holds there.
class Marks {
 public:
  static constexpr Index most = Index{1} << 15;

  template <class Body>
  Marks(const Body& predicate, Range positions) : first_(positions.first) {
    alignas(64) bool flags[batch];
    for (Index first = positions.first; first < positions.last; first += batch) {
      const Range some{first, lesser(first + batch, positions.last)};
      sweep(predicate, some, flags);
      append(flags, some.size());
    }
  }

  [[nodiscard]] Index count() const { return count_; }

  // The bits from an offset in the chunk to the end of their word.
  [[nodiscard]] std::uint64_t from(Index offset) const {
    return words_[offset >> 6] >> (offset & 63);
  }

  // Calls visitor(how many marks come before it, position) for each marked position.
  template <class Visitor>
  void visit(const Visitor& visitor) const {
    detail::vectorised<SafeLoops::All>([&] {
      const Visitor local = visitor;
      Index rank = 0;
      for (Index word = 0, words = word_count_; word < words; ++word) {
        const Index first = first_ + 64 * word;
        for (std::uint64_t bits = words_[word]; bits != 0; bits &= bits - 1) {
          local(rank++, first + std::countr_zero(bits));
        }
      }
    });
  }

 private:
  static constexpr Index batch = 2048;

  // `flags` has room for a batch.
  void append(bool* flags, Index count);

  Index first_;
  Index count_ = 0;
  Index word_count_ = 0;
  std::uint64_t words_[most / 64];
};

}  // namespace trine::detail
