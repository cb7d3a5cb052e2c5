// The error for a verb whose first argument is not a place to run.
#pragma once

#include <trine/core/mistake.hpp>
#include <trine/launch/place.hpp>

namespace trine::detail {

struct ModeOrExecutorMustComeFirst {
  template <class First>
    requires(!Place<First>)
  ModeOrExecutorMustComeFirst(const First& first);
};

}  // namespace trine::detail

// A conversion and an ellipsis rank last, so any other function of that name that fits is chosen,
// be it the user's or the standard library's.
#define TRINE_NEEDS_MODE(verb)                                                            \
  TRINE_MISTAKE(void(verb)(detail::ModeOrExecutorMustComeFirst, ...),                     \
                "Trine: a Mode or Executor must come first, to say where the call runs. " \
                "trine::default_mode() gives the fastest that is available",              \
                class = void)

namespace trine {

TRINE_NEEDS_MODE(append);
TRINE_NEEDS_MODE(arg_max);
TRINE_NEEDS_MODE(arg_min);
TRINE_NEEDS_MODE(copy);
TRINE_NEEDS_MODE(copy_if);
TRINE_NEEDS_MODE(count_if);
TRINE_NEEDS_MODE(erase_if);
TRINE_NEEDS_MODE(exclusive_scan);
TRINE_NEEDS_MODE(fill);
TRINE_NEEDS_MODE(for_each);
TRINE_NEEDS_MODE(for_each_block);
TRINE_NEEDS_MODE(gather);
TRINE_NEEDS_MODE(histogram);
TRINE_NEEDS_MODE(inclusive_scan);
TRINE_NEEDS_MODE(iota);
TRINE_NEEDS_MODE(lower_bound);
TRINE_NEEDS_MODE(max);
TRINE_NEEDS_MODE(min);
TRINE_NEEDS_MODE(record);
TRINE_NEEDS_MODE(reduce);
TRINE_NEEDS_MODE(reduce_axis);
TRINE_NEEDS_MODE(reduce_by_key);
TRINE_NEEDS_MODE(reduce_rows);
TRINE_NEEDS_MODE(scatter);
TRINE_NEEDS_MODE(sum);
TRINE_NEEDS_MODE(transform);
TRINE_NEEDS_MODE(unique);

}  // namespace trine
