#include <cuda_runtime.h>

#include <stdexcept>

#include "algorithm/blocks/peers.hpp"

namespace {

constexpr int tile = 32;
constexpr int tile_bodies = 256;

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

__global__ void __launch_bounds__(tile* tile)
    product(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c,
            int n) {
  __shared__ float a_tile[tile][tile];
  __shared__ float b_tile[tile][tile];
  const int i = threadIdx.y, j = threadIdx.x;
  const int row = blockIdx.y * tile + i, column = blockIdx.x * tile + j;
  float sum = 0;
  for (int first = 0; first < n; first += tile) {
    a_tile[i][j] = row < n && first + j < n ? a[row * n + first + j] : 0.0F;
    b_tile[i][j] = first + i < n && column < n ? b[(first + i) * n + column] : 0.0F;
    __syncthreads();
#pragma unroll
    for (int k = 0; k < tile; ++k) sum = fmaf(a_tile[i][k], b_tile[k][j], sum);
    __syncthreads();
  }
  if (row < n && column < n) c[row * n + column] = sum;
}

__global__ void __launch_bounds__(tile_bodies)
    kick(const float4* __restrict__ bodies, float3* __restrict__ velocities, int n, float time) {
  __shared__ float4 others[tile_bodies];
  const int index = blockIdx.x * tile_bodies + threadIdx.x;
  const float4 own = bodies[index];
  float3 sum{};
  for (int first = 0; first < n; first += tile_bodies) {
    others[threadIdx.x] = bodies[first + threadIdx.x];
    __syncthreads();
    for (const float4 other : others) {
      const float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
      const float square = fmaf(dx, dx, fmaf(dy, dy, fmaf(dz, dz, peers::softening)));
      const float pull = other.w / (square * sqrtf(square));
      sum = {fmaf(pull, dx, sum.x), fmaf(pull, dy, sum.y), fmaf(pull, dz, sum.z)};
    }
    __syncthreads();
  }
  float3& v = velocities[index];
  v = {fmaf(time, sum.x, v.x), fmaf(time, sum.y, v.y), fmaf(time, sum.z, v.z)};
}

void finish() {
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
}

}  // namespace

void peers::product_cuda(const float* a, const float* b, float* c, int n) {
  const int tiles = (n + tile - 1) / tile;
  product<<<dim3(tiles, tiles), dim3(tile, tile)>>>(a, b, c, n);
  finish();
}

void peers::kick_cuda(const float* bodies, float* velocities, int n, float time) {
  kick<<<n / tile_bodies, tile_bodies>>>(reinterpret_cast<const float4*>(bodies),
                                         reinterpret_cast<float3*>(velocities), n, time);
  finish();
}

peers::DeviceFloats peers::upload(const std::vector<float>& values) {
  const std::size_t bytes = values.size() * sizeof(float);
  float* data = nullptr;
  check(cudaMalloc(&data, bytes));
  DeviceFloats owner(data, cudaFree);
  check(cudaMemcpy(data, values.data(), bytes, cudaMemcpyHostToDevice));
  return owner;
}

std::vector<float> peers::download(const DeviceFloats& values, std::size_t count) {
  std::vector<float> copy(count);
  check(cudaMemcpy(copy.data(), values.get(), count * sizeof(float), cudaMemcpyDeviceToHost));
  return copy;
}
