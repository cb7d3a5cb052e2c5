#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <stdexcept>

#include "algorithm/data/peers.hpp"
#include "algorithm/data/remove.hpp"

namespace peers {
namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

void* temporary(std::size_t bytes) {
  static void* room = nullptr;
  static std::size_t held = 0;
  if (bytes > held) {
    check(cudaFree(room));
    check(cudaMalloc(&room, held = bytes));
  }
  return room;
}

template <class Call>
void run(const Call& call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes));
  check(call(temporary(bytes), bytes));
  check(cudaStreamSynchronize(nullptr));
}

// Spares Thrust a cudaMalloc in each call.
struct KeptMemory {
  using value_type = char;
  static char* allocate(std::ptrdiff_t bytes) {
    return static_cast<char*>(temporary(static_cast<std::size_t>(bytes)));
  }
  static void deallocate(char* /*room*/, std::size_t /*bytes*/) {}
};

struct Times {
  int factor;
  __host__ __device__ int operator()(int i) const { return i * factor; }
};

}  // namespace

template <class Key>
void cub_radix_sort(Key* keys, std::uint32_t* values, void* spare, int count) {
  cub::DoubleBuffer<Key> both_keys(keys, static_cast<Key*>(spare));
  cub::DoubleBuffer<std::uint32_t> both_values(values, static_cast<std::uint32_t*>(spare) + count);
  run([&](void* room, std::size_t& bytes) {
    if constexpr (std::is_integral_v<Key>) {
      if (values != nullptr) {
        return cub::DeviceRadixSort::SortPairs(room, bytes, both_keys, both_values, count);
      }
    }
    return cub::DeviceRadixSort::SortKeys(room, bytes, both_keys, count);
  });
}

template void cub_radix_sort(std::uint32_t*, std::uint32_t*, void*, int);
template void cub_radix_sort(float*, std::uint32_t*, void*, int);

void cub_merge_sort(std::uint32_t* keys, int count) {
  run([&](void* room, std::size_t& bytes) {
    return cub::DeviceMergeSort::StableSortKeys(room, bytes, keys, count, cuda::std::less{});
  });
}

template <class T, class Level>
void cub_histogram(const T* x, int count, int bins, Level low, Level high, int* counts) {
  run([&](void* room, std::size_t& bytes) {
    return cub::DeviceHistogram::HistogramEven(room, bytes, x, counts, bins + 1, low, high, count);
  });
}

template void cub_histogram(const float*, int, int, float, float, int*);
template void cub_histogram(const std::uint32_t*, int, int, std::uint32_t, std::uint32_t, int*);
template void cub_histogram(const std::uint8_t*, int, int, int, int, int*);

void cub_row_sums(const float* x, const int* offsets, int rows, float* y) {
  run([&](void* room, std::size_t& bytes) {
    return cub::DeviceSegmentedReduce::Sum(room, bytes, x, y, rows, offsets, offsets + 1);
  });
}

void cub_regular_row_sums(const float* x, int rows, int columns, float* y) {
  const thrust::transform_iterator offsets(thrust::counting_iterator<int>(0), Times{columns});
  run([&](void* room, std::size_t& bytes) {
    return cub::DeviceSegmentedReduce::Sum(room, bytes, x, y, rows, offsets, offsets + 1);
  });
}

void cub_sort_rows(float* keys, float* spare, int rows, int length) {
  const thrust::transform_iterator offsets(thrust::counting_iterator<int>(0), Times{length});
  cub::DoubleBuffer<float> both(keys, spare);
  run([&](void* room, std::size_t& bytes) {
    return cub::DeviceSegmentedSort::StableSortKeys(room, bytes, both, rows * length, rows, offsets,
                                                    offsets + 1);
  });
}

void thrust_device_remove(const SixArrays& arrays, int count) {
  KeptMemory memory;
  remove_from_six(thrust::cuda::par(memory), arrays, count);
}

void cub_sum(const float* x, int count, float* y) {
  run([&](void* room, std::size_t& bytes) {
    return cub::DeviceReduce::Sum(room, bytes, x, y, count);
  });
}

}  // namespace peers
