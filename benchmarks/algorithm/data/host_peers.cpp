#include <thrust/execution_policy.h>
#include <thrust/sort.h>
#include <thrust/system/tbb/execution_policy.h>

#include <algorithm>
#include <functional>

#include "algorithm/data/peers.hpp"
#include "algorithm/data/remove.hpp"

#if defined(HAVE_VQSORT)
#include <hwy/contrib/sort/vqsort.h>
#endif

namespace peers {

void thrust_tbb_sort(std::span<std::uint32_t> keys) {
  thrust::sort(thrust::tbb::par, keys.data(), keys.data() + keys.size());
}

#if defined(HAVE_VQSORT)
void vqsort(std::span<std::uint32_t> keys) {
  hwy::VQSort(keys.data(), keys.size(), hwy::SortAscending());
}
#endif

void std_stable_sort(std::span<std::uint32_t> keys) { std::stable_sort(keys.begin(), keys.end()); }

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
