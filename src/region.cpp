// Checks on shapes, slices and reshaping.
#include <algorithm>
#include <limits>

#include <trine/memory/region.hpp>

#include "message.hpp"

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

}  // namespace trine::detail
