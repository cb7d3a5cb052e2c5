// Runs work on several threads. An exception from the work reaches the caller, and the work may
// call Trine again. `threads` is Piece::threads; with 1, nothing here creates or wakes a thread.
#pragma once

#include <atomic>

#include <trine/core/function_ref.hpp>
#include <trine/core/shape.hpp>

namespace trine::detail {

// Calls task(0) to task(count - 1), in any order. A thread that takes a task finishes it first.
void run_tasks(int threads, Index count, FunctionRef<void(Index)> task);

// What one element cost in the last call of a loop, so that cheap calls can stay on one thread.
struct CostEstimate {
  std::atomic<float> nanoseconds_per_element{-1.0F};  // negative until measured
  std::atomic<float> alone{0.0F};  // the same, as remembered from a call on one thread
  std::atomic<bool> was_shared{false};
};

void run_ranges_in_parallel(int threads, CostEstimate& cost, Range range,
                            FunctionRef<void(Range)> work);

// Covers the range with disjoint calls of `work`, cut at multiples of a power of two.
template <class Work>
void run_ranges(int threads, Range range, const Work& work) {
  if (threads == 1 || range.size() == 1) {
    work(range);
  } else {
    static CostEstimate cost;
    detail::run_ranges_in_parallel(threads, cost, range, work);
  }
}

}  // namespace trine::detail
