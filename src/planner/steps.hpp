// The steps of `run`. Each group has a source file of its own.
#pragma once

#include <trine/launch/job.hpp>

#include "planner/executor.hpp"

namespace trine::detail {

class Interceptor;
class Plan;

// Sets this thread's interceptor, and returns the old one.
Interceptor* exchange_interceptor(Interceptor* taker);
// Makes the checks that `run` makes first, for a job that is not to run now.
void admit_for_later(Where where, Job& job);

// Refuses a call that would disturb the user's CUDA code, or a device_span or View that the
// executor cannot reach. Orders the call after the work that may have produced a device_span.
// Finds out where the memory of an mdspan is.
void admit_beside_user_code(Job& job, const ExecutorState& state);
// For a CPU mode.
[[noreturn]] void refuse_device_span(const Job& job, const Access& access);

// Runs the job as one piece on the host, fetching only what a device alone holds.
void run_host_call(Job& job, int threads);
// Lets the job write its Outcome access, if it has one, in host memory.
void conclude_on_host(Job& job);
// Throws Busy if a live view conflicts with the access, whose Storage must be locked.
void refuse_live_view(const Job& job, const Access& access);

// Runs the job on the executor's devices. A job on Arrays alone with no result is only queued.
void run_device_call(Job& job, const ExecutorState& state);
// The same for a job that has Job::sort, and may be larger than the device.
void run_device_sort(Job& job, const ExecutorState& state);

// Queues a job that needs no Plan and no wait. Otherwise does nothing, and returns false.
bool queue_resident_call(Job& job, const ExecutorState& state);
// Queue::launch, for a piece whose scratch is an Allocation.
void queue_piece(Queue& queue, Job& job, Piece& piece, Allocation& scratch, Suspects& suspects,
                 Fence& done, bool& started);
// After a failure that may have left any of the outputs half written. They must be locked.
void mark_outputs_incomplete(const Job& job, const FailedLaunch* cause = nullptr);

// Runs a pipelined plan to its end. Throws OutOfDeviceMemory only before anything has run.
void run_pipeline(Plan& plan);

}  // namespace trine::detail
