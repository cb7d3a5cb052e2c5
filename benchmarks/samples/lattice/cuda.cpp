#include <cuda_runtime.h>

#include <stdexcept>
#include <utility>

#include "peers.hpp"

namespace peers {
namespace {

// A block takes one line.
__global__ void step_kernel(const float* __restrict__ old, float* __restrict__ next, int size,
                            float rate) {
  const std::int64_t layer = size * size;
  update(old, next, layer, rate, periodic(blockIdx.y, size, 19 * layer),
         periodic(blockIdx.x, size, size), periodic(threadIdx.x, size, 1));
}

}  // namespace

void steps_in_cuda(float* old, float* next, int size, float rate, int steps) {
  for (int step = 0; step < steps; ++step, std::swap(old, next))
    step_kernel<<<dim3(size, size), size>>>(old, next, size, rate);
  if (cudaStreamSynchronize(nullptr) != cudaSuccess) throw std::runtime_error("a kernel failed");
}

}  // namespace peers
