// The test of replay_while, as a kernel in its graph makes it.
#pragma once

#include <cstddef>

#include <trine/launch/job.hpp>

namespace trine::detail {

struct LoopCount {
  Index runs;
  Index limit;
};

// All pointers are to device memory.
struct LoopTest {
  unsigned long long condition;  // a cudaGraphConditionalHandle
  const std::byte* go;
  Index go_bytes;
  LoopCount* count;
  bool after_run;
};

// The library has no kernels, so the file that records supplies this.
using QueueLoopTest = void (*)(Piece& piece, const LoopTest& test);

}  // namespace trine::detail
