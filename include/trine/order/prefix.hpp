// The order of a scan. The prefix at a position starts from the initial value, if there is one, and
// takes in the largest nodes (see order/tree.hpp) of the positions before it from left to right:
// op(op(initial, a), b). An exclusive scan gives the prefix, and an inclusive one
// op(prefix, element). No tile size enters into this, so each backend chooses its own.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

#include <trine/core/config.hpp>
#include <trine/core/uninitialised.hpp>
#include <trine/order/tree.hpp>

namespace trine::detail {

// The prefix at position 0 does not exist unless there is an initial value.
template <class T>
struct Prefix {
  T value = zero_bytes<T>();
  bool exists = false;

  TRINE_ONE_SIDED
  template <class Op>
  [[nodiscard]] TRINE_HD TRINE_INLINE Prefix then(const Op& op, const T& next) const {
    return {exists ? static_cast<T>(op(value, next)) : next, true};
  }
};

// All that a scan needs to know about the positions before position(): their largest nodes.
template <class T>
class Carry {
 public:
  explicit Carry(const Prefix<T>& initial) : initial_(initial) {}

  [[nodiscard]] Index position() const { return position_; }
  [[nodiscard]] const Prefix<T>& initial() const { return initial_; }
  [[nodiscard]] const Prefix<T>& prefix() const {
    return nodes_.empty() ? initial_ : nodes_.back().prefix_after;
  }

  // Moves past the node of this level that starts at position().
  template <class Op>
  void add(const Op& op, int level, T value) {
    const Index size = Index{1} << level;
    for (Index half = size; (position_ & half) != 0; half *= 2) {
      value = op(nodes_.back().value, value);
      nodes_.pop_back();
    }
    nodes_.push_back({value, prefix().then(op, value)});
    position_ += size;
  }

  // A table has a place for each level, of which those of the position's set bits are used.
  static std::size_t table_bytes(Index position) {
    return static_cast<std::size_t>(floor_log2(position | 1) + 1) * sizeof(T);
  }

  void write_table(void* table) const {
    const Entry* entry = nodes_.data();
    detail::for_each_node({0, position_}, [&](Node node) {
      std::memcpy(static_cast<std::byte*>(table) + node.level * Index{sizeof(T)},
                  std::addressof((entry++)->value), sizeof(T));
    });
  }

  [[nodiscard]] std::vector<std::byte> table() const {
    std::vector<std::byte> bytes(table_bytes(position_));
    write_table(bytes.data());
    return bytes;
  }

  template <class Op>
  void move_to(const Op& op, Index position, const void* table) {
    nodes_.clear();
    position_ = 0;
    detail::for_each_node({0, position}, [&](Node node) {
      add(op, node.level, Forest::load<T>(static_cast<const T*>(table) + node.level));
    });
  }

 private:
  struct Entry {
    T value;
    Prefix<T> prefix_after;
  };

  Prefix<T> initial_;
  Index position_ = 0;
  std::vector<Entry> nodes_;
};

// The highest level whose node, of leaves this large, fits in `bytes`; at least 0.
constexpr int level_within(std::size_t bytes, std::size_t leaf_bytes) {
  return 63 - std::countl_zero(std::uint64_t{greater(bytes / leaf_bytes, std::size_t{1})});
}

// The level of the run of neighbouring elements that one GPU thread takes.
constexpr int run_level(std::size_t element_bytes) {
  return element_bytes > 32 ? 0 : lesser(level_within(128, element_bytes), 5);
}

// The largest node that starts a range, up to a level.
inline Node first_node(Range range, int most_level) {
  const int alignment = std::countr_zero(static_cast<std::uint64_t>(range.first));
  return {range.first, lesser(most_level, lesser(alignment, floor_log2(range.size())))};
}

}  // namespace trine::detail
