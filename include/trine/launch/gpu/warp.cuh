// What the lanes of a warp do together. Every lane must make each call that moves values.
#pragma once

#include <cstring>
#include <memory>

#include <trine/launch/gpu/tuning.cuh>

namespace trine::detail {

inline constexpr int lane_levels = 5;
inline constexpr int warp_size = 1 << lane_levels;
inline constexpr int last_lane = warp_size - 1;
inline constexpr unsigned all_lanes = 0xffffffffU;

__device__ __forceinline__ int own_lane() { return static_cast<int>(threadIdx.x % warp_size); }
__device__ __forceinline__ int own_warp() { return static_cast<int>(threadIdx.x / warp_size); }

// How many lower lanes have their bit set.
__device__ __forceinline__ int set_below(unsigned flags) {
  return __popc(flags & ((1U << own_lane()) - 1));
}

// A value of any type, as the 32-bit words that lanes and blocks exchange.
template <class T>
struct Words {
  static constexpr int count = static_cast<int>((sizeof(T) + 3) / 4);
  static constexpr int unrolled = count <= 16 ? count : 1;  // for a loop over them

  unsigned at[count];

  Words() = default;
  __device__ __forceinline__ explicit Words(const T& value) {
    at[count - 1] = 0;
    std::memcpy(at, std::addressof(value), sizeof(T));
  }
  __device__ __forceinline__ void copy_to(T& value) const {
    std::memcpy(std::addressof(value), at, sizeof(T));
  }
};

// The value that lane `source` holds.
template <class T>
__device__ __forceinline__ T shuffle(const T& value, int source) {
  Words<T> words(value);
#pragma unroll(Words<T>::unrolled)
  for (int i = 0; i < Words<T>::count; ++i)
    words.at[i] = __shfl_sync(all_lanes, words.at[i], source);
  T result = value;
  words.copy_to(result);
  return result;
}

// At a level of the tree, whether `place` lies in a right half.
__device__ __forceinline__ bool in_right_half(int place, int level) {
  return (place & 1 << level) != 0;
}

// The last place of the left half of the node that `place` lies in. Places that differ below level
// `from` belong to separate trees.
__device__ __forceinline__ int end_of_left_half(int place, int level, int from = 0) {
  return (place & ~(1 << level)) | ((1 << level) - (1 << from));
}

// How many times to unroll a loop over the levels of a warp's tree.
template <class T>
inline constexpr int unrolled_levels =
    sizeof(T) <= gpu_tuning::most_unrolled_bytes ? lane_levels : 1;

// The tree of order/tree.hpp across the lanes, from level `from` up to `to`: Sklansky's scan. At
// each level every lane fetches the node of the left half, and calls joins(level, left, value). If
// that is true, it puts the node before its value.
//
// If every lane of a right half joins, each ends with the tree over the lanes up to it. If only the
// last lane of each node does, this is a reduction, which ends in the last lane.
template <class T, class Op, class Joins>
__device__ __forceinline__ void warp_tree(const Op& op, T& value, int from, int to,
                                          const Joins& joins) {
  // With a constant count, each level's lane numbers are constants even if `to` is not.
#pragma unroll(unrolled_levels<T>)
  for (int level = from; level < lane_levels; ++level) {
    if (level >= to) break;
    const T left = detail::shuffle(value, end_of_left_half(own_lane(), level, from));
    if (joins(level, left, value)) value = op(left, value);
  }
}

// Gives each lane that is `present` the tree over the values up to its own.
template <class T, class Op>
__device__ __forceinline__ void warp_scan(const Op& op, T& value, int from, int to,
                                          bool present = true) {
  detail::warp_tree(op, value, from, to, [&](int level, const T& /*left*/, const T& /*value*/) {
    return present && in_right_half(own_lane(), level);
  });
}

}  // namespace trine::detail
