// The order of order/segments.hpp in one GPU pass. A thread takes one run. Only the values stay in
// shared memory, so that more tiles are under way; the keys that are kept are read again.
#pragma once

#include <trine/launch/gpu/tile.cuh>
#include <trine/order/segments.hpp>

namespace trine::detail {

template <class Key, class T>
using ByKeyShape = TileShape<segment_run_level<Key, T>, T>;

// Writes the key after, and the result of, each segment that ends in the warp's rows. Lane k has
// the ends of row k.
template <class Shape, class NextKeys, class Buffer, class Key, class T>
__device__ __forceinline__ void write_segments(const NextKeys& next_keys, Buffer& results,
                                               Index first, unsigned row_ends, Key* keys_to,
                                               T* values_to) {
  constexpr int batch = detail::greater(Shape::items / 2, 1);
  const unsigned rows_with_ends = __ballot_sync(all_lanes, row_ends != 0);
  // The data's last element has no key after it.
  const Index own = first + own_lane();
  const auto keyed = static_cast<int>(
      detail::lesser(next_keys.domain.extents[0] - 1 - own, Index{Shape::items * warp_size}));
  const unsigned own_bit = 1U << own_lane();
  unsigned count = 0;
#pragma unroll 1
  for (int row = 0; row < Shape::items; row += batch) {
    if ((rows_with_ends >> row & (all_lanes >> (warp_size - batch))) == 0) continue;
    Uninitialised<Key, batch> keys;
    unsigned ends[batch];
#pragma unroll
    for (int k = 0; k < batch; ++k) {
      ends[k] = __shfl_sync(all_lanes, row_ends, row + k);
      if ((ends[k] & own_bit) != 0 && (row + k) * warp_size < keyed) {
        keys.values[k] = next_keys(Position<1>{{own + row * warp_size + k * warp_size}, true});
      }
    }
#pragma unroll
    for (int k = 0; k < batch; ++k) {
      const unsigned slot = count + detail::set_below(ends[k]);
      const T result = results.in_row(row + k);
      if ((ends[k] & own_bit) != 0) {
        values_to[slot] = result;
        keys_to[slot] = keys.values[k];
      }
      count += __popc(ends[k]);
    }
  }
}

// The look-back's leaves are runs.
template <class Ends, class NextKeys, class Values, class Op, class Key, class T>
__global__ void __maxnreg__(greater(ByKeyShape<Key, T>::registers,
                                    gpu_tuning::least_by_key_registers))
    by_key_kernel(const __grid_constant__ Ends ends, const __grid_constant__ NextKeys next_keys,
                  const __grid_constant__ Values values, const __grid_constant__ Op op,
                  const __grid_constant__ LookBack<Segments<T>> look_back, Index ended_earlier,
                  Key* keys_to, T* values_to) {
  using Shape = ByKeyShape<Key, T>;
  constexpr int length = Shape::items;
  const Index first = look_back.part(own_warp(), lane_levels).first * length;

  // Each warp loads its values, and votes on where segments end. Lane k keeps the ends of row k.
  WarpBuffer<T, Shape> results;
  detail::load_rows<Shape>(values, first, results);
  unsigned row_ends = 0;
  detail::visit_rows<Shape>(ends, first, [&](int row, const bool* is_end) {
    const unsigned marks = __ballot_sync(all_lanes, is_end != nullptr && *is_end);
    if (row == own_lane()) row_ends = marks;
  });
  const int start = own_lane() * length;
  const unsigned run_ends =
      __shfl_sync(all_lanes, row_ends, start / warp_size) >> start % warp_size &
      (all_lanes >> (warp_size - length));

  // Each thread combines the segments in its run, in place.
  const Node run = look_back.part(static_cast<int>(threadIdx.x), 0);
  T* own = results.own_run();
  Segments<T> segments = zero_bytes<Segments<T>>();
  if (look_back.leaves.contains(run.first)) {
    const auto count = static_cast<int>(
        detail::lesser(values.domain.positions.last - run.first * length, Index{length}));
    const auto extend = [&](int k) {
      own[k] = segments.rest = detail::extend_segment(op, run_ends, k, segments.rest, T(own[k]));
    };
    if (count == length) {
#pragma unroll
      for (int k = 0; k < length; ++k) extend(k);
    } else if constexpr (length > 1) {
#pragma unroll 1
      for (int k = 0; k < count; ++k) extend(k);
    }
    segments = detail::segments_of_run(run_ends, count, segments.rest);
  } else if (run.first < look_back.leaves.first) {
    segments = look_back.carried_at(run.first);
  }

  // The look-back tells what the run's first segment has in earlier runs, and how many have ended.
  const Adapted<JoinSegments, const Op&> join{{}, op};
  const Segments<T> before =
      detail::thread_prefix<Shape::warp_levels>(look_back, join, run, segments).value;
  if (run_ends != 0 && before.goes_on()) {
    T& result = own[__ffs(static_cast<int>(run_ends)) - 1];
    result = op(before.rest, result);
  }
  __syncwarp();
  const Index offset = detail::greater(before.ended() - ended_earlier, Index{0});
  // The warp writes its segments, which start where those of its first lane do.
  detail::write_segments<Shape>(next_keys, results, first, row_ends,
                                detail::shuffle(keys_to + offset, 0),
                                detail::shuffle(values_to + offset, 0));
}

template <class Key, class T>
inline constexpr int by_key_tile_level = lane_levels + ByKeyShape<Key, T>::warp_levels;

template <class Key, class T>
std::size_t by_key_scratch_bytes(Index runs, Index end) {
  return LookBack<Segments<T>>::scratch_bytes(runs, by_key_tile_level<Key, T>, end);
}

// As cpu_reduce_by_key, but the piece's result receives the table of the next carry.
template <class Ends, class NextKeys, class Values, class Op, class Key, class T>
void cuda_reduce_by_key(Piece& piece, const Ends& ends, const NextKeys& next_keys,
                        const Values& values, const Op& op, Key* keys_to, T* values_to,
                        const Carry<Segments<T>>& carry) {
  using Shape = ByKeyShape<Key, T>;
  const Index runs = detail::divide_up(values.domain.positions.size(), Index{Shape::items});
  const auto look_back = LookBack<Segments<T>>::open(piece, carry, runs, by_key_tile_level<Key, T>);
  detail::launch(piece, by_key_kernel<Ends, NextKeys, Values, Op, Key, T>, look_back.tiles(),
                 Shape::threads, 0, ends, next_keys, values, op, look_back,
                 carry.prefix().value.ended(), keys_to, values_to);
}

}  // namespace trine::detail
