// The threads of a block, and the blocks of a piece. Both backends use these.
#pragma once

#include <cstdint>

#include <trine/argument/argument.hpp>
#include <trine/argument/per_block.hpp>
#include <trine/core/block_view.hpp>
#include <trine/core/shape.hpp>
#include <trine/math/integer.hpp>

namespace trine::detail {

// A thread's coordinates in its block. Axes beyond the rank are 0.
struct Thread {
  int at[max_block_rank] = {};

  [[nodiscard]] TRINE_HD TRINE_INLINE bool within(const int* extents) const {
    return at[0] < extents[0] && at[1] < extents[1] && at[2] < extents[2];
  }

  // The row-major position in a box of these extents.
  [[nodiscard]] TRINE_HD TRINE_INLINE int number_in(const int* extents) const {
    return (at[0] * extents[1] + at[1]) * extents[2] + at[2];
  }
};

template <int Rank, int Extent0, int Extent1, int Extent2>
struct BlockShape {
  static constexpr int rank = Rank;
  static constexpr int threads = Extent0 * Extent1 * Extent2;

  TRINE_HD static constexpr int extent(int axis) {
    return axis == 0 ? Extent0 : (axis == 1 ? Extent1 : Extent2);
  }

  TRINE_HD static constexpr BlockBounds full() { return {{}, {Extent0, Extent1, Extent2}}; }

  TRINE_HD static constexpr int number(Thread thread) {
    return (thread.at[0] * Extent1 + thread.at[1]) * Extent2 + thread.at[2];
  }

  TRINE_HD static constexpr Thread thread(unsigned number) {
    return {{static_cast<int>(number / (Extent1 * Extent2)),
             static_cast<int>(number / Extent2 % Extent1), static_cast<int>(number % Extent2)}};
  }

  // Calls the function with one coordinate for each axis, and then with `rest`.
  template <class F, class... Rest>
  TRINE_HD TRINE_CALLS_ROUTINE static auto call(const F& function, Thread thread, Rest... rest) {
    if constexpr (Rank == 1) {
      return function(thread.at[0], rest...);
    } else if constexpr (Rank == 2) {
      return function(thread.at[0], thread.at[1], rest...);
    } else {
      return function(thread.at[0], thread.at[1], thread.at[2], rest...);
    }
  }
};

// One bit for each thread of a block, in row-major order.
template <int Threads>
struct Ballot {
  static constexpr int word_count = divide_up(Threads, 32);

  std::uint32_t words[word_count];

  [[nodiscard]] TRINE_HD bool operator[](int thread) const {
    return ((words[thread / 32] >> (thread % 32)) & 1U) != 0;
  }

  [[nodiscard]] TRINE_HD int count() const { return count_before(Threads); }

  [[nodiscard]] TRINE_HD int count_before(int thread) const {
    int total = 0;
    TRINE_UNROLL
    for (int word = 0; word < word_count; ++word) {
      const int bits = greater(lesser(thread - 32 * word, 32), 0);
      total += math::popcount(words[word] & ((std::uint64_t{1} << bits) - 1));
    }
    return total;
  }
};

// The blocks of one piece, numbered in row-major order from 0.
template <class Threads>
struct BlockGrid {
  Index first_row;
  Index limits[max_block_rank];
  Index counts[max_block_rank];
  Box<max_block_rank> interior;

  BlockGrid(const Shape& shape, Range rows)
      : first_row(rows.first), limits{rows.last, shape.extent(1), shape.extent(2)} {
    for (int axis = 0; axis < max_block_rank; ++axis) {
      const Index extent = axis == 0 ? rows.size() : limits[axis];
      counts[axis] = divide_up(extent, Index{Threads::extent(axis)});
      interior.axes[axis] = {0, shape.extent(axis)};
    }
  }

  [[nodiscard]] Index size() const { return counts[0] * counts[1] * counts[2]; }

  // The GPU passes a 32-bit number, which it divides far more quickly.
  template <class Number>
  [[nodiscard]] TRINE_HD TRINE_INLINE BlockPosition locate(Number number) const {
    BlockPosition block;
    block.interior = true;
    TRINE_UNROLL
    for (int axis = Threads::rank - 1; axis >= 0; --axis) {
      const auto count = static_cast<Number>(counts[axis]);
      const Index index = axis == 0 ? number : number % count;
      if (axis > 0) number /= count;
      const Index first = index * Threads::extent(axis) + (axis == 0 ? first_row : 0);
      const Range span{first, detail::lesser(first + Threads::extent(axis), limits[axis])};
      block.at[axis] = first;
      block.extents[axis] = static_cast<int>(span.size());
      block.interior = block.interior && interior.axes[axis].contains(span);
    }
    return block;
  }
};

}  // namespace trine::detail
