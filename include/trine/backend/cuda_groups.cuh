// The order of groups.hpp in one GPU pass. A thread takes one run.
#pragma once

#include <trine/backend/cuda_select.cuh>
#include <trine/backend/groups.hpp>

#ifndef TUNE_GROUP_WARPS
#define TUNE_GROUP_WARPS 2
#endif
#ifndef TUNE_GROUP_BLOCKS
#define TUNE_GROUP_BLOCKS 1
#endif

namespace trine::detail {

template <class Key, class T>
using GroupShape = TileShape<group_run_level<Key, T>, warp_levels_for(sizeof(T), TUNE_GROUP_WARPS)>;

// The chain's leaves are runs.
template <class Ends, class Values, class Op, class Key, class T>
__global__ void __launch_bounds__(GroupShape<Key, T>::threads, TUNE_GROUP_BLOCKS)
    groups_kernel(const __grid_constant__ Ends ends, const __grid_constant__ Values values,
                  const __grid_constant__ Op op, const __grid_constant__ Chain<Groups<T>> chain,
                  Index ended_earlier, Key* keys_to, T* values_to) {
  using Shape = GroupShape<Key, T>;
  constexpr int length = Shape::items;
  const Index first = chain.part(own_warp(), lane_levels).first * length;
  WarpBuffer<Key, Shape, 0> keys;
  WarpBuffer<T, Shape, 1> results;
  load_rows<Shape>(values, first, results);

  // Where the thread's run lies among the rows.
  const int own_row = own_lane() * length / warp_size;
  const int own_column = own_lane() * length % warp_size;
  unsigned row_ends = 0;
  int slot = 0;
  const int ended = pack_rows<Shape>(ends, first, keys, [&](int row, unsigned marks, int before) {
    if (row != own_row) return;
    row_ends = marks;
    slot = before;
  });
  slot += marks_below(row_ends, own_column);

  const Node run = chain.part(static_cast<int>(threadIdx.x), 0);
  Uninitialised<T, length> own;
#pragma unroll
  for (int k = 0; k < length; ++k) own.values[k] = results.own_run()[k];
  __syncwarp();
  Groups<T> groups = blank<Groups<T>>();
  if (chain.leaves.contains(run.first)) {
    const auto count =
        static_cast<int>(lesser(values.domain.positions.last - run.first * length, Index{length}));
    const unsigned own_ends = row_ends >> own_column & (all_lanes >> (warp_size - length));
    int next = slot;
#pragma unroll
    for (int k = 0; k < length; ++k) {
      if (k < count) groups.rest = extend_group(op, own_ends, k, groups.rest, own.values[k]);
      if ((own_ends >> k & 1) != 0) results[next++] = groups.rest;
    }
    groups = groups_of_run(own_ends, count, groups.rest);
  } else if (run.first < chain.leaves.first) {
    groups = chain.carried_at(run.first);
  }

  const Adapted<JoinGroups, const Op&> join{{}, op};
  const Groups<T> before = thread_prefix<Shape::warp_levels>(chain, join, run, groups).value;
  if (chain.leaves.contains(run.first) && before.goes_on() && groups.ended() > 0) {
    results[slot] = op(before.rest, results[slot]);
  }
  const Index offset = greater(shuffle(before.ended(), 0) - ended_earlier, Index{0});
  keys.copy_to(keys_to + offset, ended);
  results.copy_to(values_to + offset, ended);
}

template <class Key, class T>
inline constexpr int group_tile_level = lane_levels + GroupShape<Key, T>::warp_levels;

// `ends` gives the key after each position, marked if a group ends there. The piece's result
// receives the table of the next carry.
template <class Ends, class Values, class Op, class Key, class T>
void cuda_reduce_groups(Piece& piece, const Ends& ends, const Values& values, const Op& op,
                        Key* keys_to, T* values_to, const Carry<Groups<T>>& carry) {
  using Shape = GroupShape<Key, T>;
  const Index runs = divide_up(values.domain.positions.size(), Index{Shape::items});
  const auto chain = Chain<Groups<T>>::open(piece, carry, runs, group_tile_level<Key, T>);
  launch(piece, groups_kernel<Ends, Values, Op, Key, T>, chain.tiles(), Shape::threads, 0, ends,
         values, op, chain, carry.prefix().value.ended(), keys_to, values_to);
}

}  // namespace trine::detail
