// The one switch on the mode.
#include <chrono>
#include <utility>

#include <trine/core/float_environment.hpp>
#include <trine/launch/availability.hpp>
#include <trine/launch/job.hpp>
#include <trine/launch/saved_call.hpp>

#include "checks/compare.hpp"
#include "checks/overlap.hpp"
#include "cpu/threads.hpp"
#include "planner/executor.hpp"
#include "planner/repacking.hpp"
#include "planner/steps.hpp"
#include "residency/storage.hpp"
#include "runtime/environment.hpp"
#include "runtime/host_limits.hpp"
#include "runtime/message.hpp"
#include "runtime/profile.hpp"
#include "runtime/trace.hpp"

namespace trine::detail {
namespace {

thread_local Interceptor* current_interceptor = nullptr;

const ExecutorState& gpu_state_for(Where where, const Job& job) {
  // A file that has no kernels must not load the driver.
  if (job.device_obstacle == not_compiled_by_nvcc && !ExecutorAccess::is_executor(where)) {
    fail(ErrorCode::ModeUnavailable, not_compiled_by_nvcc);
  }
  const ExecutorState& state = ExecutorAccess::state(where);
  if (job.device_obstacle != nullptr && state.workers.front().memory->device().runs_kernels()) {
    raise(job.device_obstacle == not_compiled_by_nvcc ? ErrorCode::ModeUnavailable
                                                      : ErrorCode::InvalidArgument,
          "{}: {}", job.verb, job.device_obstacle);
  }
  return state;
}

TRINE_NOINLINE void refuse_short_stack(const Job& job, std::size_t left) {
  raise(ErrorCode::OutOfMemory,
        "{}: the call needs {} bytes of stack, but this thread has {} left; give it a larger stack",
        job.verb, job.stack_bytes, left);
}

// Throws unless the job can run. Returns the executor's state in the GPU mode.
TRINE_INLINE const ExecutorState* admit(Where where, Job& job) {
  if (const std::size_t left = stack_left(); left < job.stack_bytes) refuse_short_stack(job, left);
  for (const Access& access : job.accesses) {
    const Storage* storage = access.region.storage;
    if (storage != nullptr && storage->has_shrunk()) refuse_stale_slice(job.verb, access.region);
  }
  if (job.accesses.size() > 1 || job.has_strided_data) check_overlaps(job);
  if (job.has_strided_data) keep_gaps(job);
  if (where.mode() != Mode::ParallelGpu) return nullptr;
  const ExecutorState& state = gpu_state_for(where, job);
  admit_beside_user_code(job, state);
  return &state;
}

TRINE_INLINE void dispatch(Where where, Job& job, const ExecutorState* gpu) {
  if (gpu != nullptr) {
    job.sort != nullptr ? run_device_sort(job, *gpu) : run_device_call(job, *gpu);
    return;
  }
  int threads = where.mode() == Mode::SingleCpu ? 1 : ExecutorAccess::state(where).threads;
  if (threads > 1 && threads_lost_in_fork()) fail(ErrorCode::ModeUnavailable, threads_lost_message);
  if (threads > 1 && job.stack_bytes > worker_stack_bytes()) threads = 1;
  run_host_call(job, threads);
}

void dispatch_observed(Where where, Job& job, const ExecutorState* gpu) {
  const auto run_and_wait = [&] {
    const auto start = std::chrono::steady_clock::now();
    dispatch(where, job, gpu);
    wait(where);  // so that the time, and any error, is this call's
    if (environment().trace)
      trace_call(CallName::of(job), where.mode(), job.shape.size(),
                 std::chrono::steady_clock::now() - start);
  };
  if (environment().compare == Compare::Off) return run_and_wait();
  if (gpu == nullptr) admit_beside_user_code(job, ExecutorAccess::state(where));
  run_and_compare(job, where.mode(), gpu != nullptr ? gpu->workers.front().queue.get() : nullptr,
                  run_and_wait);
}

void run_admitted(Where where, Job& job, const ExecutorState* gpu) {
  const Environment& settings = environment();
  if (settings.trace || settings.compare != Compare::Off) {
    dispatch_observed(where, job, gpu);
  } else {
    dispatch(where, job, gpu);
  }
}

// Apart, so that the usual call does not pay for its frame.
TRINE_NOINLINE void run_with_extras(Where where, Job& job, const ExecutorState* gpu) {
  const ProfiledCall profiled(job, where.mode());
  if (!job.has_strided_data) return run_admitted(where, job, gpu);
  const auto in_mode = [&](Job& copy) { dispatch(where, copy, gpu); };
  const auto on_host = [&](Job& copy) {
    gpu != nullptr ? run_host_call(copy, gpu->threads) : in_mode(copy);
  };
  with_packed_copies(job, gpu != nullptr, on_host, in_mode, [&] { run_admitted(where, job, gpu); });
}

}  // namespace

Interceptor* interceptor() { return current_interceptor; }

Interceptor* exchange_interceptor(Interceptor* taker) {
  return std::exchange(current_interceptor, taker);
}

void admit_for_later(Where where, Job& job) {
  if (admit(where, job) == nullptr) admit_beside_user_code(job, ExecutorAccess::state(where));
}

void run(Where where, Job& job) {
  if (current_interceptor != nullptr) {
    raise(ErrorCode::InvalidArgument,
          "record: {} returns a value to the host, which a replay cannot repeat; {}", job.verb,
          job.returned != nullptr && job.packed == nullptr
              ? "leave the value in an Array with into(s), and pass it on as whole(s)"
              : "make that call between replays");
  }
  const DefaultFloatEnvironment defaults;
  try {
    const ExecutorState* gpu = admit(where, job);
    const Environment& settings = environment();
    if (job.has_strided_data || settings.profile || settings.trace ||
        settings.compare != Compare::Off) {
      run_with_extras(where, job, gpu);
    } else {
      dispatch(where, job, gpu);
    }
  } catch (Error& error) {
    locate(error, CallName::of(job));
    throw;
  }
}

}  // namespace trine::detail
