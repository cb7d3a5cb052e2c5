// How much a call may hold on a device, and what it does when that is not enough.
#pragma once

#include <string_view>

#include <trine/core/function_ref.hpp>

#include "planner/executor.hpp"

namespace trine::detail {

// Calls attempt(false) beside other threads' calls. If that throws OutOfDeviceMemory, calls
// attempt(true) while no other call is planning, so that everything idle can be spilled. Each
// attempt waits only for those that were asked for before it.
void with_memory_retry(FunctionRef<void(bool exclusive)> attempt);

// Only an exclusive attempt asks the device what is free, which is slow.
Index capacity_of(DeviceMemory& memory, const ExecutorState& state, bool exclusive);

[[noreturn]] void throw_too_large(std::string_view verb, std::string_view subject, Index bytes,
                                  Index capacity);

}  // namespace trine::detail
