// The README's program, written for Thrust.
#include <thrust/device_vector.h>
#include <thrust/transform_reduce.h>

#include <cmath>
#include <cstdio>
#include <vector>

struct Level {
  __host__ __device__ float operator()(float x) const {
    return std::isnan(x) ? 0 : std::log10(std::sqrt(std::abs(x)));
  }
};

int main() {
  const std::vector<float> x(1'000'000, 100);
  const thrust::device_vector<float> device(x.begin(), x.end());
  const auto plus = thrust::plus<float>{};
  std::printf("%g\n", thrust::transform_reduce(device.begin(), device.end(), Level{}, 0.0F, plus));
}
