#include "residency/validity.hpp"

#include <algorithm>
#include <utility>

namespace trine::detail {

template <class Visit>
void Validity::visit_parts(const Footprint& footprint, const Visit& visit) const {
  const Range hull = footprint.hull();
  auto segment = std::ranges::upper_bound(segments_, hull.first, {}, &Segment::last);
  for (Index i = 0; i < footprint.interval_count(); ++i) {
    for (Range rest = footprint.interval(i); !rest.empty();) {
      while (segment->last <= rest.first) ++segment;
      const Index last = std::min(segment->last, rest.last);
      visit(Range{rest.first, last}, segment->copies);
      rest.first = last;
    }
  }
}

void Validity::visit_missing(const Footprint& footprint, CopyMask copy,
                             FunctionRef<void(Range, CopyMask)> visit) const {
  if (is_whole_in(copy)) return;
  const auto is_known = [&](const Update& update) {
    return (update.add & copy) != 0 && update.footprint == footprint;
  };
  if (std::ranges::any_of(no_ops_, is_known)) return;
  visit_parts(footprint, [&](Range part, CopyMask copies) {
    if ((copies & copy) == 0) visit(part, copies);
  });
}

void Validity::update(const Footprint& footprint, CopyMask keep, CopyMask add) {
  const CopyMask first_copies = (segments_[0].copies & keep) | add;
  if (is_everywhere(first_copies)) return;
  if (segments_.size() == 1 && footprint.bytes() == segments_[0].last) {
    segments_[0].copies = first_copies;
    if (std::exchange(next_no_op_, 0) > 0) no_ops_ = {};
    return;
  }
  const Update update{footprint, keep, add};
  if (std::ranges::find(no_ops_, update) != no_ops_.end()) return;

  bool changes = false;
  visit_parts(footprint, [&](Range /*part*/, CopyMask copies) {
    changes = changes || ((copies & keep) | add) != copies;
  });
  if (changes) {
    std::vector<Segment> result;
    auto old = segments_.begin();
    const auto keep_until = [&](Index end) {
      for (; old->last < end; ++old) append(result, *old);
      append(result, {end, old->copies});
    };
    visit_parts(footprint, [&](Range part, CopyMask copies) {
      keep_until(part.first);
      append(result, {part.last, (copies & keep) | add});
      while (old->last < part.last) ++old;
    });
    keep_until(segments_.back().last);
    segments_ = std::move(result);
    no_ops_ = {};
  }
  no_ops_[next_no_op_++ % no_ops_.size()] = update;
}

void Validity::replace(CopyMask copy, CopyMask heir) {
  std::vector<Segment> result;
  for (const Segment& old : segments_) {
    append(result, {old.last, old.copies == copy ? heir : old.copies & ~copy});
  }
  segments_ = std::move(result);
  no_ops_ = {};
}

void Validity::append(std::vector<Segment>& segments, Segment next) {
  if (next.last == (segments.empty() ? 0 : segments.back().last)) return;
  if (!segments.empty() && segments.back().copies == next.copies) segments.pop_back();
  segments.push_back(next);
}

}  // namespace trine::detail
