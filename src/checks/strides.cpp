// Makes and checks the regions of strided data.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <span>

#include <trine/data/strided.hpp>

#include "runtime/message.hpp"

namespace trine::detail {
namespace {

constexpr Index most_reach = (Index{1} << 62) - 1;

// The region as its own parent, so that a window's edge applies at its ends.
Region detached(Region region) {
  region.strided = true;
  for (Axis& axis : std::span(region.axes).first(region.rank))
    axis = {axis.extent, axis.stride, 0, axis.extent};
  return region;
}

auto listed(const Index* values, int count) { return fmt::join(values, values + count, ", "); }

}  // namespace

Region strided_region(const UserMemory& memory) {
  const auto element_bytes = static_cast<Index>(memory.type->bytes);
  check_shape(memory.subject, memory.shape, element_bytes);
  Region region(element_bytes, memory.shape);
  region.type = memory.type;
  region.base = memory.first;
  region.strided = true;
  if (region.size() == 0) return region;
  if (memory.first == nullptr)
    raise(ErrorCode::InvalidArgument, "{}: it has elements, but a null pointer", memory.subject);
  auto address_bits = static_cast<Index>(reinterpret_cast<std::uintptr_t>(memory.first));
  Index room = most_reach - element_bytes;
  for (int axis = 0; axis < region.rank; ++axis) {
    Axis& along = region.axes[axis];
    if (along.extent == 1) continue;
    const Index most = room / (along.extent - 1) / memory.stride_unit;
    if (memory.strides[axis] > most || memory.strides[axis] < -most) {
      raise(ErrorCode::InvalidArgument,
            "{}: the shape {} with the strides {} overflows; the limit is 2^62 - 1 bytes",
            memory.subject, describe(memory.shape), listed(memory.strides, region.rank));
    }
    along.stride = memory.strides[axis] * memory.stride_unit;
    room -= (along.extent - 1) * std::abs(along.stride);
    address_bits |= along.stride;
  }
  if (address_bits % memory.alignment != 0) {
    raise(ErrorCode::InvalidArgument,
          "{}: an element is misaligned; the pointer and the strides in bytes must be multiples "
          "of {}",
          memory.subject, memory.alignment);
  }
  region.offset = -region.hull().first;
  region.base -= region.offset;
  return region;
}

Region view_region(const UserMemory& memory, ViewFlaw flaw) {
  const Shape& shape = memory.shape;
  if (flaw == ViewFlaw::LostAxis) {
    raise(ErrorCode::InvalidArgument,
          "View: it has rank {}, but was made from a shape with more axes; give it their number, "
          "as in View<T, {}>",
          shape.rank, shape.rank + 1);
  }
  check_shape("View", shape, static_cast<Index>(memory.type->bytes));
  if (flaw == ViewFlaw::OutsideParent && shape.size() > 0) {
    raise(ErrorCode::InvalidArgument,
          "View: the shape {} does not fit in its parent; strides must be positive, and rows must "
          "not overlap",
          describe(shape));
  }
  if (flaw == ViewFlaw::TooLarge && shape.size() > 0)
    fail(ErrorCode::InvalidArgument, "View: its parent is too large; the limit is 2^62 - 1 bytes");
  UserMemory trusted = memory;
  trusted.alignment = 1;
  Region region = strided_region(trusted);
  region.strided = !region.contiguous();
  return region;
}

Region pitched_region(UserMemory memory, Index pitch_bytes) {
  const auto element_bytes = static_cast<Index>(memory.type->bytes);
  check_shape(memory.subject, memory.shape, element_bytes);
  const Index row_bytes = memory.shape.extent(1) * element_bytes;
  if (pitch_bytes < row_bytes && pitch_bytes > -row_bytes) {
    raise(ErrorCode::InvalidArgument,
          "pitched: the pitch of {} bytes is less than a row of {} bytes; it counts bytes, not "
          "elements",
          pitch_bytes, row_bytes);
  }
  memory.stride_unit = 1;
  memory.strides[0] = pitch_bytes;
  memory.strides[1] = element_bytes;
  return strided_region(memory);
}

Region permute_region(const Region& region, const Index* axes) {
  constexpr Index each_once[max_rank] = {0, 1, 2, 3, 4, 5, 6, 7};
  if (!std::is_permutation(axes, axes + region.rank, each_once)) {
    raise(ErrorCode::InvalidArgument,
          "permuted: the axes {} are no permutation; name each from 0 to {} once",
          listed(axes, region.rank), region.rank - 1);
  }
  Region result = region;
  for (int axis = 0; axis < region.rank; ++axis) result.axes[axis] = region.axes[axes[axis]];
  return detached(result);
}

Region step_region(const Region& region, const Index* steps) {
  Region result = region;
  for (int axis = 0; axis < region.rank; ++axis) {
    if (steps[axis] == 0)
      raise(ErrorCode::InvalidArgument, "stepped: the step on axis {} is zero", axis);
    Axis& along = result.axes[axis];
    if (along.extent <= 1) continue;
    const Index step = std::clamp(steps[axis], -along.extent, along.extent);
    if (step < 0) result.offset += (along.extent - 1) * along.stride;
    along.extent = divide_up(along.extent, std::abs(step));
    along.stride *= step;
  }
  return detached(result);
}

Region broadcast_region(const Region& region, const Shape& shape) {
  check_shape("broadcast", shape, region.element_bytes);
  Region result = region;
  result.rank = shape.rank;
  result.read_only = true;
  for (int axis = 0, own = region.rank - shape.rank; axis < shape.rank; ++axis, ++own) {
    const bool repeats = own < 0 || region.axes[own].extent == 1;
    if (!repeats && region.axes[own].extent != shape.extent(axis)) {
      raise(ErrorCode::ShapeMismatch,
            "broadcast: the shape {} does not stretch to {}; from the last axis back, each extent "
            "must be the same or 1",
            describe(region.shape()), describe(shape));
    }
    result.axes[axis] = {shape.extent(axis), repeats ? 0 : region.axes[own].stride, 0, 0};
  }
  return detached(result);
}

Region field_region(const Region& region, Index offset, const ElementType& type, Index alignment,
                    const Index* extents, int axis_count) {
  const Layout member(static_cast<Index>(type.bytes), extents, axis_count);
  if (offset % alignment != 0 || region.element_bytes % alignment != 0) {
    raise(ErrorCode::InvalidArgument,
          "field: the member is misaligned; it needs {} bytes, and is at byte {} of {}", alignment,
          offset, region.element_bytes);
  }
  Region result = region;
  result.offset += offset;
  result.element_bytes = member.element_bytes;
  result.type = &type;
  for (int axis = 0; axis < axis_count; ++axis) result.axes[result.rank++] = member.axes[axis];
  return detached(result);
}

}  // namespace trine::detail
