#pragma once

#include <cstddef>

#include <trine/launch/cpu/threads.hpp>

namespace trine::detail {

// The threads that `.threads = wanted` gives, within the cores, their quota and TRINE_THREADS.
int usable_threads(int wanted);

// The most threads that any call has used. A copy that belongs to no executor may use these.
int threads_already_started();

std::size_t worker_stack_bytes();

// Whether this is a forked child of a process that had started threads.
bool threads_lost_in_fork();
extern const char* const threads_lost_message;

// Calls task(0) to task(count - 1) on several threads, or on this one if another call has them.
void run_tasks_without_waiting(int threads, Index count, FunctionRef<void(Index)> task);

// Does not wait for threads that another call has.
void zero_bytes(int threads, std::byte* first, Index count);

// The three steps of run_ranges_in_parallel.

// Runs a range that the last call found cheap on this thread, unless its start turns out costly.
// Returns what is left.
Range run_while_cheap(int threads, CostEstimate& cost, Range range, FunctionRef<void(Range)> work);
// Tasks are to have 2^level elements. There are fewer if each leaves a large result.
int task_level(int threads, const CostEstimate& cost, Index size, std::size_t result_bytes = 1);
// Cuts a range that is not empty at every multiple of 2^level, and runs each part.
void run_with_stealing(int threads, CostEstimate& cost, Range range, int level,
                       FunctionRef<void(Range)> work);

}  // namespace trine::detail
