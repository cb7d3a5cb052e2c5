#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <stdexcept>

#include "algorithm/scan/peers.hpp"

namespace peers {
namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

void finish(cudaError_t status) {
  check(status);
  check(cudaStreamSynchronize(nullptr));
}

struct Below {
  int limit;
  __device__ bool operator()(int value) const { return value < limit; }
};

}  // namespace

Cub::Cub() {
  check(cudaMalloc(&scratch_, scratch_bytes_));
  check(cudaMallocHost(&written_, sizeof(int)));
}

Cub::~Cub() {
  cudaFree(scratch_);
  cudaFreeHost(written_);
}

template <class T>
void Cub::inclusive_sum(const T* x, Count count, T* y) {
  finish(cub::DeviceScan::InclusiveSum(scratch_, scratch_bytes_, x, y, static_cast<int>(count)));
}

template void Cub::inclusive_sum(const int*, Count, int*);
template void Cub::inclusive_sum(const float*, Count, float*);

Count Cub::copy_below(const int* x, Count count, int limit, int* y) {
  finish(cub::DeviceSelect::If(scratch_, scratch_bytes_, x, y, written_, count, Below{limit}));
  return *written_;
}

Count Cub::sum_by_key(const int* keys, const float* values, Count count, int* keys_out,
                      float* sums) {
  finish(cub::DeviceReduce::ReduceByKey(scratch_, scratch_bytes_, keys, keys_out, values, sums,
                                        written_, cuda::std::plus<>{}, static_cast<int>(count)));
  return *written_;
}

}  // namespace peers
