#include "residency/validity.hpp"

#include <algorithm>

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

void Validity::visit_missing(const Footprint& footprint, Copies copy,
                             FunctionRef<void(Range, Copies)> visit) const {
  const auto is_known = [&](const Update& update) {
    return (update.add & copy) != 0 && update.footprint == footprint;
  };
  if (std::ranges::any_of(settled_, is_known)) return;
  visit_parts(footprint, [&](Range part, Copies copies) {
    if ((copies & copy) == 0) visit(part, copies);
  });
}

void Validity::update(const Footprint& footprint, Copies keep, Copies add) {
  const Update update{footprint, keep, add};
  if (std::ranges::find(settled_, update) != settled_.end()) return;

  bool changes = false;
  visit_parts(footprint, [&](Range /*part*/, Copies copies) {
    changes = changes || ((copies & keep) | add) != copies;
  });
  if (changes) {
    std::vector<Segment> result;
    auto old = segments_.begin();
    const auto keep_until = [&](Index end) {
      for (; old->last < end; ++old) append(result, *old);
      append(result, {end, old->copies});
    };
    visit_parts(footprint, [&](Range part, Copies copies) {
      keep_until(part.first);
      append(result, {part.last, (copies & keep) | add});
      while (old->last < part.last) ++old;
    });
    keep_until(segments_.back().last);
    segments_ = std::move(result);
    settled_ = {};
  }
  settled_[next_settled_++ % settled_.size()] = update;
}

void Validity::replace(Copies copy, Copies heir) {
  std::vector<Segment> result;
  for (const Segment& old : segments_) {
    append(result, {old.last, old.copies == copy ? heir : old.copies & ~copy});
  }
  segments_ = std::move(result);
  settled_ = {};
}

void Validity::append(std::vector<Segment>& segments, Segment next) {
  if (next.last == (segments.empty() ? 0 : segments.back().last)) return;
  if (!segments.empty() && segments.back().copies == next.copies) segments.pop_back();
  segments.push_back(next);
}

}  // namespace trine::detail
