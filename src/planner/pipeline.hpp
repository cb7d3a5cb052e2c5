#pragma once

#include "device/staging.hpp"
#include "planner/plan.hpp"

namespace trine::detail {

// One piece is uploaded while another is computed and a third is downloaded.
inline constexpr Index pieces_in_flight = 3;
// The device memory that a pipeline can use.
inline constexpr Index pipeline_bytes = pieces_in_flight * staging_bytes;

// Runs a pipelined plan to its end. Throws OutOfDeviceMemory only before anything has run.
void run_pipeline(Plan& plan);

}  // namespace trine::detail
