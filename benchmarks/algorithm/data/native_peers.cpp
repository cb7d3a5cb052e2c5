#include <algorithm>
#include <numeric>

#include "algorithm/data/peers.hpp"

namespace peers {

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

}  // namespace peers
