// TRINE_COMPARE: each call also runs on copies of its data, on one core with the baseline target.
#pragma once

#include <trine/core/function_ref.hpp>
#include <trine/core/mode.hpp>
#include <trine/launch/job.hpp>

#include "device/queue.hpp"

namespace trine::detail {

// Makes the reference run, calls `run`, which must wait for the job, and reports the first
// difference. The job has passed its checks. `queue` orders any device_span, and is null in a CPU
// mode.
void run_and_compare(Job& job, Mode mode, Queue* queue, FunctionRef<void()> run);

}  // namespace trine::detail
