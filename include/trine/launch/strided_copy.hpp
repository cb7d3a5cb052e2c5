// A copy of elements from one layout to another, with the types erased.
#pragma once

#include <cstddef>

#include <trine/core/layout.hpp>

namespace trine::detail {

// Copies a run of bytes for each index on its axes. Those are as few as the layouts allow, and in
// the order in which the target lies.
struct StridedCopy {
  struct Steps {
    Index count;
    Index to;
    Index from;
  };

  // The layouts have one shape, and at least one element.
  StridedCopy(std::byte* to_base, const Layout& to_layout, const std::byte* from_base,
              const Layout& from_layout);

  [[nodiscard]] Index run_count() const;

  std::byte* to;
  const std::byte* from;
  Index run_bytes;
  int rank = 0;
  Steps axes[max_rank] = {};
};

}  // namespace trine::detail
