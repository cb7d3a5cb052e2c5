#include "residency/validity.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace trine::detail {

Validity::Changes::const_iterator Validity::change_after(Index byte,
                                                         Changes::const_iterator hint) const {
  for (int steps = 0; steps < 3; ++steps, ++hint) {
    if (hint == changes_.end() || hint->first > byte) return hint;
  }
  return changes_.upper_bound(byte);
}

CopyMask Validity::copies_before(Changes::const_iterator change) const {
  return change == changes_.begin() ? first_copies_ : std::prev(change)->second;
}

std::optional<CopyMask> Validity::throughout(Range bytes) const {
  const auto next = changes_.upper_bound(bytes.first);
  if (next != changes_.end() && next->first < bytes.last) return std::nullopt;
  return copies_before(next);
}

void Validity::visit_missing(const Footprint& footprint, CopyMask copy,
                             FunctionRef<void(Range, CopyMask)> visit) const {
  if (is_whole_in(copy)) return;
  const auto is_known = [&](const Update& update) {
    return (update.add & copy) != 0 && update.footprint == footprint;
  };
  if (std::ranges::any_of(no_ops_, is_known)) return;
  auto next = changes_.begin();
  for (Index i = 0; i < footprint.interval_count(); ++i) {
    for (Range rest = footprint.interval(i); !rest.empty();) {
      next = change_after(rest.first, next);
      const Index last = next == changes_.end() ? rest.last : std::min(next->first, rest.last);
      if (const CopyMask copies = copies_before(next); (copies & copy) == 0)
        visit({rest.first, last}, copies);
      rest.first = last;
    }
  }
}

void Validity::update(const Footprint& footprint, CopyMask keep, CopyMask add) {
  const CopyMask first_copies = (first_copies_ & keep) | add;
  if (is_everywhere(first_copies)) return;
  if (changes_.empty() && footprint.bytes() == bytes_ && footprint.hull().last == bytes_) {
    first_copies_ = first_copies;
    if (std::exchange(next_no_op_, 0) > 0) no_ops_ = {};
    return;
  }
  const Update update{footprint, keep, add};
  if (std::ranges::find(no_ops_, update) != no_ops_.end()) return;

  auto next = changes_.cbegin();
  for (Index i = 0; i < footprint.interval_count(); ++i) {
    for (Range rest = intersection(footprint.interval(i), {0, bytes_}); !rest.empty();) {
      next = change_after(rest.first, next);
      const Index last = next == changes_.end() ? rest.last : std::min(next->first, rest.last);
      const CopyMask old = copies_before(next);
      if (const CopyMask copies = (old & keep) | add; copies != old) {
        if (std::exchange(next_no_op_, 0) > 0) no_ops_ = {};
        next = set({rest.first, last}, copies, next);
      }
      rest.first = last;
    }
  }
  no_ops_[next_no_op_++ % no_ops_.size()] = update;
}

Validity::Changes::const_iterator Validity::set(Range bytes, CopyMask copies,
                                                Changes::const_iterator next) {
  const CopyMask old = copies_before(next);
  if (next != changes_.end() && next->first == bytes.last) {
    if (next->second == copies) next = changes_.erase(next);
  } else if (bytes.last < bytes_) {
    next = changes_.emplace_hint(next, bytes.last, old);
  }
  if (bytes.first == 0) {
    first_copies_ = copies;
    return next;
  }
  if (next != changes_.begin() && std::prev(next)->first == bytes.first)
    changes_.erase(std::prev(next));
  if (copies_before(next) != copies) changes_.emplace_hint(next, bytes.first, copies);
  return next;
}

bool Validity::is_anywhere_in(CopyMask copy) const {
  return (first_copies_ & copy) != 0 ||
         std::ranges::any_of(changes_, [&](const auto& each) { return (each.second & copy) != 0; });
}

void Validity::resize(Index bytes, CopyMask added) {
  const Index kept = std::min(std::exchange(bytes_, bytes), bytes);
  changes_.erase(changes_.lower_bound(kept), changes_.end());
  if (kept == 0) first_copies_ = added;
  if (kept < bytes && copies_before(changes_.end()) != added)
    changes_.emplace_hint(changes_.end(), kept, added);
  if (std::exchange(next_no_op_, 0) > 0) no_ops_ = {};
}

void Validity::replace(CopyMask copy, CopyMask heir) {
  const auto replaced = [&](CopyMask old) { return old == copy ? heir : old & ~copy; };
  first_copies_ = replaced(first_copies_);
  for (auto change = changes_.begin(); change != changes_.end();) {
    change->second = replaced(change->second);
    change = change->second == copies_before(change) ? changes_.erase(change) : std::next(change);
  }
  no_ops_ = {};
}

}  // namespace trine::detail
