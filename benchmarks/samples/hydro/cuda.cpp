// The Machine of step.hpp as raw kernels: one launch for each loop, and no wait inside a step.
#include <cuda_runtime.h>

#include <cub/block/block_reduce.cuh>
#include <map>
#include <stdexcept>
#include <vector>

#include "step.hpp"

namespace peers {
namespace {

constexpr int block_size = 256;

template <class Routine, class... Arguments>
__global__ void run_each(int count, Routine routine, Arguments... arguments) {
  const int i = static_cast<int>(blockIdx.x * block_size + threadIdx.x);
  if (i < count) routine(arguments[i]...);
}

struct Lesser {
  __device__ double operator()(double a, double b) const { return hydro::lesser(a, b); }
};

// Positive doubles are ordered as their bits are.
template <class Routine, class... Arguments>
__global__ void run_least(int count, double* target, Routine routine, Arguments... arguments) {
  const int i = static_cast<int>(blockIdx.x * block_size + threadIdx.x);
  const double own = i < count ? routine(arguments[i]...) : no_limit;
  const double of_block = cub::BlockReduce<double, block_size>().Reduce(own, Lesser{});
  if (threadIdx.x == 0)
    atomicMin(reinterpret_cast<long long*>(target), __double_as_longlong(of_block));
}

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

unsigned blocks_for(int count) { return (count + block_size - 1) / block_size; }

// Freed blocks by size, so that a step calls no allocator of CUDA's.
std::map<std::size_t, std::vector<void*>> spare_blocks;

struct Cuda {
  static void* allocate(std::size_t bytes) {
    std::vector<void*>& spare = spare_blocks[bytes];
    void* block = nullptr;
    if (spare.empty()) {
      check(cudaMalloc(&block, bytes));
    } else {
      block = spare.back();
      spare.pop_back();
    }
    return block;
  }
  static void release(void* block, std::size_t bytes) { spare_blocks[bytes].push_back(block); }
  static void copy(void* to, const void* from, std::size_t bytes) {
    check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
  }
  static void wait() {
    check(cudaGetLastError());
    check(cudaStreamSynchronize(nullptr));
  }

  template <class... Arguments>
  static void each(int count, Arguments... arguments) {
    run_each<<<blocks_for(count), block_size>>>(count, arguments...);
  }

  template <class... Arguments>
  static void least(int count, double* target, Arguments... arguments) {
    run_least<<<blocks_for(count), block_size>>>(count, target, arguments...);
  }
};

}  // namespace

std::unique_ptr<Simulation> in_cuda(const hydro::Mesh& mesh, double courant) {
  return std::make_unique<SimulationOn<Cuda>>(mesh, courant);
}

}  // namespace peers
