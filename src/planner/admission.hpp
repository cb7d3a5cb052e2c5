#pragma once

#include <trine/launch/job.hpp>

#include "planner/executor.hpp"

namespace trine::detail {

// For a CPU mode.
[[noreturn]] void refuse_device_span(const Job& job, const Access& access);

// Refuses a call that would disturb the user's CUDA code, or a device_span or View that the
// executor cannot reach. Orders the call after the work that may have produced a device_span.
void admit_beside_user_code(const Job& job, const ExecutorState& state);

}  // namespace trine::detail
