// What a window reaches.
#include <algorithm>

#include <trine/argument/around.hpp>

#include "runtime/message.hpp"

namespace trine::detail {
namespace {

constexpr Index largest_radius = Index{1} << 60;

Range grown(const Stencil& stencil, int axis) {
  const Range own = stencil.region.axes[axis].range();
  return {own.first - stencil.radius[axis], own.last + stencil.radius[axis]};
}

void select(Region& region, int axis, Range wanted) {
  const Index extent = region.axes[axis].parent_extent;
  region.select(axis, {std::clamp(wanted.first, Index{0}, extent),
                       std::clamp(wanted.last, Index{0}, extent)});
}

// Declares what the windows reach of `source`, in which the parent's row i is row i + shift.
void declare_rows(Declaration& declaration, const Stencil& stencil, Region source, Index shift) {
  const Range rows = grown(stencil, 0);
  select(source, 0, {rows.first + shift, rows.last + shift});
  for (int axis = 1; axis < source.rank; ++axis) {
    const Range all{0, source.axes[axis].parent_extent};
    const Range wanted = grown(stencil, axis);
    const bool wraps = stencil.rules[axis] == EdgeRule::Wrap && !all.contains(wanted);
    select(source, axis, wraps ? all : wanted);
  }
  Access& access = declaration.access(source, Intent::Read, Reach::Mapped);
  // A window steps through the halo as it does through the data.
  if (stencil.halo != nullptr) access.strides = Strides::Parent;
  access.parameters[0] = stencil.region.rows().first + shift;
  access.parameters[1] = stencil.radius[0];
  access.rows_for = [](const Access& self, const Access* /*guide*/, Range piece) {
    const Index origin = self.parameters[0];
    const Index radius = self.parameters[1];
    return Range{origin + piece.first - radius, origin + piece.last + radius};
  };
}

}  // namespace

void throw_edge_count(std::size_t count, int rank) {
  raise(ErrorCode::InvalidArgument, "around: there are {} edges for {} axes", count, rank);
}

EdgeMap Stencil::edge_map(int axis) const {
  const Range all =
      axis == 0 && halo != nullptr ? halo->all_rows : Range{0, region.axes[axis].parent_extent};
  const EdgeRule rule = rules[axis];
  const Index extent = all.size();
  if (rule == EdgeRule::Wrap) {
    // The rows before and after the parent are there to be read, so the first axis stays as it is.
    const Index shift = axis == 0 ? 0 : extent;
    return {all, 1, shift, -shift, extent, extent};
  }
  if (rule == EdgeRule::Mirror && extent > 1) {
    return {all, -1, 2 * all.first, 2 * (all.last - 1), 2 * (extent - 1), extent - 1};
  }
  if (rule == EdgeRule::Reflect && extent > 0)
    return {all, -1, 2 * all.first - 1, 2 * all.last - 1, 2 * extent, extent};
  return {all, 0, all.first, all.last - 1, 0, largest_radius};
}

void Stencil::declare(Declaration& declaration) const {
  for (const Index each : radius) {
    if (each < 0 || each > largest_radius) {
      raise(ErrorCode::InvalidArgument, "around: the radius {} on {} is not from 0 to 2^60", each,
            describe(region.storage));
    }
  }
  declaration.shape(region);
  const auto declare_nothing = [&] { declaration.access({}, Intent::Read, Reach::Whole); };
  const bool empty = region.size() == 0;
  if (empty) {
    declaration.access(region, Intent::Read, Reach::Own);
  } else {
    declare_rows(declaration, *this, region, 0);
  }
  if (empty || (halo == nullptr && rules[0] != EdgeRule::Wrap)) {
    declare_nothing();
    declare_nothing();
    return;
  }
  const Region& before = halo != nullptr ? halo->before : region;
  declare_rows(declaration, *this, before, before.axes[0].parent_extent);
  declare_rows(declaration, *this, halo != nullptr ? halo->after : region,
               -region.axes[0].parent_extent);
}

}  // namespace trine::detail
