// The threads of ParallelCpu, which are oneTBB's workers.
#pragma once

#include <trine/core/function_ref.hpp>
#include <trine/core/shape.hpp>

namespace trine::detail {

// Keeps the threads at hand between the calls that the body makes.
void in_one_parallel_region(int threads, FunctionRef<void()> body);

// A team serves one call at a time, and stays for a moment in case another follows.
enum class TeamState { Asleep, Awake, Taken };
// Starts no thread.
TeamState team_state(int threads);

// What a call does that finds the team taken.
enum class WhenTaken { Share, RunAlone };

// Calls task(0) to task(count - 1), where the count is from 1 to under 2^32. Each thread starts on
// the same part in every call. Returns about how many nanoseconds one thread would have taken.
float run_on_team(int threads, Index count, FunctionRef<void(Index)> task,
                  WhenTaken when_taken = WhenTaken::Share);

}  // namespace trine::detail
