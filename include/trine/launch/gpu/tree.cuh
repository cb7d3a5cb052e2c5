// The tree of order/tree.hpp on the GPU. Each launch climbs the levels that one block spans. A
// finished node whose parent reaches outside the piece goes to its slot in `edges`.
#pragma once

#include <bit>
#include <cstddef>
#include <utility>

#include <trine/launch/body.hpp>
#include <trine/launch/gpu/launch.cuh>
#include <trine/launch/gpu/loop.cuh>
#include <trine/order/tree.hpp>

namespace trine::detail {

// Powers of two, as exponents.
template <class T>
struct TreeShape {
  static constexpr int warp_levels = gpu_tuning::tree_warp_levels(sizeof(T));
  static constexpr int item_levels = gpu_tuning::tree_item_levels(sizeof(T));
  static constexpr int warps = 1 << warp_levels;
  static constexpr int threads = warps * warp_size;
  static constexpr int items = 1 << item_levels;
};

// The leaves of the tree: what a body gives. The call's position 0 is leaf `shift`.
template <class Body>
struct BodyLeaves {
  using Value = typename Body::Value;

  Body body;
  Index shift;

  __device__ __forceinline__ Position mark(Position position) const {
    position.interior = !Body::has_edges || body.domain.is_interior(position);
    return position;
  }

  __device__ __forceinline__ Value one(Index leaf) const {
    return body(mark(body.domain.locate(leaf - shift)));
  }

  // The leaves that are a warp apart from `leaf` on.
  template <int Count>
  __device__ __forceinline__ void several(Index leaf, Value* values) const {
    Position positions[Count];
    Position position = body.domain.locate(leaf - shift);
#pragma unroll
    for (int k = 0; k < Count; ++k) {
      positions[k] = mark(position);
      position.at[Body::rank - 1] += warp_size;
      if (k + 1 < Count) body.domain.carry(position);
    }
    detail::run_together(body, positions, values, std::make_integer_sequence<int, Count>{});
  }
};

// The nodes that the launch before left. nodes[0] is number `first` of its level.
template <class T>
struct StoredNodes {
  using Value = T;

  const T* nodes;
  Index first;

  __device__ __forceinline__ T one(Index number) const { return nodes[number - first]; }

  template <int Count>
  __device__ __forceinline__ void several(Index number, T* values) const {
#pragma unroll
    for (int k = 0; k < Count; ++k) values[k] = one(number + k * warp_size);
  }
};

// The node over 2^Levels rows of 32 values, in the last lane. Each lane holds one value of every
// row.
template <int Levels, class T, class Op>
__device__ __forceinline__ T reduce_warp_rows(const Op& op, T* values) {
  // Neighbouring lanes trade half of their rows and join what they then have of each. That takes
  // far fewer shuffles than row by row.
#pragma unroll
  for (int level = 0; level < Levels; ++level) {
    const bool right = in_right_half(own_lane(), level);
#pragma unroll
    for (int k = 0; k < 1 << (Levels - level - 1); ++k) {
      // Copies, since a choice between references would put the values in memory.
      T first = values[2 * k];
      T second = values[2 * k + 1];
      T sent = second;
      if (right) sent = first;
      const T received = detail::shuffle(sent, own_lane() ^ 1 << level);
      if (right) {
        first = received;
      } else {
        second = received;
      }
      values[k] = op(first, second);
    }
  }
  // Each lane now has a part of one row. Finish the rows, in the last lanes, and then join them.
  T value = values[0];
  detail::warp_scan(op, value, Levels, lane_levels);
  detail::warp_scan(op, value, 0, Levels, own_lane() >= warp_size - (1 << Levels));
  return value;
}

// What one launch needs to know.
template <class T>
struct TreePass {
  Range piece;      // in leaves
  int level;        // of the values that the launch reads
  int item_levels;  // 0, or TreeShape<T>::item_levels
  Index first_tile;
  T* tiles;  // receives the node of each block that lies inside the piece
  T* edges;
  // Blocks with a full load, whose node and its parent lie inside the piece.
  unsigned first_inner_block = 0;
  unsigned inner_blocks = 0;

  __device__ __forceinline__ void hand_on(Node node, const T& value) const {
    if (piece.contains(node.range()) && !piece.contains(node.parent().range())) {
      edges[node.slot()] = value;
    }
  }
};

// Lane k holds the k-th node from `start`, if that is inside the piece. Gives every lane the node
// `levels` higher, if that is inside the piece, and hands on those whose parent is not.
template <class T, class Op>
__device__ __forceinline__ void reduce_lanes(const Op& op, const TreePass<T>& pass, Node start,
                                             int levels, T& value) {
  Node node{start.first + (Index{own_lane()} << start.level), start.level};
  bool holds = own_lane() < (1 << levels);
  detail::warp_tree<true>(op, value, 0, levels,
                          [&](int /*level*/, const T& /*left*/, const T& own) {
                            if (holds) pass.hand_on(node, own);
                            holds = holds && node.is_right_half();
                            node = node.parent();
                            return holds && pass.piece.contains(node.range());
                          });
  if (levels > 0) value = detail::shuffle(value, (1 << levels) - 1);
}

// The warp's node, where the piece may end anywhere: row by row, and then over the rows.
template <class Source, class Op, class T>
__device__ __forceinline__ void reduce_checked_warp(const Source& source, const Op& op,
                                                    const TreePass<T>& pass, Node node, T& value) {
  const Index first = node.first >> pass.level;
#pragma unroll 1
  for (int row = 0; row < (1 << pass.item_levels); ++row) {
    const Index number = first + row * warp_size;
    T own = value;
    if (pass.piece.contains(Node{(number + own_lane()) << pass.level, pass.level}.range())) {
      own = source.one(number + own_lane());
    }
    detail::reduce_lanes(op, pass, {number << pass.level, pass.level}, lane_levels, own);
    if (own_lane() == row) value = own;
  }
  detail::reduce_lanes(op, pass, {node.first, pass.level + lane_levels}, pass.item_levels, value);
}

template <class Source, class Op, class T>
__device__ __forceinline__ void reduce_checked_tile(const Source& source, const Op& op,
                                                    const TreePass<T>& pass,
                                                    [[maybe_unused]] T* shared) {
  using Shape = TreeShape<T>;
  const int warp_level = pass.level + lane_levels + pass.item_levels;
  const int tile_level = warp_level + Shape::warp_levels;
  const Node tile{(pass.first_tile + blockIdx.x) << tile_level, tile_level};

  // Each warp that meets the piece reduces its node.
  T value = detail::zero_bytes<T>();
  const Node own{tile.first + (Index{own_warp()} << warp_level), warp_level};
  if (!detail::intersection(own.range(), pass.piece).empty())
    detail::reduce_checked_warp(source, op, pass, own, value);

  // The first warp joins them.
  if constexpr (Shape::warp_levels > 0) {
    if (own_lane() == 0) shared[own_warp()] = value;
    __syncthreads();
    if (own_warp() != 0) return;
    value = shared[own_lane() % Shape::warps];
    detail::reduce_lanes(op, pass, {tile.first, warp_level}, Shape::warp_levels, value);
  }
  if (own_lane() == 0 && pass.piece.contains(tile.range())) {
    pass.tiles[blockIdx.x] = value;
    pass.hand_on(tile, value);
  }
}

// A tile that lies inside the piece needs none of the checks, which would cost more than its loads.
template <class Source, class Op, class T>
__device__ __forceinline__ void reduce_inner_tile(const Source& source, const Op& op,
                                                  const TreePass<T>& pass, T* shared) {
  using Shape = TreeShape<T>;
  const Index tile = pass.first_tile + blockIdx.x;

  // Each warp loads and reduces its rows.
  Uninitialised<T, Shape::items> items;
  source.template several<Shape::items>(
      tile * (Shape::threads * Shape::items) + (own_warp() * warp_size * Shape::items + own_lane()),
      items.values);
  T value = detail::reduce_warp_rows<Shape::item_levels>(op, items.values);
  if (own_lane() == last_lane) shared[own_warp()] = value;
  __syncthreads();

  // The first warp joins them.
  if (own_warp() != 0) return;
  value = shared[own_lane() % Shape::warps];
  detail::warp_scan(op, value, 0, Shape::warp_levels);
  if (own_lane() == last_lane) pass.tiles[blockIdx.x] = value;
}

template <class Source, class Op, class T = typename Source::Value>
__global__ void __launch_bounds__(TreeShape<T>::threads)
    tree_kernel(const __grid_constant__ Source source, const __grid_constant__ Op op,
                const TreePass<T> pass) {
  using Shape = TreeShape<T>;
  __shared__ alignas(T) unsigned char room[Shape::warps > 1 ? Shape::warps * sizeof(T) : 1];
  T* shared = reinterpret_cast<T*>(room);
  if constexpr (Shape::items > 1) {
    if (blockIdx.x - pass.first_inner_block < pass.inner_blocks) {
      return detail::reduce_inner_tile(source, op, pass, shared);
    }
  }
  detail::reduce_checked_tile(source, op, pass, shared);
}

// Combines the largest nodes of [0, count) from the right, and puts `initial` on the left.
template <class Stored, class T, class Op>
__global__ void conclude_kernel(const __grid_constant__ Op op, const T* edges, Index count,
                                bool has_initial, const __grid_constant__ T initial,
                                Stored* outcome) {
  int level = __ffsll(count) - 1;
  T value = edges[2 * level];
  for (++level; (count >> level) != 0; ++level) {
    if (((count >> level) & 1) != 0) value = op(edges[2 * level], value);
  }
  if (has_initial) value = op(initial, value);
  *outcome = detail::convert<Stored>(value);
}

// Writes the piece's outcome. `initial` may be null.
template <class Stored, class Op, class T>
void cuda_conclude(Piece& piece, const Op& op, const T* edges, Index count, const T* initial) {
  detail::launch(piece, conclude_kernel<Stored, T, Op>, 1, 1, 0, op, edges, count,
                 initial != nullptr, initial != nullptr ? *initial : detail::zero_bytes<T>(),
                 static_cast<Stored*>(piece.outcome));
}

// Room for the edges, and for the tiles of every launch.
template <class T>
std::size_t tree_scratch_bytes(Index count) {
  using Shape = TreeShape<T>;
  const Index tiles = count / (Shape::threads * Shape::items / 2) +
                      lesser(count, gpu_tuning::many_elements) / (Shape::threads / 2) + 32;
  return (slot_count(count) + static_cast<std::size_t>(tiles)) * sizeof(T);
}

// Leaves each of the largest nodes of the body's positions, shifted, at its slot in `edges`.
// Uses the piece's scratch after the first slot_count values.
template <class Body, class Op, class T>
void cuda_reduce(Piece& piece, const Body& body, const Op& op, Index shift, T* edges) {
  using Shape = TreeShape<T>;
  const Range leaves{body.domain.positions.first + shift, body.domain.positions.last + shift};
  TreePass<T> pass{leaves,
                   0,
                   leaves.size() >= gpu_tuning::many_elements ? Shape::item_levels : 0,
                   0,
                   static_cast<T*>(piece.scratch) + slot_count(leaves.size()),
                   edges};
  // Returns whether the tiles that the launch finished have a parent inside the piece.
  const auto run_pass = [&]<class Source>(const Source& source, StoredNodes<T>& stored) {
    const int level = pass.level + lane_levels + pass.item_levels + Shape::warp_levels;
    pass.first_tile = leaves.first >> level;
    const Index blocks = ((leaves.last - 1) >> level) - pass.first_tile + 1;
    const Range parents{divide_up(leaves.first, Index{2} << level), leaves.last >> (level + 1)};
    if (pass.item_levels != 0 && !parents.empty()) {
      pass.first_inner_block = static_cast<unsigned>(2 * parents.first - pass.first_tile);
      pass.inner_blocks = static_cast<unsigned>(2 * parents.size());
    }
    detail::launch(piece, tree_kernel<Source, Op>, blocks, Shape::threads, 0, source, op, pass);
    stored = {pass.tiles, pass.first_tile};
    // The checked path takes a warp's rows one after another, so few nodes get one row.
    const int item_levels = blocks > Shape::threads * Shape::items ? Shape::item_levels : 0;
    pass = {leaves, level, item_levels, 0, pass.tiles + blocks, edges};
    return !parents.empty();
  };
  StoredNodes<T> stored{};
  for (bool more = run_pass(BodyLeaves<Body>{body, shift}, stored); more;) {
    more = run_pass(StoredNodes<T>(stored), stored);
  }
}

}  // namespace trine::detail
