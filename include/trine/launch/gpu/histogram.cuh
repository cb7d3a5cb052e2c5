// A histogram on the GPU. Each block counts in shared memory, if the slots fit there.
#pragma once

#include <cstddef>
#include <cstdint>

#include <trine/launch/binning.hpp>
#include <trine/launch/gpu/launch.cuh>

namespace trine::detail {

using gpu_tuning::histogram_threads;

using DeviceCount = unsigned long long;

template <class Bins, class T>
__global__ void __launch_bounds__(histogram_threads)
    prepare_bins_kernel(const __grid_constant__ Bins binning, T* edges, DeviceCount* counts) {
  const auto k = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (k < binning.bin_count()) counts[k] = 0;
  if (k < binning.edge_count()) edges[k] = binning.edge(k);
}

// Visits this block's share of the values, which it loads 16 bytes at a time.
template <class T, class Visit>
__device__ __forceinline__ void visit_share(const T* values, Index count, const Visit& visit) {
  constexpr int width = 16 / sizeof(T);
  struct alignas(16) Pack {
    T values[width];
  };
  const auto misalignment = (0 - reinterpret_cast<std::uintptr_t>(values)) % sizeof(Pack);
  const Index head = lesser(count, static_cast<Index>(misalignment / sizeof(T)));
  const Index pack_count = (count - head) / width;
  const auto* packs = reinterpret_cast<const Pack*>(values + head);
  const Index thread = Index{blockIdx.x} * histogram_threads + threadIdx.x;
  const Index threads = Index{gridDim.x} * histogram_threads;
  if (thread < head) visit(values[thread]);
  if (const Index tail = head + pack_count * width + thread; tail < count) visit(values[tail]);
  if (thread >= pack_count) return;
  // The next load is under way while this pack is counted.
  Pack next = packs[thread];
  for (Index i = thread; i < pack_count; i += threads) {
    const Pack pack = next;
    if (i + threads < pack_count) next = packs[i + threads];
#pragma unroll
    for (int k = 0; k < width; ++k) visit(pack.values[k]);
  }
}

template <class Bins, class T, bool Shared>
__global__ void __launch_bounds__(histogram_threads)
    histogram_kernel(const __grid_constant__ Bins binning, const T* values, Index count,
                     const Computed<T>* edges, DeviceCount* counts) {
  extern __shared__ unsigned histogram_slots[];
  const auto thread = static_cast<int>(threadIdx.x);
  const int slots = Shared ? binning.slot_count() : 0;

  // Clear the block's counters, and count in them.
  for (int slot = thread; slot < slots; slot += histogram_threads) histogram_slots[slot] = 0;
  __syncthreads();
  detail::visit_share(values, count, [&](T x) {
    const int slot = binning.slot_of(detail::computed(x), edges);
    if (slot == no_slot) return;
    if constexpr (Shared) {
      atomicAdd(histogram_slots + slot, 1U);
    } else {
      atomicAdd(counts + slot, DeviceCount{1});
    }
  });
  __syncthreads();

  // Add them to the call's.
  for (int slot = thread; slot < slots; slot += histogram_threads) {
    if (histogram_slots[slot] == 0) continue;
    const int bin = binning.bin_of_slot(slot, edges);
    if (bin != no_slot) atomicAdd(counts + bin, DeviceCount{histogram_slots[slot]});
  }
}

// Leaves the counts in the piece's outcome or result. Its scratch holds counts and then edges.
template <class Bins, class T>
void cuda_histogram(Piece& piece, const Bins& binning, const T* values, Index count) {
  const int bins = binning.bin_count();
  auto* counts =
      static_cast<DeviceCount*>(piece.outcome != nullptr ? piece.outcome : piece.scratch);
  auto* edges = reinterpret_cast<Computed<T>*>(static_cast<DeviceCount*>(piece.scratch) + bins);
  detail::launch(piece, prepare_bins_kernel<Bins, Computed<T>>,
                 divide_up(bins, gpu_tuning::bin_edge_threads), gpu_tuning::bin_edge_threads, 0,
                 binning, edges, counts);

  const int slots = binning.slot_count();
  const bool shared = slots <= gpu_tuning::most_shared_slots;
  const Index share = gpu_tuning::values_per_histogram_block(count, shared ? slots : 0);
  detail::launch(piece, shared ? histogram_kernel<Bins, T, true> : histogram_kernel<Bins, T, false>,
                 divide_up(count, share), histogram_threads,
                 shared ? static_cast<std::size_t>(slots) * sizeof(unsigned) : 0, binning, values,
                 count, edges, counts);
  if (piece.outcome != nullptr) return;
  check_cuda(cudaMemcpyAsync(piece.result, counts, static_cast<std::size_t>(bins) * sizeof(*counts),
                             cudaMemcpyDefault, piece.stream),
             "fetching a histogram's counts");
}

}  // namespace trine::detail
