#pragma once

#include <array>
#include <map>
#include <optional>

#include <trine/core/function_ref.hpp>
#include <trine/math/number.hpp>

#include "residency/footprint.hpp"

namespace trine::detail {

// A set of an Array's copies, one bit for each. The empty set marks what a failed call left.
using CopyMask = Uint128;

// Which copies of each byte of an Array are current. Finding a range takes logarithmic time.
class Validity {
 public:
  Validity(Index bytes, CopyMask initial) : bytes_(bytes), first_copies_(initial) {}

  // Visits, in ascending order, each part of the footprint that `copy` lacks, with those that have
  // it.
  void visit_missing(const Footprint& footprint, CopyMask copy,
                     FunctionRef<void(Range, CopyMask)> visit) const;

  // Within the footprint, the current copies become (current & keep) | add.
  void update(const Footprint& footprint, CopyMask keep, CopyMask add);

  // Any new bytes are current in `added`.
  void resize(Index bytes, CopyMask added);

  // Forgets a copy. What it alone held is now in `heir`.
  void replace(CopyMask copy, CopyMask heir);

  // The current copies of these bytes, if all have the same.
  [[nodiscard]] std::optional<CopyMask> throughout(Range bytes) const;

  [[nodiscard]] bool is_anywhere_in(CopyMask copy) const;
  [[nodiscard]] bool is_everywhere(CopyMask copies) const {
    return changes_.empty() && first_copies_ == copies;
  }
  // May be false where other copies are current in parts.
  [[nodiscard]] bool is_whole_in(CopyMask copy) const {
    return changes_.empty() && (first_copies_ & copy) != 0;
  }

 private:
  using Changes = std::map<Index, CopyMask>;

  struct Update {
    Footprint footprint;
    CopyMask keep = 0;
    CopyMask add = 0;
    friend bool operator==(const Update&, const Update&) = default;
  };

  // The first change after `byte`. The search is quick if that is at or just after `hint`.
  [[nodiscard]] Changes::const_iterator change_after(Index byte,
                                                     Changes::const_iterator hint) const;
  [[nodiscard]] CopyMask copies_before(Changes::const_iterator change) const;
  // For bytes with no change among them, which `next` follows. Returns the change that then does.
  Changes::const_iterator set(Range bytes, CopyMask copies, Changes::const_iterator next);

  Index bytes_;
  CopyMask first_copies_;  // from byte 0 on
  Changes changes_;        // from each later byte on at which they differ from those before

  // Updates that are known to change nothing. A box costs time for each of its rows, and a time
  // step repeats the same few.
  std::array<Update, 4> no_ops_{};
  std::size_t next_no_op_ = 0;
};

}  // namespace trine::detail
