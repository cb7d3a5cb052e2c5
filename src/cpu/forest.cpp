#include <algorithm>
#include <vector>

#include <trine/launch/cpu/tree.hpp>
#include <trine/launch/jobs/reduce.hpp>
#include <trine/order/tree.hpp>

#include "cpu/threads.hpp"

namespace trine::detail {

void Forest::add(Node node, const void* value) {
  if (nodes_.empty()) {
    constexpr std::size_t usual_count = 16;
    nodes_.reserve(usual_count);
    values_.reserve(usual_count * value_bytes_);
  }
  const auto place = std::ranges::lower_bound(nodes_, node.first, {}, &Node::first);
  auto index = static_cast<std::size_t>(place - nodes_.begin());
  const auto* bytes = static_cast<const std::byte*>(value);
  nodes_.insert(place, node);
  values_.insert(values_.begin() + static_cast<Index>(index * value_bytes_), bytes,
                 bytes + value_bytes_);
  for (;;) {
    if (index > 0 && are_halves(index - 1)) --index;
    if (!are_halves(index)) return;
    join(index);
  }
}

bool Forest::are_halves(std::size_t left) const {
  return left + 1 < nodes_.size() && !nodes_[left].is_right_half() &&
         nodes_[left + 1].level == nodes_[left].level &&
         nodes_[left + 1].first == nodes_[left].range().last;
}

void Forest::join(std::size_t left) {
  const auto right = values_.begin() + static_cast<Index>((left + 1) * value_bytes_);
  combine_(op_, &values_[left * value_bytes_], &*right);
  nodes_[left] = nodes_[left].parent();
  nodes_.erase(nodes_.begin() + static_cast<Index>(left + 1));
  values_.erase(right, right + static_cast<Index>(value_bytes_));
}

// Each task leaves its value in a place of its own, so the threads neither lock nor allocate.
void grow_forest(Forest& forest, int threads, CostEstimate& cost, Range range,
                 ComputeNode compute) {
  const std::size_t value_bytes = forest.value_bytes();
  const auto add_nodes = [&](Range part) {
    for_each_node(part, [&](Node node) {
      compute(node, [&](const void* value) { forest.add(node, value); });
    });
  };
  if (threads == 1 || range.size() <= 1) {
    add_nodes(range);
    return;
  }
  const Range rest = run_while_cheap(threads, cost, range, add_nodes);
  if (rest.empty()) return;

  const int level = task_level(threads, cost, rest.size(), value_bytes);
  // The nodes that are smaller than a task come first. They lie at the two ends.
  const Index small_nodes = 2 * Index{level};
  const auto place_of = [&](Index task_start) {
    return small_nodes + (task_start >> level) - (rest.first >> level);
  };
  std::vector<std::byte> places(static_cast<std::size_t>(place_of(rest.last)) * value_bytes);
  const auto value_of = [&](Node node) {
    const Index place = node.level < level ? node.slot() : place_of(node.first);
    return &places[static_cast<std::size_t>(place) * value_bytes];
  };
  run_with_stealing(threads, cost, rest, level, [&](Range task) {
    for_each_node(task, [&](Node node) {
      compute(node, [&](const void* value) { std::memcpy(value_of(node), value, value_bytes); });
    });
  });
  for_each_node(rest, [&](Node node) {
    for (int half = level; half < node.level; ++half) {
      const Index step = Index{1} << half;
      for (Index left = node.first; left < node.range().last; left += 2 * step)
        forest.combine(value_of({left, half}), value_of({left + step, half}));
    }
    forest.add(node, value_of(node));
  });
}

void Forest::visit(FunctionRef<void(Node, const void*)> visitor) const {
  for (std::size_t i = 0; i < nodes_.size(); ++i) visitor(nodes_[i], &values_[i * value_bytes_]);
}

void Forest::write_slots(void* slots) const {
  visit([&](Node node, const void* value) {
    std::memcpy(static_cast<std::byte*>(slots) + node.slot() * value_bytes_, value, value_bytes_);
  });
}

void Forest::total(void* result, void* spare) const {
  std::memcpy(result, &values_[values_.size() - value_bytes_], value_bytes_);
  for (std::size_t left = nodes_.size() - 1; left-- > 0;) {
    std::memcpy(spare, result, value_bytes_);
    std::memcpy(result, &values_[left * value_bytes_], value_bytes_);
    combine_(op_, result, spare);
  }
}

void rehearse_reduction(Job& job, Piece& piece, std::optional<Forest>& forest,
                        const Forest& empty) {
  const Restore restore(forest);
  forest = empty;
  job.Job::rehearse(piece);
  if (piece.outcome != nullptr) {
    job.conclude(piece.outcome);
  } else {
    forest->write_slots(piece.result);
  }
}

}  // namespace trine::detail
