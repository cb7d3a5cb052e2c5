#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <vector>

#include <trine/core/shape.hpp>

namespace trine::detail {

// Deals tasks 0 to count - 1 into one run for each thread. A thread gets the same run in every
// call, so it finds its data in its own cache. Any thread may take from any run.
class TaskRanges {
 public:
  // The count is under 2^32.
  TaskRanges(int threads, Index count) : runs_(static_cast<std::size_t>(threads)) {
    for (int i = 0; i < threads; ++i) {
      run(i).store({static_cast<std::uint32_t>(divide_up(count * i, Index{threads})),
                    static_cast<std::uint32_t>(divide_up(count * (i + 1), Index{threads}))},
                   std::memory_order_relaxed);
    }
  }

  // The owner takes from the front and a helper from the back, so each streams through memory.
  std::optional<Index> take(int owner, bool from_front) {
    Left left = run(owner).load(std::memory_order_relaxed);
    while (left.first < left.last) {
      const Left rest =
          from_front ? Left{left.first + 1, left.last} : Left{left.first, left.last - 1};
      if (run(owner).compare_exchange_weak(left, rest, std::memory_order_relaxed))
        return from_front ? left.first : rest.last;
    }
    return std::nullopt;
  }

 private:
  struct alignas(8) Left {
    std::uint32_t first;
    std::uint32_t last;
  };

  // Two cache lines apart, since processors fetch them in pairs.
  struct Run {
    std::atomic<Left> left;
    std::byte padding[120];
  };

  std::atomic<Left>& run(int owner) { return runs_[static_cast<std::size_t>(owner)].left; }

  std::vector<Run> runs_;
};

}  // namespace trine::detail
