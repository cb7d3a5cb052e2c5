// Executors, and which modes can run.
#include "planner/executor.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include <trine/launch/availability.hpp>

#include "cpu/threads.hpp"
#include "residency/host_cache.hpp"
#include "runtime/environment.hpp"
#include "runtime/message.hpp"

namespace trine {
namespace detail {
namespace {

std::shared_ptr<const ExecutorState> make_state(Mode mode, const ExecutorOptions& options,
                                                std::span<Device* const> devices) {
  auto state = std::make_shared<ExecutorState>();
  state->threads = mode == Mode::SingleCpu ? 1 : usable_threads(options.threads);
  state->memory_limit = static_cast<Index>(
      std::min<std::size_t>(options.memory_limit, std::numeric_limits<Index>::max()));
  state->use_cpu = options.use_cpu;
  if (options.stream != nullptr && devices.size() > 1) {
    raise(ErrorCode::InvalidArgument, "Executor: a stream belongs to one device, but {} are listed",
          devices.size());
  }
  for (auto each = devices.begin(); each != devices.end(); ++each) {
    const auto copy = static_cast<int>(std::count(devices.begin(), each, *each));
    state->workers.push_back(
        {&DeviceMemory::of(**each, copy), Queue::for_executor(**each, options.stream)});
  }
  return state;
}

std::shared_ptr<const ExecutorState> make_state(Mode mode, const ExecutorOptions& options) {
  to_string(mode);  // refuses a value that is no Mode
  environment();
  if (options.threads < 0) {
    raise(ErrorCode::InvalidArgument,
          "Executor: threads is {}; it must be at least 1, or 0 for all cores", options.threads);
  }
  std::vector<Device*> devices;
  if (mode == Mode::ParallelGpu) {
    for (const int ordinal : options.devices) devices.push_back(&cuda_device(ordinal));
    if (devices.empty()) devices.push_back(&cuda_device(0));
  }
  return make_state(mode, options, devices);
}

// Never destroyed, so that a call from a static destructor still works.
template <Mode mode>
const ExecutorState& default_state() {
  static const auto& state = *new auto(make_state(mode, {}));
  return *state;
}

}  // namespace

const ExecutorState& ExecutorAccess::state(Where where) {
  if (where.state_ != nullptr) return *where.state_;
  if (where.mode() == Mode::ParallelCpu) return default_state<Mode::ParallelCpu>();
  if (where.mode() == Mode::ParallelGpu) return default_state<Mode::ParallelGpu>();
  if (where.mode() != Mode::SingleCpu) to_string(where.mode());
  static const ExecutorState single;
  return single;
}

Executor ExecutorAccess::on_devices(std::span<Device* const> devices,
                                    const ExecutorOptions& options) {
  return {make_state(Mode::ParallelGpu, options, devices), Mode::ParallelGpu};
}

const char* const not_compiled_by_nvcc =
    "parallel-gpu cannot run: the file that makes this call was not compiled by nvcc as CUDA "
    "(name it .cu, or pass -x cu)";

std::string why_unavailable(Mode mode, bool has_kernels, Kernel kernel) {
  if (mode == Mode::ParallelGpu)
    return has_kernels ? why_cannot_launch(kernel) : not_compiled_by_nvcc;
  return mode == Mode::ParallelCpu && threads_lost_in_fork() ? threads_lost_message : "";
}

std::vector<Mode> available_modes(bool has_kernels, Kernel kernel) {
  std::vector<Mode> modes{Mode::SingleCpu, Mode::ParallelCpu, Mode::ParallelGpu};
  std::erase_if(modes,
                [&](Mode mode) { return !why_unavailable(mode, has_kernels, kernel).empty(); });
  return modes;
}

Mode default_mode(bool has_kernels, Kernel kernel) {
  const std::optional<Mode>& chosen = environment().mode;
  return chosen ? *chosen : available_modes(has_kernels, kernel).back();
}

}  // namespace detail

Executor::Executor(Mode mode, const ExecutorOptions& options)
    : Executor(detail::make_state(mode, options), mode) {}

Executor::Executor(std::shared_ptr<const detail::ExecutorState> state, Mode mode)
    : mode_(mode), state_(std::move(state)) {}

void wait(Where where) {
  for (const detail::Worker& worker : detail::ExecutorAccess::state(where).workers)
    worker.queue->drain();
}

void release_cached_memory() {
  detail::DeviceMemory::release_all_cached();
  detail::release_cached_buffers();
}

}  // namespace trine
