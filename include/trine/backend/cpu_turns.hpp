// One pass over memory on several threads. A thread summarises a chunk, which brings it into its
// cache, takes its turn at the running state, and finishes the chunk from the cache.
#pragma once

#include <cstddef>

#include <trine/backend/tree.hpp>
#include <trine/core/function_ref.hpp>

namespace trine::detail {

// Waits until every earlier chunk has had its turn, and then runs the step.
using Turn = FunctionRef<void(FunctionRef<void()> step)>;

// Covers the range with nodes of at most `most_level`, and calls `work` on each, which must take
// its turn exactly once. An exception from the work reaches the caller.
void run_in_turns(int threads, Range range, int most_level, FunctionRef<void(Node, Turn)> work);

// How to share `count` leaves: a chunk stays in the second-level cache, and outweighs its turn.
struct Sharing {
  int threads;
  int level;
};

Sharing share_leaves(int threads, Index count, std::size_t leaf_bytes);

}  // namespace trine::detail
