// The peers of the sorts, the histogram and the grouped reductions.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace peers {

void thrust_tbb_sort(std::span<std::uint32_t> keys);
void vqsort(std::span<std::uint32_t> keys);
void std_stable_sort(std::span<std::uint32_t> keys);
void loop_histogram(std::span<const float> x, std::span<std::int64_t> counts);
void loop_row_sums(const float* x, std::span<const int> offsets, float* y);
void loop_axis_sums(const float* x, int rows, int columns, int axis, float* y);
float std_median(std::span<const float> x, std::span<float> copy);
void std_top(std::span<const float> x, std::span<float> top);
void std_sort_rows(std::span<float> x, int length);

// A position is removed if the first array is below this there.
inline constexpr float erased_below = 0.1F;
using SixArrays = std::array<float*, 6>;
void thrust_host_remove(const SixArrays& arrays, int count);
void thrust_tbb_remove(const SixArrays& arrays, int count);

// These take device pointers, keep their temporary memory between calls, and wait.

// `spare` has room for the keys and the values. `values` may be null.
template <class Key>
void cub_radix_sort(Key* keys, std::uint32_t* values, void* spare, int count);
void cub_merge_sort(std::uint32_t* keys, int count);
template <class T, class Level>
void cub_histogram(const T* x, int count, int bins, Level low, Level high, int* counts);
void cub_row_sums(const float* x, const int* offsets, int rows, float* y);
void cub_regular_row_sums(const float* x, int rows, int columns, float* y);
void cub_sort_rows(float* keys, float* spare, int rows, int length);
void thrust_device_remove(const SixArrays& arrays, int count);
void cub_sum(const float* x, int count, float* y);

}  // namespace peers
