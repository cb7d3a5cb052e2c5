// The one switch on the mode.
#include <chrono>

#include <trine/backend/availability.hpp>
#include <trine/backend/job.hpp>

#include "environment.hpp"
#include "executor.hpp"
#include "message.hpp"
#include "planner/device_call.hpp"
#include "planner/host_call.hpp"
#include "planner/overlap.hpp"
#include "threads.hpp"
#include "trace.hpp"

namespace trine::detail {
namespace {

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

// A call of no data that lets another job look at the device.
class Survey final : public Job {
 public:
  explicit Survey(Job& job) : Job(job.verb), job_(job) {
    shape = Shape{1};
    cutting = Cutting::Never;
  }

  void run_on_host(Piece& /*piece*/) override {}
  void run_on_device(Piece& piece) override { job_.survey_device(piece.stream); }

 private:
  Job& job_;
};

void run_on_gpu(Where where, Job& job) {
  const ExecutorState& state = gpu_state_for(where, job);
  if (job.surveys_device) {
    Survey survey(job);
    run_device_call(survey, state);
  }
  run_device_call(job, state);
}

TRINE_INLINE void dispatch(Where where, Job& job) {
  if (job.accesses.size() > 1) check_overlaps(job);
  if (where.mode() == Mode::ParallelGpu) {
    run_on_gpu(where, job);
    return;
  }
  const int threads = where.mode() == Mode::SingleCpu ? 1 : ExecutorAccess::state(where).threads;
  if (threads > 1 && threads_lost_in_fork()) fail(ErrorCode::ModeUnavailable, threads_lost_message);
  run_host_call(job, threads);
}

// Apart, so that the usual call does not pay for its frame.
TRINE_NOINLINE void dispatch_and_trace(Where where, Job& job) {
  const auto start = std::chrono::steady_clock::now();
  dispatch(where, job);
  wait(where);  // so that the time is the work's
  trace_call(job.verb, where.mode(), job.shape.size(), std::chrono::steady_clock::now() - start);
}

}  // namespace

void run(Where where, Job& job) {
  if (environment().trace) {
    dispatch_and_trace(where, job);
  } else {
    dispatch(where, job);
  }
}

}  // namespace trine::detail
