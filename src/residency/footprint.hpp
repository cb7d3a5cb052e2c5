#pragma once

#include <vector>

#include <trine/data/region.hpp>

#include "device/device.hpp"

namespace trine::detail {

// The bytes of a box, counted from its region's base: `planes` copies of some runs.
class Footprint {
 public:
  Footprint() = default;
  explicit Footprint(Range bytes)
      : runs_{bytes.first, bytes.size()}, planes_(bytes.empty() ? 0 : 1) {}

  // These rows of the region's parent, within the region on the other axes.
  TRINE_INLINE Footprint(const Region& region, Range rows) {
    if (rows.empty() || region.shape.size() == 0) return;
    planes_ = 1;
    if (region.parent.rank == 1) {
      runs_ = {(region.offset + rows.first) * region.element_bytes,
               rows.size() * region.element_bytes};
    } else {
      set_box(region, rows);
    }
  }

  explicit Footprint(const Region& region) : Footprint(region, region.rows()) {}

  [[nodiscard]] bool empty() const { return planes_ == 0; }
  [[nodiscard]] Index bytes() const { return planes_ * runs_.total(); }

  [[nodiscard]] Range hull() const {
    if (empty()) return {};
    return {runs_.offset, runs_.hull().last + (planes_ - 1) * plane_stride_};
  }

  [[nodiscard]] Footprint shifted(Index bytes) const {
    Footprint result = *this;
    result.runs_.offset += bytes;
    return result;
  }

  [[nodiscard]] Index interval_count() const { return planes_ * runs_.count; }

  // Intervals ascend with their number.
  [[nodiscard]] Range interval(Index number) const {
    const Index first =
        runs_.offset + number / runs_.count * plane_stride_ + number % runs_.count * runs_.stride;
    return {first, first + runs_.bytes};
  }

  [[nodiscard]] bool intersects(const Footprint& other) const {
    if (intersection(hull(), other.hull()).empty()) return false;
    if (interval_count() == 1 && other.interval_count() == 1) return true;
    for (Index i = 0, j = 0; i < interval_count() && j < other.interval_count();) {
      if (!intersection(interval(i), other.interval(j)).empty()) return true;
      ++(interval(i).last <= other.interval(j).last ? i : j);
    }
    return false;
  }

  // May be false where one box lies in another.
  [[nodiscard]] bool surely_covers(const Footprint& other) const {
    return *this == other || (bytes() == hull().size() && hull().contains(other.hull()));
  }

  [[nodiscard]] std::vector<Runs> runs() const {
    std::vector<Runs> result;
    for (Index plane = 0; plane < planes_; ++plane) {
      result.push_back(runs_);
      result.back().offset += plane * plane_stride_;
    }
    return result;
  }

  friend bool operator==(const Footprint&, const Footprint&) = default;

 private:
  void set_box(const Region& region, Range rows) {
    const Index line = region.parent.extent(2) * region.element_bytes;
    const Index row = region.parent.extent(1) * line;
    const Index first =
        region.start() * region.element_bytes + (rows.first - region.origin[0]) * row;
    const Index width = region.shape.extent(2) * region.element_bytes;
    const Index lines = region.shape.extent(1);
    if (region.contiguous()) {
      runs_ = {first, rows.size() * row};
    } else if (width == line) {
      runs_ = {first, lines * line, row, rows.size()};
    } else {
      runs_ = {first, width, line, lines};
      planes_ = rows.size();
      plane_stride_ = row;
    }
  }

  Runs runs_;
  Index planes_ = 0;
  Index plane_stride_ = 0;
};

}  // namespace trine::detail
