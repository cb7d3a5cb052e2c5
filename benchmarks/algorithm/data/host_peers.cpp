#include <tbb/parallel_sort.h>
#include <thrust/execution_policy.h>
#include <thrust/sort.h>
#include <thrust/system/tbb/execution_policy.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "algorithm/data/peers.hpp"
#include "algorithm/data/remove.hpp"

namespace peers {

void tbb_sort(std::span<std::uint32_t> keys) { tbb::parallel_sort(keys.begin(), keys.end()); }

void thrust_tbb_sort(std::span<std::uint32_t> keys) {
  thrust::sort(thrust::tbb::par, keys.data(), keys.data() + keys.size());
}

void thrust_host_sort(std::span<std::uint32_t> keys) {
  thrust::sort(thrust::host, keys.data(), keys.data() + keys.size());
}

void std_stable_sort(std::span<std::uint32_t> keys) { std::stable_sort(keys.begin(), keys.end()); }

void loop_histogram(std::span<const float> x, std::span<std::int64_t> counts) {
  std::fill(counts.begin(), counts.end(), 0);
  const auto bins = static_cast<float>(counts.size());
  for (const float value : x) {
    if (value >= 0 && value < 1) ++counts[static_cast<int>(value * bins)];
  }
}

void loop_row_sums(const float* x, std::span<const int> offsets, float* y) {
  for (std::size_t row = 0; row + 1 < offsets.size(); ++row) {
    y[row] = std::reduce(x + offsets[row], x + offsets[row + 1]);
  }
}

void loop_axis_sums(const float* x, int rows, int columns, int axis, float* y) {
  if (axis == 0) std::fill_n(y, columns, 0.0F);
  for (int i = 0; i < rows; ++i, x += columns) {
    if (axis == 0) {
      for (int j = 0; j < columns; ++j) y[j] += x[j];
    } else {
      y[i] = std::reduce(x, x + columns);
    }
  }
}

float std_median(std::span<const float> x, std::span<float> copy) {
  std::ranges::copy(x, copy.begin());
  const auto middle = copy.begin() + std::ssize(copy) / 2;
  std::nth_element(copy.begin(), middle, copy.end());
  return *middle;
}

void std_top(std::span<const float> x, std::span<float> top) {
  std::partial_sort_copy(x.begin(), x.end(), top.begin(), top.end(), std::greater{});
}

void std_sort_rows(std::span<float> x, int length) {
  for (auto row = x.begin(); row != x.end(); row += length) std::sort(row, row + length);
}

void thrust_host_remove(const SixArrays& arrays, int count) {
  remove_from_six(thrust::host, arrays, count);
}

void thrust_tbb_remove(const SixArrays& arrays, int count) {
  remove_from_six(thrust::tbb::par, arrays, count);
}

}  // namespace peers
