// The order in which a loop with no promised order takes the axes of strided data.
#include <algorithm>
#include <cstdlib>
#include <limits>
#include <numeric>
#include <span>
#include <tuple>

#include <trine/launch/job.hpp>

#include "runtime/environment.hpp"

namespace trine::detail {
namespace {

// An axis that leads to no other bytes counts as the slowest.
Index distance_along(const Layout& layout, int axis) {
  const Axis& along = layout.axes[axis];
  const bool moves = along.extent > 1 && along.stride != 0;
  return moves ? std::abs(along.stride) : std::numeric_limits<Index>::max();
}

// The access whose order the loop follows: one that fixes the last axis, or else an output.
const Access& leader_of(const Job& job) {
  return *std::ranges::max_element(job.accesses, {}, [](const Access& access) {
    if (access.reach != Reach::Own) return 0;
    return access.strides != Strides::Any ? 3 : (access.writes() ? 2 : 1);
  });
}

}  // namespace

void order_axes(Job& job) {
  // TRINE_COMPARE names an element by its index.
  if (environment().compare != Compare::Off || job.shape.size() == 0) return;
  const int rank = job.shape.rank;
  int room[max_rank] = {};
  const std::span order = std::span(room).first(rank);
  std::iota(order.begin(), order.end(), 0);
  if (const Access& leader = leader_of(job); leader.strides == Strides::Any) {
    std::ranges::sort(order, {}, [&](int axis) {
      // The planner cuts along the first axis, so one of extent 1 goes after it.
      const bool is_single = job.shape.extent(axis) == 1;
      return std::tuple(is_single, -distance_along(leader.region, axis), axis);
    });
    const auto singles =
        std::ranges::find(order, 1, [&](int axis) { return job.shape.extent(axis); });
    if (singles > order.begin() + 1) std::rotate(order.begin() + 1, singles, order.end());
  }
  // The axis along which other data runs goes last but one, where tiles serve it.
  for (const Access& access : job.accesses) {
    if (access.reach != Reach::Own) continue;
    const auto distance = [&](int axis) { return distance_along(access.region, axis); };
    const auto fastest = std::ranges::min_element(order, {}, distance);
    if (order.end() - fastest > 2 && access.region.axes[order.back()].stride != 0 &&
        job.shape.extent(order.back()) > 1) {
      std::rotate(fastest, fastest + 1, order.end() - 1);
      break;
    }
  }
  const Shape shape = job.shape;
  for (int axis = 0; axis < rank; ++axis) job.shape.extents[axis] = shape.extent(order[axis]);
  if (std::ranges::is_sorted(order)) return;
  for (Access& access : job.accesses) {
    if (access.reach != Reach::Own) continue;
    const Layout old = access.region;
    for (int axis = 0; axis < rank; ++axis) access.region.axes[axis] = old.axes[order[axis]];
    access.region.strided = true;
  }
}

}  // namespace trine::detail
