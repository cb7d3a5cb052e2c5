#include <algorithm>
#include <cstdlib>
#include <functional>
#include <span>

#include <trine/core/layout.hpp>
#include <trine/launch/strided_copy.hpp>

namespace trine::detail {

// The three accesses of a window differ in the extent of the first axis, and must get one answer.
bool Layout::has(Strides wanted) const {
  if (wanted == Strides::Any || size() == 0) return true;
  Index reach = element_bytes;
  for (int axis = rank - 1; axis >= 0; --axis) {
    const Axis& along = axes[axis];
    if (wanted == Strides::Parent) {
      if (along.stride != reach) return false;
      reach *= along.parent_extent;
    } else if (along.parent_extent > 1) {
      if (axis == rank - 1 ? along.stride != element_bytes : along.stride % element_bytes != 0)
        return false;
      if (wanted == Strides::Nested && along.stride < reach) return false;
      reach += (along.extent - 1) * along.stride;
    }
  }
  return true;
}

Layout Layout::packed(Strides wanted) const {
  Layout result = *this;
  result.offset = 0;
  Index bytes = element_bytes;
  for (int axis = rank - 1; axis >= 0; --axis) {
    Axis& along = result.axes[axis];
    const bool may_repeat = wanted == Strides::Any || (wanted == Strides::Lines && axis < rank - 1);
    if (along.stride == 0 && may_repeat) continue;
    along.stride = bytes;
    bytes *= std::max(wanted == Strides::Parent ? along.parent_extent : along.extent, Index{1});
  }
  return result;
}

StridedCopy::StridedCopy(std::byte* to_base, const Layout& to_layout, const std::byte* from_base,
                         const Layout& from_layout)
    : to(to_base + to_layout.offset),
      from(from_base + from_layout.offset),
      run_bytes(to_layout.element_bytes) {
  for (int axis = 0; axis < to_layout.rank; ++axis) {
    Steps steps{to_layout.axes[axis].extent, to_layout.axes[axis].stride,
                from_layout.axes[axis].stride};
    if (steps.count == 1 || steps.to == 0) continue;
    if (steps.to < 0) {
      to += (steps.count - 1) * steps.to;
      from += (steps.count - 1) * steps.from;
      steps = {steps.count, -steps.to, -steps.from};
    }
    axes[rank++] = steps;
  }
  std::ranges::sort(std::span(axes).first(rank), std::greater{}, &Steps::to);
  int kept = 0;
  for (int axis = 0; axis < rank; ++axis) {
    Steps steps = axes[axis];
    if (kept > 0 && axes[kept - 1].to == steps.count * steps.to &&
        axes[kept - 1].from == steps.count * steps.from)
      steps.count *= axes[--kept].count;
    axes[kept++] = steps;
  }
  rank = kept;
  if (rank > 0 && axes[rank - 1].to == run_bytes && axes[rank - 1].from == run_bytes)
    run_bytes *= axes[--rank].count;
}

Index StridedCopy::run_count() const {
  Index count = 1;
  for (int axis = 0; axis < rank; ++axis) count *= axes[axis].count;
  return count;
}

}  // namespace trine::detail
