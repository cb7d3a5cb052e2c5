#include "residency/footprint.hpp"

#include <algorithm>
#include <cstdlib>

#include "device/tuning.hpp"

namespace trine::detail {
namespace {

// Those that lead to other bytes, with positive strides, and the smallest stride first.
std::vector<Axis> moving_axes(const Layout& layout) {
  std::vector<Axis> axes;
  for (int axis = 0; axis < layout.rank; ++axis) {
    const Axis& along = layout.axes[axis];
    if (along.extent > 1 && along.stride != 0)
      axes.push_back({along.extent, std::abs(along.stride), 0, 0});
  }
  std::ranges::sort(axes, {}, &Axis::stride);
  return axes;
}

}  // namespace

void Footprint::set_apart(const Region& region, Range rows) {
  const Layout layout = only_rows(region, rows);
  run_.first = layout.hull().first;
  run_.last = run_.first + layout.element_bytes;
  for (const Axis& axis : moving_axes(layout)) {
    const Index reach = hull().size();
    const bool is_fine_grained = region.strided &&
                                 run_.size() < device_tuning::least_tracked_run_bytes &&
                                 axis.stride < device_tuning::least_tracked_stride_bytes;
    if (axis.stride < reach || (repeats_.empty() && (axis.stride == reach || is_fine_grained))) {
      exact_ = exact_ && repeats_.empty() && axis.stride <= reach;
      repeats_.clear();
      run_.last = run_.first + reach + (axis.extent - 1) * axis.stride;
    } else if (!repeats_.empty() && axis.stride == repeats_.back().count * repeats_.back().stride) {
      repeats_.back().count *= axis.extent;
    } else {
      repeats_.push_back({axis.extent, axis.stride});
    }
  }
}

bool Footprint::intersects(const Footprint& other) const {
  if (intersection(hull(), other.hull()).empty()) return false;
  const Index count = interval_count();
  const Index other_count = other.interval_count();
  for (Index i = 0, j = 0; i < count && j < other_count;) {
    if (!intersection(interval(i), other.interval(j)).empty()) return true;
    ++(interval(i).last <= other.interval(j).last ? i : j);
  }
  return false;
}

std::vector<Runs> Footprint::runs() const {
  Footprint starts = *this;
  Repeat longest{1, 0};
  if (!repeats_.empty()) {
    const auto found = std::ranges::max_element(starts.repeats_, {}, &Repeat::count);
    longest = *found;
    starts.repeats_.erase(found);
  }
  std::vector<Runs> result;
  for (Index i = 0; i < starts.interval_count(); ++i)
    result.push_back({starts.interval(i).first, run_.size(), longest.stride, longest.count});
  return result;
}

void for_each_run(const Layout& layout, FunctionRef<void(const Runs&)> visit) {
  if (layout.size() == 0) return;
  const std::vector<Axis> axes = moving_axes(layout);
  Runs runs{layout.hull().first, layout.element_bytes};
  auto outer = axes.begin();
  for (; outer != axes.end() && outer->stride <= runs.bytes; ++outer)
    runs.bytes += (outer->extent - 1) * outer->stride;
  if (outer != axes.end()) {
    runs.stride = outer->stride;
    runs.count = outer++->extent;
  }
  Index count = 1;
  for (auto axis = outer; axis != axes.end(); ++axis) count *= axis->extent;
  for (Index number = 0; number < count; ++number) {
    Runs next = runs;
    Index rest = number;
    for (auto axis = outer; axis != axes.end(); rest /= axis++->extent)
      next.offset += rest % axis->extent * axis->stride;
    visit(next);
  }
}

}  // namespace trine::detail
