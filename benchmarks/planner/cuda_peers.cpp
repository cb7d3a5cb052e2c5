#include <thrust/device_vector.h>
#include <thrust/transform.h>

#include "peers.hpp"

namespace peers {
namespace {

struct Level {
  __device__ float operator()(float x) const { return isnan(x) ? 0.F : log10f(sqrtf(fabsf(x))); }
};

__global__ void nothing(const float* /*a*/, const float* /*b*/, float* /*c*/) {}

cudaStream_t stream() {
  static cudaStream_t created = nullptr;
  if (created == nullptr) cudaStreamCreateWithFlags(&created, cudaStreamNonBlocking);
  return created;
}

}  // namespace

void level_with_plain_copies(std::span<const float> x, std::span<float> y) {
  static auto& on_device = *new thrust::device_vector<float>(x.size());
  cudaMemcpy(on_device.data().get(), x.data(), x.size_bytes(), cudaMemcpyHostToDevice);
  thrust::transform(on_device.begin(), on_device.end(), on_device.begin(), Level{});
  cudaMemcpy(y.data(), on_device.data().get(), y.size_bytes(), cudaMemcpyDeviceToHost);
}

void raw_launch() { nothing<<<1, 256, 0, stream()>>>(nullptr, nullptr, nullptr); }
void raw_wait() { cudaStreamSynchronize(stream()); }

}  // namespace peers
