#include <trine/launch/binning.hpp>
#include <trine/launch/cpu/slot_counts.hpp>

namespace trine::detail {

// The padding keeps one slot's counters from lying a multiple of a page apart.
SlotCounts::SlotCounts(int slot_count, Index value_count)
    : set_size_(Index{slot_count} + 24),
      sets_(slot_count <= cpu_tuning::most_repeated_slots && value_count >= 16 * set_size_
                ? most_sets
                : 1),
      counters_(static_cast<std::size_t>(sets_ * set_size_)) {}

void SlotCounts::add(const int* guesses, Index count, FunctionRef<int(Index)> settle) {
  std::int64_t* const first_set = counters_.data() - no_slot;
  const Index step = sets_ > 1 ? set_size_ : 0;
  const auto count_in = [&](std::int64_t* set, Index i) {
    int slot = guesses[i];
    if (slot == unsure_slot) [[unlikely]]
      slot = settle(i);
    ++set[slot];
  };
  Index i = 0;
  for (; i + most_sets <= count; i += most_sets) {
#pragma GCC unroll 4
    for (Index k = 0; k < most_sets; ++k) count_in(first_set + k * step, i + k);
  }
  for (; i < count; ++i) count_in(first_set, i);
}

std::int64_t SlotCounts::of(int slot) const {
  std::int64_t total = 0;
  for (Index set = 0; set < sets_; ++set) total += counters_[set * set_size_ + slot - no_slot];
  return total;
}

}  // namespace trine::detail
