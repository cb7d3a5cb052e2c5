// Hand-written stencils, which update the interior and leave the rim alone.
#pragma once

#include <cstddef>
#include <cstdint>

namespace peers {

void five_point(const float* x, float* y, std::int64_t size, bool parallel);
void seven_point(const float* x, float* y, std::int64_t size, bool parallel);

// Copies between device buffers `repeats` times, and waits.
void device_copy(const float* x, float* y, std::size_t count, int repeats);

}  // namespace peers
