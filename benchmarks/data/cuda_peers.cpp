#include <cuda_runtime.h>

#include <stdexcept>

#include "peers.hpp"

namespace peers {
namespace {

using Index = std::int64_t;

constexpr int threads = 256;
constexpr int items = 4;

void finish() {
  if (cudaStreamSynchronize(nullptr) != cudaSuccess) throw std::runtime_error("a kernel failed");
}

// A thread loads several values before it stores any.
template <class Value>
__global__ void fill_kernel(float* __restrict__ y, Index n, Value value) {
  const Index i = blockIdx.y;
  const Index j = blockIdx.x * (threads * items) + threadIdx.x;
  float values[items];
  for (int k = 0; k < items; ++k) values[k] = value(i, j + k * threads);
  for (int k = 0; k < items; ++k) y[i * n + j + k * threads] = values[k];
}

template <class Value>
void fill(float* y, Index n, Value value) {
  const dim3 blocks(static_cast<unsigned>(n / (threads * items)), static_cast<unsigned>(n));
  fill_kernel<<<blocks, threads>>>(y, n, value);
  finish();
}

void every_other(const float* x, float* y, Index n) {
  fill(y, n, [=] __device__(Index i, Index j) { return 2 * x[2 * (i * n + j)] + 1; });
}

void masses(const Particle* x, float* y, Index n) {
  fill(y, n, [=] __device__(Index i, Index j) { return 2 * x[i * n + j].mass + 1; });
}

void add_row(const float* x, const float* row, float* y, Index n) {
  fill(y, n, [=] __device__(Index i, Index j) { return x[i * n + j] + row[j]; });
}

void pitched(const float* x, Index pitch, float* y, Index n) {
  fill(y, n, [=] __device__(Index i, Index j) { return 2 * x[i * pitch + j] + 1; });
}

void copy(const float* x, float* y, Index n) {
  cudaMemcpyAsync(y, x, static_cast<std::size_t>(n * n) * sizeof(float), cudaMemcpyDeviceToDevice);
  finish();
}

}  // namespace

Loops in_cuda() { return {every_other, masses, add_row, pitched, copy}; }

}  // namespace peers
