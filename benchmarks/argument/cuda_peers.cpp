#include <cuda_runtime.h>

#include <stdexcept>

#include "peers.hpp"

void peers::device_copy(const float* x, float* y, std::size_t count, int repeats) {
  for (int i = 0; i < repeats; ++i) {
    cudaMemcpyAsync(y, x, count * sizeof(float), cudaMemcpyDeviceToDevice);
  }
  if (cudaStreamSynchronize(nullptr) != cudaSuccess) throw std::runtime_error("a copy failed");
}
