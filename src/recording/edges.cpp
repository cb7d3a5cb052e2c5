#include "recording/edges.hpp"

#include <algorithm>
#include <functional>

namespace trine::detail {

void EdgeFinder::add_step(std::span<const Touch> touches, bool is_barrier) {
  std::vector<std::size_t> earlier;
  for (const Touch& touch : touches)
    follow(uses_[touch.storage], touch.bytes, touch.writes, earlier);
  follow(barriers_, {0, 1}, is_barrier, earlier);
  add_without_implied_edges(std::move(earlier));
}

void EdgeFinder::follow(Uses& uses, Range bytes, bool writes, std::vector<std::size_t>& earlier) {
  const std::size_t step = edges_.size();
  const auto follow_each = [&](std::vector<Use>& list) {
    for (const Use& use : list) {
      if (use.step != step && !intersection(use.bytes, bytes).empty()) earlier.push_back(use.step);
    }
    // Whatever conflicts with these later will follow this step.
    if (writes) std::erase_if(list, [&](const Use& use) { return bytes.contains(use.bytes); });
  };
  follow_each(uses.writes);
  if (writes) follow_each(uses.reads);
  (writes ? uses.writes : uses.reads).push_back({bytes, step});
}

void EdgeFinder::add_without_implied_edges(std::vector<std::size_t> earlier) {
  std::ranges::sort(earlier, std::greater{});
  earlier.erase(std::unique(earlier.begin(), earlier.end()), earlier.end());
  const std::size_t step = edges_.size();
  Ancestors& ancestors = ancestors_.emplace_back();
  std::vector<std::size_t>& kept = edges_.emplace_back();
  for (const std::size_t other : earlier) {
    const std::size_t bit = step - other - 1;
    if (bit < ancestors.size()) {
      if (ancestors[bit]) continue;
      ancestors.set(bit);
      ancestors |= ancestors_[other] << (bit + 1);
    }
    kept.push_back(other);
  }
}

}  // namespace trine::detail
