#pragma once

#include <cstdint>
#include <vector>

#include <trine/core/function_ref.hpp>
#include <trine/launch/cpu/tuning.hpp>

namespace trine::detail {

// One thread's counters for a histogram. Neighbouring values often share a slot, so they take
// several sets of counters in turn, and need not wait for each other.
class SlotCounts {
 public:
  static constexpr Index batch = cpu_tuning::histogram_batch;

  SlotCounts(int slot_count, Index value_count);

  // `settle(i)` gives the slot of a value whose guess is unsure_slot.
  void add(const int* guesses, Index count, FunctionRef<int(Index)> settle);
  [[nodiscard]] std::int64_t of(int slot) const;

 private:
  static constexpr Index most_sets = 4;

  Index set_size_;  // no_slot has a counter too
  Index sets_;
  std::vector<std::int64_t> counters_;
};

}  // namespace trine::detail
