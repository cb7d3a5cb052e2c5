#pragma once

#include <vector>

#include <trine/core/function_ref.hpp>
#include <trine/data/region.hpp>

#include "device/device.hpp"

namespace trine::detail {

// The bytes that are tracked and moved for some elements, counted from their region's base: a run,
// repeated along a few axes. For strided data it may take in the bytes between the elements.
class Footprint {
 public:
  Footprint() = default;
  explicit Footprint(Range bytes) : run_(bytes.empty() ? Range{} : bytes) {}

  // These rows of the region's parent, within the region on the other axes.
  TRINE_INLINE Footprint(const Region& region, Range rows) {
    if (rows.empty() || region.size() == 0) return;
    if (!region.contiguous()) {
      set_apart(region, rows);
      return;
    }
    Index row = region.element_bytes;
    for (int axis = 1; axis < region.rank; ++axis) row *= region.axes[axis].extent;
    const Index first = region.offset + (rows.first - region.rows().first) * row;
    run_ = {first, first + rows.size() * row};
  }

  explicit Footprint(const Region& region) : Footprint(region, region.rows()) {}

  [[nodiscard]] bool empty() const { return run_.empty(); }
  [[nodiscard]] Index bytes() const { return interval_count() * run_.size(); }
  // Whether it has no byte but those of the elements.
  [[nodiscard]] bool is_exact() const { return exact_; }

  [[nodiscard]] Range hull() const {
    Range all = run_;
    for (const Repeat& each : repeats_) all.last += (each.count - 1) * each.stride;
    return all;
  }

  [[nodiscard]] Footprint shifted(Index bytes) const {
    Footprint result = *this;
    result.run_ = {run_.first + bytes, run_.last + bytes};
    return result;
  }

  [[nodiscard]] Index interval_count() const {
    Index count = empty() ? 0 : 1;
    for (const Repeat& each : repeats_) count *= each.count;
    return count;
  }

  // Intervals ascend with their number.
  [[nodiscard]] Range interval(Index number) const {
    Index shift = 0;
    for (const Repeat& each : repeats_) {
      shift += number % each.count * each.stride;
      number /= each.count;
    }
    return {run_.first + shift, run_.last + shift};
  }

  [[nodiscard]] bool intersects(const Footprint& other) const;

  // May be false where one box lies in another.
  [[nodiscard]] bool surely_covers(const Footprint& other) const {
    return *this == other || (repeats_.empty() && run_.contains(other.hull()));
  }

  // As few as can be. Their starts ascend, and they may interleave.
  [[nodiscard]] std::vector<Runs> runs() const;

  friend bool operator==(const Footprint& a, const Footprint& b) {
    return a.run_ == b.run_ && a.repeats_ == b.repeats_;
  }

 private:
  struct Repeat {
    Index count;
    Index stride;  // more than all before it reach
    friend bool operator==(const Repeat&, const Repeat&) = default;
  };

  void set_apart(const Region& region, Range rows);

  Range run_;
  std::vector<Repeat> repeats_;  // innermost first
  bool exact_ = true;
};

// Visits the bytes of the elements and no others, in no promised order.
void for_each_run(const Layout& layout, FunctionRef<void(const Runs&)> visit);

// A layout of these rows of the parent alone.
inline Layout only_rows(Layout layout, Range rows) {
  layout.select(0, rows);
  return layout;
}

}  // namespace trine::detail
