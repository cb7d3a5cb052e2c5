// Checks on shapes, slices, reshaping and axes.
#include <algorithm>
#include <limits>

#include <trine/algorithm/reduce_rows.hpp>
#include <trine/data/part.hpp>
#include <trine/data/region.hpp>

#include "runtime/message.hpp"

namespace trine::detail {
namespace {

// Gives `result` the strides with which it has the elements of `old`, if there are any.
bool take_strides(Layout& result, const Layout& old) {
  int next = old.rank - 1;
  Index left = 1;  // steps of `stride` that the old axes after `next` still offer
  Index stride = old.element_bytes;
  for (int axis = result.rank - 1; axis >= 0; --axis) {
    const Index extent = result.axes[axis].extent;
    for (; left % extent != 0; --next) {
      const Axis& along = old.axes[next];
      if (left == 1) stride = along.stride;
      if (along.extent > 1 && along.stride != left * stride) return false;
      left *= along.extent;
    }
    result.axes[axis].stride = stride;
    left /= extent;
    stride *= extent;
  }
  return true;
}

}  // namespace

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
    const Axis& along = region.axes[axis];
    if (first[axis] < 0 || counts[axis] < 0 || counts[axis] > along.extent - first[axis]) {
      raise(ErrorCode::OutOfRange,
            "slice: a count of {} from index {} does not fit axis {} of {}, whose extent is {}",
            counts[axis], first[axis], axis, describe(region.storage), along.extent);
    }
    const Index start = along.origin + first[axis];
    result.select(axis, {start, start + counts[axis]});
  }
  return result;
}

Region reshape_region(const Region& region, const Shape& shape) {
  check_shape("shaped", shape, region.element_bytes);
  if (shape.size() != region.size()) {
    raise(ErrorCode::ShapeMismatch, "shaped: the shape {} has {} elements, but {} has {}",
          describe(shape), shape.size(), describe(region.storage), region.size());
  }
  Region result = region;
  static_cast<Layout&>(result) = Layout(region.element_bytes, shape.extents, shape.rank);
  result.offset = region.offset;
  if (!region.contiguous() && !(region.strided && take_strides(result, region))) {
    raise(ErrorCode::InvalidArgument, "shaped: this {} of {} is not contiguous",
          region.strided ? "view" : "box", describe(region.storage));
  }
  return result;
}

void check_axis(int axis, const Region& x, const Region& y) {
  if (axis < 0 || axis >= x.rank) {
    raise(ErrorCode::InvalidArgument, "reduce_axis: the shape {} has no axis {}",
          describe(x.shape()), axis);
  }
  Shape wanted = y.shape();
  for (int kept = 0; kept < wanted.rank; ++kept) {
    wanted.extents[kept] = x.extent(kept < axis ? kept : kept + 1);
  }
  if (!y.has_shape(wanted)) {
    raise(ErrorCode::ShapeMismatch,
          "reduce_axis: axis {} of the shape {} leaves the shape {}, but {} has shape {}", axis,
          describe(x.shape()), describe(wanted), describe_argument(2, y.storage),
          describe(y.shape()));
  }
}

}  // namespace trine::detail
