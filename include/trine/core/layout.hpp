// Where the elements of a piece of data lie. Their logical order is row-major, whatever the
// strides.
#pragma once

#include <trine/core/config.hpp>
#include <trine/core/shape.hpp>

namespace trine::detail {

// A slice is a part of its parent. Anything else is its own parent.
struct Axis {
  Index extent;
  Index stride;  // in bytes, of either sign
  Index origin;  // of the first element, in the parent
  Index parent_extent;

  [[nodiscard]] TRINE_INLINE Range range() const { return {origin, origin + extent}; }
};

// What the code that reads some data needs of its strides. Each but the last implies those before.
enum class Strides : unsigned char {
  Any,
  Lines,   // the last axis is contiguous, and the others step by whole elements
  Nested,  // and each step on an axis goes forward, past all that the later axes reach
  Parent,  // those that a contiguous parent has
};

// NOLINTBEGIN(cppcoreguidelines-pro-type-member-init): axes beyond the rank are never touched
struct Layout {
  Index offset = 0;  // of the first element, in bytes from some base
  Index element_bytes = 1;
  int rank = 1;
  Axis axes[max_rank];

  // Has no elements.
  TRINE_INLINE Layout() { axes[0] = {0, 1, 0, 0}; }

  // Contiguous elements.
  TRINE_INLINE Layout(Index bytes_each, const Index* extents, int axis_count)
      : element_bytes(bytes_each), rank(axis_count) {
    for (int axis = axis_count - 1; axis >= 0; --axis) {
      axes[axis] = {extents[axis], bytes_each, 0, extents[axis]};
      bytes_each *= greater(extents[axis], Index{1});
    }
  }

  // A block copy of freshly stored fields stalls, which can double a small call's time.
  TRINE_INLINE Layout(const Layout& other) { *this = other; }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it only copies numbers
  TRINE_INLINE Layout& operator=(const Layout& other) {
    offset = other.offset;
    element_bytes = other.element_bytes;
    rank = other.rank;
    int axis = 0;
    do {
      const Axis& from = other.axes[axis];
      axes[axis] = {from.extent, from.stride, from.origin, from.parent_extent};
    } while (++axis < other.rank);
    return *this;
  }
  ~Layout() = default;

  [[nodiscard]] TRINE_INLINE Index extent(int axis) const {
    return axis < rank ? axes[axis].extent : 1;
  }

  [[nodiscard]] TRINE_INLINE Index size() const {
    Index product = axes[0].extent;
    for (int axis = 1; axis < rank; ++axis) product *= axes[axis].extent;
    return product;
  }

  [[nodiscard]] Shape shape() const {
    Shape result;
    result.rank = rank;
    for (int axis = 0; axis < rank; ++axis) result.extents[axis] = axes[axis].extent;
    return result;
  }

  [[nodiscard]] TRINE_INLINE bool has_shape(const Shape& shape) const {
    if (rank != shape.rank) return false;
    for (int axis = 0; axis < rank; ++axis) {
      if (axes[axis].extent != shape.extents[axis]) return false;
    }
    return true;
  }

  // Of the parent.
  [[nodiscard]] TRINE_INLINE Range rows() const { return axes[0].range(); }

  // Whether the elements follow each other in row-major order.
  [[nodiscard]] TRINE_INLINE bool contiguous() const {
    Index bytes = element_bytes;
    for (int axis = rank - 1; axis >= 0; --axis) {
      if (axes[axis].extent > 1 && axes[axis].stride != bytes) return size() == 0;
      bytes *= axes[axis].extent;
    }
    return true;
  }

  // Keeps the indices of the parent that are in `kept`.
  void select(int axis, Range kept) {
    offset += (kept.first - axes[axis].origin) * axes[axis].stride;
    axes[axis].origin = kept.first;
    axes[axis].extent = kept.size();
  }

  // The bytes from the lowest element to the end of the highest.
  [[nodiscard]] TRINE_INLINE Range hull() const {
    Range bytes{offset, offset + element_bytes};
    for (int axis = 0; axis < rank; ++axis) {
      if (axes[axis].extent == 0) return {};
      const Index reach = (axes[axis].extent - 1) * axes[axis].stride;
      (reach < 0 ? bytes.first : bytes.last) += reach;
    }
    return bytes;
  }

  [[nodiscard]] bool has(Strides wanted) const;
  // The layout of a copy that starts at offset 0 and has no gaps, or as few as `wanted` allows.
  // What is broadcast is there once, if that is allowed too.
  [[nodiscard]] Layout packed(Strides wanted) const;
};
// NOLINTEND(cppcoreguidelines-pro-type-member-init)

}  // namespace trine::detail
