// A crashed kernel is reported by some later call of CUDA, which does not say whose it was.
#pragma once

#include <string>

#include <trine/launch/job.hpp>

#include "device/fence.hpp"

namespace trine::detail {

// Remembers a call that is about to be queued, and that will have ended at the fence.
void note_launch(const Job& job, Fence done);

// The calls that were not known to have ended when this was first asked, oldest first.
const std::string& calls_under_way_at_crash();

}  // namespace trine::detail
