// The tree of each row on the GPU, however uneven the rows are and without the host seeing them.
//
// A chunk of level L is a node of a row's tree over chunk_size^L values. Cut all values into tiles
// of that many: at most one chunk starts in each, so a warp for each tile computes every chunk.
// Then a row is fewer than chunk_size chunks of each level, which some lanes of a warp combine.
#pragma once

#include <bit>
#include <cstddef>

#include <trine/argument/cursor.hpp>
#include <trine/launch/gpu/launch.cuh>
#include <trine/order/short_tree.hpp>

namespace trine::detail {

inline constexpr int row_tree_warps = gpu_tuning::row_threads / warp_size;

template <class T>
struct RowTreeShape {
  static constexpr int item_levels = gpu_tuning::row_item_levels(sizeof(T));
  static constexpr int chunk_levels = item_levels + lane_levels + gpu_tuning::chunk_step_levels;
  static constexpr int chunk_size = 1 << chunk_levels;
  static constexpr int items = 1 << item_levels;
  static constexpr int chunk_items = lesser(items, gpu_tuning::most_chunk_items);

  // The chunks of all levels are stored in a row. This many come before those of `level`.
  TRINE_HD static Index chunks_before(int level, Index values) {
    Index count = 0;
    for (; level > 1 && values > 0; --level) count += values >>= chunk_levels;
    return count;
  }
};

__device__ __forceinline__ Index warp_in_grid() {
  return Index{blockIdx.x} * row_tree_warps + own_warp();
}

// A team is 2^levels neighbouring lanes. Gives all of them the tree over the values of the first
// `holders`. Like the two below, it must be called by the whole warp.
template <class T, class Op>
__device__ __forceinline__ T reduce_team(const Op& op, T value, int holders, int levels) {
  const int place = own_lane() & ((1 << levels) - 1);
  detail::warp_scan(op, value, 0, levels, place < holders);
  return detail::shuffle(value, own_lane() - place + lesser(holders, 1 << levels) - 1);
}

// Over `count` leaves from `first`, as far as the team's lanes reach.
template <int Items, class T, class Op, class Leaf>
__device__ __forceinline__ T reduce_in_team(const Op& op, const Leaf& leaf, int first, int count,
                                            int levels) {
  const int before = (own_lane() & ((1 << levels) - 1)) * Items;
  T value = detail::zero_bytes<T>();
  if (before < count) {
    value = detail::short_tree<Items, T, SpareLoads::Skipped>(
        op, [&](int i) { return leaf(first + before + i); }, lesser(count - before, Items));
  }
  return detail::reduce_team(op, value, divide_up(count, Items), levels);
}

// Over 1 to chunk_size leaves. Lane k keeps the node of step k, and the lanes then join those.
template <int Items, class T, class Op, class Leaf>
__device__ __forceinline__ T reduce_in_warp(const Op& op, const Leaf& leaf, int count) {
  constexpr int step_size = warp_size * Items;
  constexpr int most_steps = RowTreeShape<T>::chunk_size / step_size;
  const int steps = divide_up(count, step_size);
  T kept = detail::zero_bytes<T>();
  constexpr int together = gpu_tuning::chunk_steps_together(sizeof(T));
#pragma unroll(together)
  for (int step = 0; step < steps; ++step) {
    const int first = step * step_size;
    const T value = detail::reduce_in_team<Items, T>(op, leaf, first, count - first, lane_levels);
    if (steps == 1) return value;
    if (own_lane() % most_steps == step) kept = value;
  }
  constexpr int step_levels = std::countr_zero(unsigned{most_steps});
  return detail::reduce_team(op, kept, steps, step_levels);
}

// Positions count from the first value that the piece may touch.
template <class T, class Op, RowCursor Rows>
struct RowTrees {
  using Value = T;
  using Shape = RowTreeShape<T>;

  Op op;
  Rows cursor;
  Range rows;
  T* chunks;

  __device__ __forceinline__ auto values_at(Index position) const {
    using Element = std::remove_cvref_t<decltype(*cursor.data)>;
    return Strided<T, Element>{cursor.data + (cursor.placed.first + position)};
  }

  // Where the chunk of this level that starts at this position is stored.
  __device__ __forceinline__ T* chunk_at(int level, Index position) const {
    return chunks + Shape::chunks_before(level, cursor.placed.size()) +
           (position >> (level * Shape::chunk_levels));
  }

  // The last row that starts at or before a value, searched with every lane.
  __device__ __forceinline__ Index row_at(Index value) const {
    Range left = rows;
    while (left.size() > 1) {
      const Index step = divide_up(left.size(), Index{warp_size});
      const Index probe = left.first + own_lane() * step;
      const bool before = probe < left.last && cursor.span(probe).first <= value;
      left.first += (31 - __clz(static_cast<int>(__ballot_sync(all_lanes, before) | 1))) * step;
      left.last = lesser(left.last, left.first + step);
    }
    return left.first;
  }

  __device__ __forceinline__ void compute_chunk(int level, Index tile) const {
    const Index size = Index{1} << (level * Shape::chunk_levels);
    // A chunk that starts in the tile holds the tile's last value.
    const Index value = cursor.placed.first + (tile + 1) * size - 1;
    if (value >= cursor.placed.last) return;
    const Range span = cursor.span(row_at(value));
    if (!cursor.holds(span) || !span.contains(value)) return;

    // Chunks count from the start of their row, and only whole ones are computed.
    const Index start = value - ((value - span.first) & (size - 1));
    if (start + size > span.last) return;
    const Index position = start - cursor.placed.first;
    const auto over = [&](const auto& leaf) {
      return detail::reduce_in_warp<Shape::chunk_items, T>(op, leaf, Shape::chunk_size);
    };
    const T tree =
        level == 1 ? over(values_at(position)) : over(Strided<T, T>{chunk_at(level - 1, position)});
    if (own_lane() == 0) *chunk_at(level, position) = tree;
  }

  // From the row's end: the tree so far is the last leaf after the chunks of the next level.
  __device__ __forceinline__ T long_row(Index position, Index size) const {
    int count = static_cast<int>(size % Shape::chunk_size);
    bool started = count > 0;
    T tree = zero_bytes<T>();
    if (started)
      tree = detail::reduce_in_warp<Shape::items, T>(op, values_at(position + size - count), count);
    for (int level = 1; (size >>= Shape::chunk_levels) != 0; ++level) {
      count = static_cast<int>(size % Shape::chunk_size);
      if (count == 0) continue;
      const T* nodes = chunk_at(level, position) + (size - count);
      const T rest = tree;
      tree = detail::reduce_in_warp<Shape::items, T>(
          op, [&](int i) { return i < count ? nodes[i] : rest; }, count + (started ? 1 : 0));
      started = true;
    }
    return tree;
  }

  // The tree of the row that this lane names, if it has values. Teams take turns at their lanes'
  // rows, and grow until the rows fit them.
  __device__ __forceinline__ T own_row(Index position, Index size) const {
    const int lane = own_lane();
    bool waiting = size > 0;
    T own = zero_bytes<T>();
    // Unrolled, each size of team has constant lane numbers.
#pragma unroll(unrolled_levels<T>)
    for (int levels = 0; levels < lane_levels; levels += gpu_tuning::team_growth_levels) {
      const int lanes = 1 << levels;
      const unsigned team = ((1U << lanes) - 1) << (lane & -lanes);
      while (const unsigned fit =
                 __ballot_sync(all_lanes, waiting && size <= lanes * Shape::items)) {
        const int served = __ffs(static_cast<int>(fit & team)) - 1;
        const int count = shuffle(static_cast<int>(size), served);
        const T tree = detail::reduce_in_team<Shape::items, T>(
            op, values_at(shuffle(position, served)), 0, served < 0 ? 0 : count, levels);
        if (lane == served) own = tree;
        waiting = waiting && lane != served;
      }
    }

    // The whole warp takes each row that is left.
    for (unsigned left = __ballot_sync(all_lanes, waiting); left != 0; left &= left - 1) {
      const int served = __ffs(static_cast<int>(left)) - 1;
      const T tree = long_row(shuffle(position, served), shuffle(size, served));
      if (lane == served) own = tree;
    }
    return own;
  }
};

template <class Trees>
__global__ void __launch_bounds__(gpu_tuning::row_threads)
    chunks_kernel(const __grid_constant__ Trees trees, int level) {
  trees.compute_chunk(level, warp_in_grid());
}

template <class Trees, class Y, class T = typename Trees::Value>
__global__ void __launch_bounds__(gpu_tuning::row_threads)
    rows_kernel(const __grid_constant__ Trees trees, const __grid_constant__ T identity,
                int rows_per_warp, Y* y) {
  const Index row = trees.rows.first + warp_in_grid() * rows_per_warp + own_lane();
  const bool has_row = own_lane() < rows_per_warp && row < trees.rows.last;
  const Range span = has_row ? trees.cursor.checked_span(row) : Range{};
  const T tree = trees.own_row(span.first - trees.cursor.placed.first, span.size());
  if (has_row) y[row] = detail::convert<Y>(span.empty() ? identity : T(trees.op(identity, tree)));
}

template <class T>
std::size_t rows_scratch_bytes(Index values) {
  return static_cast<std::size_t>(RowTreeShape<T>::chunks_before(64, values)) * sizeof(T);
}

template <class T, class Op, RowCursor Rows, class Y>
void cuda_reduce_rows(Piece& piece, const Op& op, const T& identity, const Rows& cursor, Y* y) {
  using Trees = RowTrees<T, Op, Rows>;
  constexpr int levels = Trees::Shape::chunk_levels;
  const Trees trees{op, cursor, piece.rows, static_cast<T*>(piece.scratch)};
  const Index values = cursor.placed.size();
  for (int level = 1; (cursor.longest() >> (level * levels)) != 0; ++level) {
    detail::launch(piece, chunks_kernel<Trees>,
                   divide_up(values >> (level * levels), Index{row_tree_warps}),
                   gpu_tuning::row_threads, 0, trees, level);
  }
  // A warp takes fewer rows if they are few and long, so that there are warps to fill the card.
  const Index rows = piece.rows.size();
  const Index wanted = detail::greater(rows / gpu_tuning::row_warps_wanted,
                                       Trees::Shape::chunk_size / (values / rows + 1));
  const Index rows_per_warp = lesser(greater(wanted, Index{1}), Index{warp_size});
  detail::launch(piece, rows_kernel<Trees, Y>, divide_up(rows, rows_per_warp * row_tree_warps),
                 gpu_tuning::row_threads, 0, trees, identity, static_cast<int>(rows_per_warp), y);
}

}  // namespace trine::detail
