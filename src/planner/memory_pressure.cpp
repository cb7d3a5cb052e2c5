#include "planner/memory_pressure.hpp"

#include <algorithm>
#include <mutex>
#include <shared_mutex>

#include "device/tuning.hpp"
#include "runtime/fair_lock.hpp"
#include "runtime/message.hpp"

namespace trine::detail {

void with_memory_retry(FunctionRef<void(bool exclusive)> attempt) {
  static auto& planning = *new FairLock;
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
    const Index free = memory.device().sizes().free;
    // An executor may list a device several times.
    const auto listings = std::ranges::count_if(state.workers, [&](const Worker& worker) {
      return &worker.memory->device() == &memory.device();
    });
    const Index reserve =
        std::min(free / device_tuning::driver_reserve_divisor, device_tuning::most_driver_reserve);
    capacity = memory.held_bytes() + (free - reserve) / listings;
  }
  return state.memory_limit > 0 ? std::min(capacity, state.memory_limit) : capacity;
}

void throw_too_large(std::string_view verb, std::string_view subject, Index bytes, Index capacity) {
  raise(ErrorCode::OutOfMemory,
        "{}: {} needs {} bytes on the device at once, but there is room for {}", verb, subject,
        bytes, capacity);
}

}  // namespace trine::detail
