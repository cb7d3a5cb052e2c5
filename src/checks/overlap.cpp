#include "checks/overlap.hpp"

#include <cstdint>

#include "residency/footprint.hpp"
#include "runtime/message.hpp"

namespace trine::detail {
namespace {

Index address_of(const Region& region) {
  return static_cast<Index>(reinterpret_cast<std::intptr_t>(region.base));
}

// Counted from the start of the Array, or from address 0.
Footprint absolute(const Region& region) { return Footprint(region).shifted(address_of(region)); }

// A quick test that is false for most pairs.
bool may_share_bytes(const Region& a, const Region& b) {
  const auto parent_bytes = [](const Region& region) {
    const Index first = address_of(region) + region.offset * region.element_bytes;
    return Range{first, first + region.parent.size() * region.element_bytes};
  };
  return a.storage == b.storage && !intersection(parent_bytes(a), parent_bytes(b)).empty();
}

bool share_bytes(const Region& a, const Region& b) {
  if (a.base == b.base && a.offset == b.offset && a.parent == b.parent &&
      a.element_bytes == b.element_bytes) {
    for (int axis = 0; axis < max_rank; ++axis) {
      const auto along = [&](const Region& region) {
        return Range{region.origin[axis], region.origin[axis] + region.shape.extent(axis)};
      };
      if (intersection(along(a), along(b)).empty()) return false;
    }
    return true;
  }
  return absolute(a).intersects(absolute(b));
}

// Whether the two map every piece of the call to the same rows.
bool reach_alike(const Job& job, const Access& a, const Access& b) {
  if (a.reach != b.reach) return false;
  if (a.reach != Reach::Mapped) return a.reach != Reach::Outcome;
  if (a.is_guided() && b.is_guided()) return are_same_data(job, *job.guide_of(a), *job.guide_of(b));
  return a.guides_cut && b.guides_cut;
}

}  // namespace

bool are_same_data(const Job& job, const Access& a, const Access& b) {
  return reach_alike(job, a, b) && a.region.storage == b.region.storage &&
         a.region.shape == b.region.shape && a.region.element_bytes == b.region.element_bytes &&
         absolute(a.region) == absolute(b.region);
}

void check_overlaps(Job& job) {
  for (Access& writer : job.accesses) {
    if (!writer.writes()) continue;
    for (const Access& other : job.accesses) {
      if (&other == &writer || !may_share_bytes(writer.region, other.region)) continue;
      // An outcome is written after everything has been read.
      if (writer.reach == Reach::Outcome && !other.writes()) continue;
      if ((writer.reach == Reach::Own || writer.is_guided()) && are_same_data(job, writer, other)) {
        writer.in_place = writer.in_place || other.reads();
      } else if (share_bytes(writer.region, other.region)) {
        raise(ErrorCode::Overlap,
              "{}: {} is written and overlaps {}, which may reach it only as the same element",
              job.verb, describe_argument(writer.position, writer.region.storage),
              describe_argument(other.position, other.region.storage));
      }
    }
  }
}

}  // namespace trine::detail
