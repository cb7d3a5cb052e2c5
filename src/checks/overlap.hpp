#pragma once

#include <trine/launch/job.hpp>

namespace trine::detail {

// Throws unless what one access writes, every other reaches only as that same element, and
// unless it writes each byte once. Sets Access::in_place.
void check_overlaps(Job& job);

// Whether every piece of the call finds the two at the same bytes.
bool are_same_data(const Job& job, const Access& a, const Access& b);

}  // namespace trine::detail
