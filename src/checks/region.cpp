// Checks on shapes, views, slices, reshaping and axes.
#include <algorithm>
#include <limits>

#include <trine/algorithm/reduce_rows.hpp>
#include <trine/data/part.hpp>
#include <trine/data/region.hpp>

#include "runtime/message.hpp"

namespace trine::detail {

void check_shape(const char* subject, const Shape& shape, Index element_bytes) {
  Index room = std::numeric_limits<Index>::max() / 2 / element_bytes;
  for (const Index extent : shape.extents) {
    if (extent < 0) {
      raise(ErrorCode::InvalidArgument, "{}: the shape {} has a negative extent", subject,
            describe(shape));
    }
    if (extent > room) {
      raise(ErrorCode::InvalidArgument, "{}: the shape {} is too large; the limit is 2^62 - 1 {}",
            subject, describe(shape), element_bytes == 1 ? "elements" : "bytes");
    }
    if (extent > 1) room /= extent;
  }
}

void check_view(const void* data, const Shape& shape, const Shape& parent, bool has_all_axes,
                Index element_bytes) {
  if (!has_all_axes) {
    raise(ErrorCode::InvalidArgument,
          "View: it has rank {}, but was made from a shape with more axes; give it their number, "
          "as in View<T, {}>",
          shape.rank, shape.rank + 1);
  }
  check_shape("View", shape, element_bytes);
  if (shape.size() == 0) return;
  if (data == nullptr)
    fail(ErrorCode::InvalidArgument, "View: it has elements, but a null pointer");
  if (shape.extent(1) > parent.extent(1) || shape.extent(2) > parent.extent(2)) {
    raise(ErrorCode::InvalidArgument,
          "View: the shape {} does not fit in its parent {}; strides must be positive, and rows "
          "must not overlap",
          describe(shape), describe(parent));
  }
  check_shape("View", parent, element_bytes);
}

Region slice_region(const Region& region, const Index* first, const Index* counts, int axes) {
  Region result = region;
  for (int axis = 0; axis < axes; ++axis) {
    const Index extent = region.shape.extent(axis);
    if (first[axis] < 0 || counts[axis] < 0 || counts[axis] > extent - first[axis]) {
      raise(ErrorCode::OutOfRange,
            "slice: a count of {} from index {} does not fit axis {} of {}, whose extent is {}",
            counts[axis], first[axis], axis, describe(region.storage), extent);
    }
    result.origin[axis] += first[axis];
    result.shape.extents[axis] = counts[axis];
  }
  return result;
}

Region reshape_region(const Region& region, const Shape& shape) {
  check_shape("shaped", shape, region.element_bytes);
  if (shape.size() != region.shape.size()) {
    raise(ErrorCode::ShapeMismatch, "shaped: the shape {} has {} elements, but {} has {}",
          describe(shape), shape.size(), describe(region.storage), region.shape.size());
  }
  if (!region.contiguous()) {
    raise(ErrorCode::InvalidArgument, "shaped: this box of {} is not contiguous",
          describe(region.storage));
  }
  Region result = region;
  result.offset = region.start();
  result.parent = result.shape = shape;
  std::ranges::fill(result.origin, 0);
  return result;
}

void check_axis(int axis, const Region& x, const Region& y) {
  if (axis < 0 || axis >= x.shape.rank) {
    raise(ErrorCode::InvalidArgument, "reduce_axis: the shape {} has no axis {}", describe(x.shape),
          axis);
  }
  Shape wanted = y.shape;
  for (int kept = 0; kept < wanted.rank; ++kept) {
    wanted.extents[kept] = x.shape.extent(kept < axis ? kept : kept + 1);
  }
  if (wanted != y.shape) {
    raise(ErrorCode::ShapeMismatch,
          "reduce_axis: axis {} of the shape {} leaves the shape {}, but {} has shape {}", axis,
          describe(x.shape), describe(wanted), describe_argument(2, y.storage), describe(y.shape));
  }
}

}  // namespace trine::detail
