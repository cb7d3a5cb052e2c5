#pragma once

#include <span>

namespace peers {

// cudaMemcpy from pageable memory, a kernel, and cudaMemcpy back. The device buffers are kept.
void level_with_plain_copies(std::span<const float> x, std::span<float> y);

// Launches a kernel that does nothing with three pointers, and does not wait.
void raw_launch();
void raw_wait();

}  // namespace peers
