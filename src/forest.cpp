#include <tbb/spin_mutex.h>

#include <algorithm>
#include <mutex>
#include <vector>

#include <trine/backend/tree.hpp>

namespace trine::detail {

struct Forest::State {
  std::size_t value_bytes;
  const void* op;
  Combine combine;
  tbb::spin_mutex mutex{};    // held far more briefly than it takes to wake a thread
  std::vector<Node> nodes{};  // from left to right
  std::vector<std::byte> values{};

  std::byte* value(std::size_t index) { return values.data() + index * value_bytes; }

  [[nodiscard]] bool are_halves(std::size_t left) const {
    return left + 1 < nodes.size() && !nodes[left].is_right_half() &&
           nodes[left + 1].level == nodes[left].level &&
           nodes[left + 1].first == nodes[left].range().last;
  }

  void join(std::size_t left) {
    combine(op, value(left), value(left + 1));
    nodes[left] = nodes[left].parent();
    nodes.erase(nodes.begin() + static_cast<Index>(left + 1));
    const auto right = values.begin() + static_cast<Index>((left + 1) * value_bytes);
    values.erase(right, right + static_cast<Index>(value_bytes));
  }
};

Forest::Forest(std::size_t value_bytes, const void* op, Combine combine)
    : state_(new State{value_bytes, op, combine}) {
  constexpr std::size_t usual_nodes = 16;
  state_->nodes.reserve(usual_nodes);
  state_->values.reserve(usual_nodes * value_bytes);
}

Forest::Forest(Forest&&) noexcept = default;
Forest::~Forest() = default;

void Forest::add(Node node, const void* value) {
  State& state = *state_;
  const std::scoped_lock lock(state.mutex);
  const auto place = std::ranges::lower_bound(state.nodes, node.first, {}, &Node::first);
  auto index = static_cast<std::size_t>(place - state.nodes.begin());
  const auto* bytes = static_cast<const std::byte*>(value);
  state.nodes.insert(place, node);
  state.values.insert(state.values.begin() + static_cast<Index>(index * state.value_bytes), bytes,
                      bytes + state.value_bytes);
  for (;;) {
    if (index > 0 && state.are_halves(index - 1)) --index;
    if (!state.are_halves(index)) return;
    state.join(index);
  }
}

void Forest::visit(FunctionRef<void(Node, const void*)> visitor) const {
  for (std::size_t i = 0; i < state_->nodes.size(); ++i)
    visitor(state_->nodes[i], state_->value(i));
}

void Forest::total(void* result) const {
  const std::size_t bytes = state_->value_bytes;
  std::vector<std::byte> values = state_->values;
  for (std::size_t right = values.size() - bytes; right > 0; right -= bytes) {
    state_->combine(state_->op, &values[right - bytes], &values[right]);
  }
  std::memcpy(result, values.data(), bytes);
}

}  // namespace trine::detail
