// Decides on the GPU whether replay_while goes on.
#pragma once

#include <concepts>

#include <trine/launch/gpu/launch.cuh>
#include <trine/launch/loop_test.hpp>

namespace trine::detail {

// A template, so that only a file that records compiles it.
template <std::same_as<LoopTest> Test>
__global__ void loop_test_kernel(Test test) {
  bool go = false;
  for (Index i = 0; i < test.go_bytes; ++i) go |= test.go[i] != std::byte{0};
  if (test.after_run) ++test.count->runs;
  ::cudaGraphSetConditional(test.condition, go && test.count->runs < test.count->limit);
}

template <std::same_as<LoopTest> Test>
void cuda_loop_test(Piece& piece, const Test& test) {
  detail::launch(piece, loop_test_kernel<Test>, 1, 1, 0, test);
}

}  // namespace trine::detail
