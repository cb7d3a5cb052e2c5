// The one tree. The node at `level` that starts at `first`, a multiple of 2^level, combines the
// 2^level positions from there: op(left half, right half). A range that is not one node is covered
// by its largest nodes. Those of a whole call shrink from left to right, and are combined from the
// right: op(a, op(b, c)). So the order depends on nothing but the positions.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

#include <trine/core/bytewise.hpp>
#include <trine/core/function_ref.hpp>
#include <trine/core/shape.hpp>

namespace trine::detail {

struct Node {
  Index first = 0;
  int level = 0;

  [[nodiscard]] TRINE_HD constexpr Range range() const {
    return {first, first + (Index{1} << level)};
  }
  [[nodiscard]] TRINE_HD constexpr bool is_right_half() const {
    return ((first >> level) & 1) != 0;
  }
  [[nodiscard]] TRINE_HD constexpr Node parent() const {
    return {first & ~(Index{1} << level), level + 1};
  }
  // The largest nodes of a range have different slots, all below slot_count(range.size()).
  [[nodiscard]] TRINE_HD constexpr int slot() const {
    return 2 * level + (is_right_half() ? 1 : 0);
  }
};

inline int floor_log2(Index count) {
  return 63 - std::countl_zero(static_cast<std::uint64_t>(count));
}

inline std::size_t slot_count(Index count) {
  return 2 * static_cast<std::size_t>(floor_log2(count) + 1);
}

// Visits the largest nodes of a range, from left to right.
template <class Visit>
void for_each_node(Range range, const Visit& visit) {
  while (!range.empty()) {
    const int alignment = std::countr_zero(static_cast<std::uint64_t>(range.first));
    const Node node{range.first, lesser(alignment, floor_log2(range.size()))};
    visit(node);
    range.first = node.range().last;
  }
}

// The unfinished subtrees of a reduction. Nodes come in any order, and two halves become their
// parent.
class Forest {
 public:
  // Sets *left to op(*left, *right). Neither is aligned.
  using Combine = void (*)(const void* op, void* left, const void* right);

  // Refers to the operator, which must be callable on the host.
  template <class T, class Op>
  static Forest of(const Op& op) {
    return {sizeof(T), std::addressof(op), [](const void* erased, void* left, const void* right) {
              const T result = (*static_cast<const Op*>(erased))(load<T>(left), load<T>(right));
              std::memcpy(left, std::addressof(result), sizeof(T));
            }};
  }

  Forest(std::size_t value_bytes, const void* op, Combine step)
      : value_bytes_(value_bytes), op_(op), combine_(step) {}

  void add(Node node, const void* value);

  [[nodiscard]] std::size_t value_bytes() const { return value_bytes_; }
  void combine(void* left, const void* right) const { combine_(op_, left, right); }

  // Writes each node's value at its slot.
  void write_slots(void* slots) const;

  // From left to right.
  void visit(FunctionRef<void(Node, const void*)> visitor) const;

  // The nodes must cover a range that starts at 0, and that is not empty.
  template <class T>
  [[nodiscard]] T total() const {
    BytesOf<T> result, spare;
    total(std::addressof(result), std::addressof(spare));
    return detail::from_bytes<T>(result);
  }

  template <class T>
  static T load(const void* value) {
    BytesOf<T> bytes;
    std::memcpy(std::addressof(bytes), value, sizeof(T));
    return detail::from_bytes<T>(bytes);
  }

 private:
  void total(void* result, void* spare) const;
  [[nodiscard]] bool are_halves(std::size_t left) const;
  void join(std::size_t left);

  std::size_t value_bytes_;
  const void* op_;
  Combine combine_;
  std::vector<Node> nodes_;  // from left to right; no two are halves of one parent
  std::vector<std::byte> values_;
};

}  // namespace trine::detail
