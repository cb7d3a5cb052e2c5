#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <trine/core/function_ref.hpp>

#include "residency/footprint.hpp"

namespace trine::detail {

// A set of an Array's copies, one bit for each. The empty set marks what a failed call left.
using CopyMask = std::uint64_t;

// Which copies of each byte of an Array are current.
class Validity {
 public:
  Validity(Index bytes, CopyMask initial) : segments_{{bytes, initial}} {}

  // Visits, in ascending order, each part of the footprint that `copy` lacks, with those that have
  // it.
  void visit_missing(const Footprint& footprint, CopyMask copy,
                     FunctionRef<void(Range, CopyMask)> visit) const;

  // Within the footprint, the current copies become (current & keep) | add.
  void update(const Footprint& footprint, CopyMask keep, CopyMask add);

  // Forgets a copy. What it alone held is now in `heir`.
  void replace(CopyMask copy, CopyMask heir);

  [[nodiscard]] bool is_everywhere(CopyMask copies) const {
    return segments_.size() == 1 && segments_[0].copies == copies;
  }
  // May be false where other copies are current in parts.
  [[nodiscard]] bool is_whole_in(CopyMask copy) const {
    return segments_.size() == 1 && (segments_[0].copies & copy) != 0;
  }

 private:
  struct Segment {
    Index last;
    CopyMask copies;
  };

  struct Update {
    Footprint footprint;
    CopyMask keep = 0;
    CopyMask add = 0;
    friend bool operator==(const Update&, const Update&) = default;
  };

  static void append(std::vector<Segment>& segments, Segment next);
  template <class Visit>
  void visit_parts(const Footprint& footprint, const Visit& visit) const;

  std::vector<Segment> segments_;  // ascending, and neighbours differ

  // Updates that are known to change nothing. A box costs time for each of its rows, and a time
  // step repeats the same few.
  std::array<Update, 4> no_ops_{};
  std::size_t next_no_op_ = 0;
};

}  // namespace trine::detail
