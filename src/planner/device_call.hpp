#pragma once

#include <trine/launch/job.hpp>

#include "planner/executor.hpp"

namespace trine::detail {

// Runs the job on the executor's devices. A job on Arrays alone with no result is only queued.
void run_device_call(Job& job, const ExecutorState& state);

}  // namespace trine::detail
