#include <tbb/spin_mutex.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include <trine/backend/tree.hpp>

namespace trine::detail {

namespace {

// Nodes from left to right, of which no two are halves of one parent.
struct Grove {
  std::size_t value_bytes;
  const void* op;
  Forest::Combine combine;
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

  void add(Node node, const void* added) {
    const auto place = std::ranges::lower_bound(nodes, node.first, {}, &Node::first);
    auto index = static_cast<std::size_t>(place - nodes.begin());
    const auto* bytes = static_cast<const std::byte*>(added);
    nodes.insert(place, node);
    values.insert(values.begin() + static_cast<Index>(index * value_bytes), bytes,
                  bytes + value_bytes);
    for (;;) {
      if (index > 0 && are_halves(index - 1)) --index;
      if (!are_halves(index)) return;
      join(index);
    }
  }
};

}  // namespace

// Each thread adds to a grove of its own. Under one lock, 16 threads spend milliseconds waiting.
struct Forest::State {
  struct alignas(64) Shard {
    tbb::spin_mutex mutex;
    Grove grove;
  };

  Grove all;
  std::array<std::atomic<Shard*>, 64> shards{};

  ~State() {
    for (const auto& shard : shards) delete shard.load();
  }

  Shard& own_shard() {
    static std::atomic<std::size_t> threads{0};
    thread_local const std::size_t number = threads++;
    std::atomic<Shard*>& place = shards[number % shards.size()];
    Shard* found = place;
    if (found != nullptr) return *found;
    std::unique_ptr<Shard> made(new Shard{{}, {all.value_bytes, all.op, all.combine}});
    return place.compare_exchange_strong(found, made.get()) ? *made.release() : *found;
  }

  Grove& merged() {
    for (auto& place : shards) {
      if (place == nullptr) continue;
      const std::unique_ptr<Shard> shard(place.exchange(nullptr));
      Grove& grove = shard->grove;
      for (std::size_t i = 0; i < grove.nodes.size(); ++i) all.add(grove.nodes[i], grove.value(i));
    }
    return all;
  }
};

Forest::Forest(std::size_t value_bytes, const void* op, Combine combine)
    : state_(new State{{value_bytes, op, combine}}) {}

Forest::Forest(Forest&&) noexcept = default;
Forest::~Forest() = default;

void Forest::add(Node node, const void* value) {
  State::Shard& shard = state_->own_shard();
  const std::scoped_lock lock(shard.mutex);
  shard.grove.add(node, value);
}

void Forest::visit(FunctionRef<void(Node, const void*)> visitor) const {
  Grove& all = state_->merged();
  for (std::size_t i = 0; i < all.nodes.size(); ++i) visitor(all.nodes[i], all.value(i));
}

void Forest::total(void* result) const {
  const Grove& all = state_->merged();
  const std::size_t bytes = all.value_bytes;
  std::vector<std::byte> values = all.values;
  for (std::size_t right = values.size() - bytes; right > 0; right -= bytes) {
    all.combine(all.op, &values[right - bytes], &values[right]);
  }
  std::memcpy(result, values.data(), bytes);
}

}  // namespace trine::detail
