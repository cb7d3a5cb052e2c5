// What the tests of the single-pass verbs share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <trine/trine.hpp>

namespace support {

// Zero, one either side of each run, tile and chunk, and enough for two floors of GPU tiles.
inline std::vector<trine::Index> edge_sizes() {
  std::vector<trine::Index> sizes{0, 1, 2, 1001, 600'011};
  for (const int level : {2, 4, 5, 6, 9, 10, 11, 12, 13, 15, 16, 18}) {
    for (const int step : {-1, 0, 1}) sizes.push_back((trine::Index{1} << level) + step);
  }
  return sizes;
}

// Neither associative nor commutative, so the result is a fingerprint of the order.
struct Mix {
  TRINE_HD std::uint32_t operator()(std::uint32_t a, std::uint32_t b) const {
    return ((a ^ (a >> 15)) * 0x2c1b3c6dU) + (b ^ (b >> 13)) * 0x297a2d39U + 1;
  }
};

// The positions [first, last). Joining two that are not neighbours breaks the result for good.
struct Interval {
  int first;
  int last;
  int broken;
  friend bool operator==(const Interval&, const Interval&) = default;
};

struct Join {
  TRINE_HD Interval operator()(const Interval& a, const Interval& b) const {
    return {a.first, b.last, a.broken | b.broken | (a.last != b.first ? 1 : 0)};
  }
};

inline std::vector<Interval> unit_intervals(int count) {
  std::vector<Interval> intervals;
  for (int i = 0; i < count; ++i) intervals.push_back({i, i + 1, 0});
  return intervals;
}

// Large, over-aligned and without a default constructor.
struct alignas(64) Page {
  TRINE_HD explicit Page(int value) : cells{} { cells[0] = cells[255] = value; }
  friend bool operator==(const Page&, const Page&) = default;
  int cells[256];
};

struct AddPages {
  TRINE_HD Page operator()(const Page& a, const Page& b) const {
    Page sum = a;
    sum.cells[0] += b.cells[0];
    sum.cells[255] += b.cells[255];
    return sum;
  }
};

// The order of a scan, written from its definition: the prefix at each position and at the end.
template <class T, class Op>
std::vector<std::optional<T>> prefixes(std::vector<T> nodes, const Op& op,
                                       const std::optional<T>& initial) {
  std::vector<std::optional<T>> result{initial};
  for (std::size_t end = 1; end <= nodes.size(); ++end) {
    T& node = nodes[end - 1];
    std::size_t size = 1;
    for (; (end & size) == 0; size *= 2) node = op(nodes[end - 1 - size], node);
    const std::optional<T> before = result[end - size];
    result.push_back(before ? op(*before, node) : node);
  }
  return result;
}

template <class T, class Op>
std::vector<T> ordered_inclusive(std::vector<T> values, const Op& op) {
  const auto before = prefixes<T>(values, op, std::nullopt);
  for (std::size_t i = 1; i < values.size(); ++i) values[i] = op(*before[i], values[i]);
  return values;
}

template <class T, class Op>
std::vector<T> ordered_exclusive(std::vector<T> values, const Op& op, const T& initial) {
  const auto before = prefixes<T>(values, op, initial);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = *before[i];
  return values;
}

}  // namespace support
