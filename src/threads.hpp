#pragma once

#include <cstddef>

#include <trine/backend/cpu_threads.hpp>

namespace trine::detail {

// The threads that `.threads = wanted` gives, within the cores, their quota and TRINE_THREADS.
int usable_threads(int wanted);

// The most threads that any call has used. A copy that belongs to no executor may use these.
int threads_already_started();

// Whether this is a forked child of a process that had started threads.
bool threads_lost_in_fork();
extern const char* const threads_lost_message;

// Calls task(0) to task(count - 1) on several threads, or on this one if another call has them.
void run_tasks_without_waiting(int threads, Index count, FunctionRef<void(Index)> task);

}  // namespace trine::detail
