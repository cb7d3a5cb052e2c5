#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

#include <trine/core/shape.hpp>

namespace trine::detail {

// The tasks that were dealt to one thread, from which any thread may take. Whoever takes one sees
// what was written before the deal.
class TaskRun {
 public:
  // The numbers are under 2^32.
  void deal(Range tasks) {
    left_.store({static_cast<std::uint32_t>(tasks.first), static_cast<std::uint32_t>(tasks.last)},
                std::memory_order_release);
  }

  [[nodiscard]] bool empty() const {
    const Left left = left_.load(std::memory_order_relaxed);
    return left.first == left.last;
  }

  // The owner takes from the front and a helper from the back, so each streams through memory.
  std::optional<Index> take(bool from_front) {
    Left left = left_.load(std::memory_order_relaxed);
    while (left.first < left.last) {
      const Left rest =
          from_front ? Left{left.first + 1, left.last} : Left{left.first, left.last - 1};
      if (left_.compare_exchange_weak(left, rest, std::memory_order_acquire,
                                      std::memory_order_relaxed))
        return from_front ? left.first : rest.last;
    }
    return std::nullopt;
  }

 private:
  struct alignas(8) Left {
    std::uint32_t first;
    std::uint32_t last;
  };

  std::atomic<Left> left_{Left{0, 0}};
};

}  // namespace trine::detail
