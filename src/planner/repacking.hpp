// Runs a call on packed copies of the data whose strides it cannot take.
#pragma once

#include <trine/core/function_ref.hpp>
#include <trine/launch/job.hpp>

namespace trine::detail {

// Makes a call keep the bytes that lie between the elements of an Array which it writes.
void keep_gaps(Job& job);

bool needs_packed_copy(const Job& job, const Access& access, bool on_gpu);

using RunJob = FunctionRef<void(Job& job)>;

// Packs with `on_host` or `in_mode`, as the data's place asks, calls `run`, and unpacks the
// outputs.
void with_packed_copies(Job& job, bool on_gpu, RunJob on_host, RunJob in_mode,
                        FunctionRef<void()> run);

}  // namespace trine::detail
