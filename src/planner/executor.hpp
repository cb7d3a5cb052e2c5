#pragma once

#include <memory>
#include <span>
#include <vector>

#include <trine/core/executor.hpp>

#include "device/queue.hpp"
#include "residency/device_memory.hpp"

namespace trine::detail {

// One entry of an executor's device list.
struct Worker {
  DeviceMemory* memory;
  std::shared_ptr<Queue> queue;
};

struct ExecutorState : std::enable_shared_from_this<ExecutorState> {
  int threads = 1;
  Index memory_limit = 0;
  bool use_cpu = false;
  std::vector<Worker> workers;  // empty in a CPU mode
};

struct ExecutorAccess {
  // Throws if the mode cannot run.
  static const ExecutorState& state(Where where);
  static bool is_executor(Where where) { return where.state_ != nullptr; }
  static bool are_same(Where a, Where b) { return a.mode_ == b.mode_ && a.state_ == b.state_; }
  // The same place, in a form that may outlive `where`.
  static Executor keep(Where where) {
    return {is_executor(where) ? where.state_->shared_from_this() : nullptr, where.mode()};
  }

  // A ParallelGpu executor on these devices, which take the place of options.devices.
  static Executor on_devices(std::span<Device* const> devices, const ExecutorOptions& options);
};

}  // namespace trine::detail
