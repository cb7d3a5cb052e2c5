#include <cuda_runtime.h>

#include <cub/block/block_reduce.cuh>
#include <stdexcept>

#include "peers.hpp"

namespace peers {
namespace {

constexpr int block_size = 256;
constexpr int energy_blocks = 4096;

__device__ double total_energy;

__global__ void push_all(Box box) {
  const std::int64_t p = std::int64_t{blockIdx.x} * block_size + threadIdx.x;
  if (p == 0) total_energy = 0;
  if (p < box.count) push(box, p);
}

__global__ void add_energies(Box box) {
  double own = 0;
  for (std::int64_t p = blockIdx.x * block_size + threadIdx.x; p < box.count;
       p += energy_blocks * block_size) {
    own += energy(box, p);
  }
  const double of_block = cub::BlockReduce<double, block_size>().Sum(own);
  if (threadIdx.x == 0) atomicAdd(&total_energy, of_block);
}

}  // namespace

double step_in_cuda(const Box& box) {
  push_all<<<static_cast<unsigned>((box.count + block_size - 1) / block_size), block_size>>>(box);
  add_energies<<<energy_blocks, block_size>>>(box);
  double total = 0;
  if (cudaMemcpyFromSymbol(&total, total_energy, sizeof total) != cudaSuccess)
    throw std::runtime_error("the particle kernels failed");
  return total;
}

}  // namespace peers
