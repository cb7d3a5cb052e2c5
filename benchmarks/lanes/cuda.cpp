#include <cuda_runtime.h>

#include <stdexcept>

#include "lanes/peers.hpp"

namespace peers {
namespace {

constexpr int threads = 256;

__global__ void drift_all(Atoms atoms) {
  const int word = static_cast<int>(blockIdx.x * threads + threadIdx.x);
  if (word < 3 * atoms.size) drift(atoms, word);
}

__global__ void kick_all(Atoms atoms) {
  const int i = static_cast<int>(blockIdx.x * threads + threadIdx.x);
  if (i < atoms.size) kick(atoms, i);
}

}  // namespace

void step_atoms_in_cuda(const Atoms& atoms, int steps) {
  for (int step = 0; step < steps; ++step) {
    drift_all<<<(3 * atoms.size + threads - 1) / threads, threads>>>(atoms);
    kick_all<<<(atoms.size + threads - 1) / threads, threads>>>(atoms);
  }
  if (cudaDeviceSynchronize() != cudaSuccess) throw std::runtime_error("the atoms' kernels failed");
}

}  // namespace peers
