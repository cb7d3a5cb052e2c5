// The matrix product and the n-body kick without Trine. Matrices are n by n, a body is x, y, z and
// mass, and a velocity is x, y and z. The CUDA ones take device memory, and wait.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace peers {

inline constexpr float softening = 0.01F;

void product_ikj(const float* a, const float* b, float* c, int n);
void product_cuda(const float* a, const float* b, float* c, int n);

// `n` is a multiple of 256.
void kick_lanes(const float* bodies, float* velocities, int n, float time);
void kick_cuda(const float* bodies, float* velocities, int n, float time);

using DeviceFloats = std::shared_ptr<float>;
DeviceFloats upload(const std::vector<float>& values);
std::vector<float> download(const DeviceFloats& values, std::size_t count);

}  // namespace peers
