#include <cuda_runtime.h>

#include <stdexcept>

#include "lanes/peers.hpp"

namespace peers::fast {
namespace {

constexpr unsigned threads = 256;

__global__ void sum_pairs(const float* x, const float* y, const float* z, const Site* sites,
                          int count, float* energy) {
  const unsigned i = blockIdx.x * threads + threadIdx.x;
  const float own_x = x[i], own_y = y[i], own_z = z[i];
  float total = 0;
  for (int k = 0; k < count; ++k)
    total += pair_term(sites[k], pull_of(sites[k]), own_x, own_y, own_z);
  energy[i] = total;
}

}  // namespace

void pair_sum_in_cuda(const PairSum& work) {
  sum_pairs<<<static_cast<unsigned>(work.x.size() / threads), threads>>>(
      work.x.data(), work.y.data(), work.z.data(), work.sites.data(),
      static_cast<int>(work.sites.size()), work.energy.data());
  if (cudaDeviceSynchronize() != cudaSuccess) throw std::runtime_error("the pair sum failed");
}

}  // namespace peers::fast
