#pragma once

#include "planner/plan.hpp"

namespace trine::detail {

// Runs a pipelined plan to its end. Throws OutOfDeviceMemory only before anything has run.
void run_pipeline(Plan& plan);

}  // namespace trine::detail
