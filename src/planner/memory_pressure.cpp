#include "planner/memory_pressure.hpp"

#include <algorithm>
#include <mutex>
#include <shared_mutex>

#include "runtime/message.hpp"

namespace trine::detail {

void with_memory_retry(FunctionRef<void(bool exclusive)> attempt) {
  static auto& planning = *new std::shared_mutex;
  try {
    const std::shared_lock beside_others(planning);
    attempt(false);
    return;
  } catch (const OutOfDeviceMemory&) {
  }
  try {
    const std::scoped_lock alone(planning);
    attempt(true);
  } catch (const OutOfDeviceMemory& lack) {
    raise(ErrorCode::OutOfMemory,
          "the device has no room for {} more bytes, even with every idle Array spilled",
          lack.bytes);
  }
}

Index capacity_of(DeviceMemory& memory, const ExecutorState& state, bool exclusive) {
  Index capacity = memory.total_bytes();
  if (exclusive) {
    // The driver rounds allocations up and needs room for kernels. Two memories may share a device.
    const Index free = memory.device().free_bytes();
    const auto sharing = std::ranges::count_if(state.workers, [&](const Worker& worker) {
      return &worker.memory->device() == &memory.device();
    });
    capacity = memory.held_bytes() + (free - std::min(free / 8, Index{256} << 20)) / sharing;
  }
  return state.memory_limit > 0 ? std::min(capacity, state.memory_limit) : capacity;
}

void throw_too_large(std::string_view verb, std::string_view subject, Index bytes, Index capacity) {
  raise(ErrorCode::OutOfMemory,
        "{}: {} needs {} bytes on the device at once, but there is room for {}", verb, subject,
        bytes, capacity);
}

}  // namespace trine::detail
