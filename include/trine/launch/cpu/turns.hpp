// One pass over memory on several threads. A thread summarises a chunk, which brings it into its
// cache, takes its turn at the running state, and finishes the chunk from the cache.
#pragma once

#include <cstddef>

#include <trine/core/function_ref.hpp>
#include <trine/order/tree.hpp>

namespace trine::detail {

// Waits until every earlier chunk has had its turn, and then runs the step.
using Turn = FunctionRef<void(FunctionRef<void()> step)>;

struct Chunking {
  int threads;
  int level;  // of the largest chunk
};

// How to share `count` leaves, so that a chunk stays in a thread's cache and outweighs its turn.
Chunking choose_chunks(int threads, Index count, std::size_t leaf_bytes, Index most_in_a_chunk);

// Covers the range with nodes, and calls `work` on each, which must take its turn exactly once.
// An exception from the work reaches the caller.
void run_in_turns(Chunking chunking, Range range, FunctionRef<void(Node, Turn)> work);

}  // namespace trine::detail
