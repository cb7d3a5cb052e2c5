#include "checks/overlap.hpp"

#include <cstdint>

#include "checks/shared_bytes.hpp"
#include "runtime/message.hpp"

namespace trine::detail {
namespace {

Index address_of(const Region& region) {
  return static_cast<Index>(reinterpret_cast<std::intptr_t>(region.base));
}

// Counted from the start of the Array, or from address 0.
Layout absolute(const Region& region) {
  Layout layout = region;
  layout.offset += address_of(region);
  return layout;
}

// A quick test that is false for most pairs.
bool may_share_bytes(const Region& a, const Region& b) {
  if (a.storage != b.storage) return false;
  const Range first = a.hull();
  const Range second = b.hull();
  const Index shift = address_of(b) - address_of(a);
  return !intersection(first, {second.first + shift, second.last + shift}).empty();
}

// A quick test for the slices of one contiguous parent.
bool are_separate_boxes(const Region& a, const Region& b) {
  if (a.strided || b.strided || a.rank != b.rank || a.element_bytes != b.element_bytes)
    return false;
  Index distance = address_of(b) + b.offset - address_of(a) - a.offset;
  bool apart = false;
  for (int axis = 0; axis < a.rank; ++axis) {
    const Axis& first = a.axes[axis];
    const Axis& second = b.axes[axis];
    if (first.stride != second.stride) return false;
    distance -= (second.origin - first.origin) * first.stride;
    apart = apart || intersection(first.range(), second.range()).empty();
  }
  return apart && distance == 0;
}

bool have_same_elements(const Region& a, const Region& b) {
  if (a.storage != b.storage || a.element_bytes != b.element_bytes || a.rank != b.rank ||
      address_of(a) + a.offset != address_of(b) + b.offset)
    return false;
  for (int axis = 0; axis < a.rank; ++axis) {
    const Index extent = a.axes[axis].extent;
    if (extent != b.axes[axis].extent || (extent > 1 && a.axes[axis].stride != b.axes[axis].stride))
      return false;
  }
  return true;
}

const char* verdict(Sharing sharing) {
  return sharing == Sharing::Yes ? "overlaps" : "may overlap";
}

void check_strided_output(const Job& job, const Access& writer) {
  const auto name = [&] { return describe_argument(writer.position, writer.region.storage); };
  if (writer.region.read_only) {
    raise(ErrorCode::InvalidArgument, "{}: {} is written, but a broadcast is read only", job.verb,
          name());
  }
  if (const Sharing sharing = shared_bytes(writer.region); sharing != Sharing::No) {
    raise(ErrorCode::Overlap, "{}: {} is written, and with its strides one element {} another",
          job.verb, name(), verdict(sharing));
  }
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
  return have_same_elements(a.region, b.region) && reach_alike(job, a, b);
}

void check_overlaps(Job& job) {
  for (Access& writer : job.accesses) {
    if (!writer.writes()) continue;
    if (writer.region.strided) check_strided_output(job, writer);
    for (const Access& other : job.accesses) {
      if (&other == &writer || !may_share_bytes(writer.region, other.region)) continue;
      // An outcome is written after everything has been read.
      if (writer.reach == Reach::Outcome && !other.writes()) continue;
      if ((writer.reach == Reach::Own || writer.is_guided()) && are_same_data(job, writer, other)) {
        writer.in_place = writer.in_place || other.reads();
      } else if (!are_separate_boxes(writer.region, other.region)) {
        const Sharing sharing = shared_bytes(absolute(writer.region), absolute(other.region));
        if (sharing == Sharing::No) continue;
        raise(ErrorCode::Overlap,
              "{}: {} is written and {} {}, which may reach it only as the same element", job.verb,
              describe_argument(writer.position, writer.region.storage), verdict(sharing),
              describe_argument(other.position, other.region.storage));
      }
    }
  }
}

}  // namespace trine::detail
