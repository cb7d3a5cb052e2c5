#pragma once

#include <concepts>
#include <cstdint>

#include <trine/core/config.hpp>

namespace trine {

using Index = std::int64_t;

namespace detail {

inline constexpr int max_rank = 8;

template <class T>
TRINE_HD constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
TRINE_HD constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

// For a count that is not negative.
template <std::integral T>
TRINE_HD constexpr T divide_up(T count, T unit) {
  return count / unit + (count % unit != 0 ? 1 : 0);
}

// The half-open interval [first, last).
struct Range {
  Index first = 0;
  Index last = 0;

  [[nodiscard]] TRINE_HD constexpr Index size() const { return last - first; }
  [[nodiscard]] TRINE_HD constexpr bool empty() const { return last <= first; }
  [[nodiscard]] TRINE_HD constexpr bool contains(Index i) const { return first <= i && i < last; }
  [[nodiscard]] TRINE_HD constexpr bool contains(Range other) const {
    return first <= other.first && other.last <= last;
  }
  friend constexpr bool operator==(Range, Range) = default;
};

TRINE_HD constexpr Range intersection(Range a, Range b) {
  return {greater(a.first, b.first), lesser(a.last, b.last)};
}

// The smallest range that holds both.
TRINE_HD constexpr Range hull(Range a, Range b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  return {lesser(a.first, b.first), greater(a.last, b.last)};
}

}  // namespace detail

// The extents of one to eight axes. Axes beyond the rank have extent 1.
struct Shape {
  Index extents[detail::max_rank] = {0, 1, 1, 1, 1, 1, 1, 1};
  int rank = 1;

  constexpr Shape() = default;

  template <std::integral... Extents>
    requires(sizeof...(Extents) >= 1 && sizeof...(Extents) <= detail::max_rank)
  TRINE_HD constexpr Shape(Extents... given) : rank(sizeof...(Extents)) {
    int axis = 0;
    (void(extents[axis++] = static_cast<Index>(given)), ...);
  }

  [[nodiscard]] TRINE_HD constexpr Index extent(int axis) const { return extents[axis]; }
  [[nodiscard]] TRINE_HD constexpr Index size() const {
    Index product = extents[0];
    for (int axis = 1; axis < rank; ++axis) product *= extents[axis];
    return product;
  }
  friend constexpr bool operator==(const Shape&, const Shape&) = default;
};

namespace detail {

// Throws unless no extent is negative and the shape's bytes can be counted in an Index.
void check_shape(const char* subject, const Shape& shape, Index element_bytes);

// The elements that one index on the first axis has.
TRINE_INLINE Index row_size(const Shape& shape) {
  Index product = 1;
  for (int axis = 1; axis < shape.rank; ++axis) product *= shape.extents[axis];
  return product;
}

}  // namespace detail
}  // namespace trine
