// The tree of tree.hpp on the GPU. Each launch climbs the levels that one block spans. A finished
// node whose parent reaches outside the piece goes to its slot in `edges`.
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
  static constexpr int lane_levels = 5;
  static constexpr int warp_levels = sizeof(T) <= 4096 ? 3 : 0;  // bounded by shared memory
  static constexpr int item_levels = sizeof(T) <= 8 ? 3 : (sizeof(T) <= 64 ? 2 : 0);
  static constexpr int threads = 1 << (lane_levels + warp_levels);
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
    run_together(body, positions, values, std::make_integer_sequence<int, Count>{});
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

// Combines `own` with what the lane across `bit` sends, the lower lane's on the left.
template <class T, class Op>
__device__ __forceinline__ T exchange(const Op& op, const T& own, const T& sent, int lane,
                                      int bit) {
  const T other = shuffle(sent, lane ^ bit);
  const bool upper = (lane & bit) != 0;
  // Copies, since a choice between references would put both values in memory.
  T left = own;
  T right = other;
  if (upper) {
    left = other;
    right = own;
  }
  return op(left, right);
}

// The node over Count rows of 32 values, where each lane holds one value of every row. Each step
// halves the rows that a lane carries, which takes far fewer shuffles than row by row.
template <int Count, class T, class Op>
__device__ __forceinline__ T fold_rows(const Op& op, T* values, int lane) {
#pragma unroll
  for (int bit = 1; bit < Count; bit *= 2) {
    const bool upper = (lane & bit) != 0;
#pragma unroll
    for (int k = 0; k < Count / (2 * bit); ++k) {
      T kept = values[2 * k];
      T sent = values[2 * k + 1];
      if (upper) {
        kept = values[2 * k + 1];
        sent = values[2 * k];
      }
      values[k] = exchange(op, kept, sent, lane, bit);
    }
  }
  T value = values[0];
#pragma unroll
  for (int bit = Count; bit < warp_size; bit *= 2) value = exchange(op, value, value, lane, bit);
#pragma unroll
  for (int bit = 1; bit < Count; bit *= 2) value = exchange(op, value, value, lane, bit);
  return value;
}

template <class T>
struct Climb {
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

// Lane k holds the k-th node from `start`, if that is inside the piece. Climbs `levels` levels, so
// that lane 0 holds the node over them all, if that is inside the piece.
template <class T, class Op>
__device__ __forceinline__ void fold_lanes(const Op& op, const Climb<T>& climb, Node start,
                                           int levels, int lane, T& value) {
  Node node{start.first + (Index{lane} << start.level), start.level};
  bool holds = lane < (1 << levels);
#pragma unroll 1
  for (int step = 0; step < levels; ++step) {
    const T right = shuffle(value, lane ^ (1 << step));
    if (holds) climb.hand_on(node, value);
    holds = holds && !node.is_right_half();
    node = node.parent();
    if (holds && climb.piece.contains(node.range())) value = op(value, right);
  }
}

// The warp's node, in lane 0, where the piece may end anywhere.
template <class Source, class Op, class T>
__device__ __forceinline__ void fold_warp(const Source& source, const Op& op, const Climb<T>& climb,
                                          Node node, int lane, T& value) {
  using Shape = TreeShape<T>;
  const Index first = node.first >> climb.level;
#pragma unroll 1
  for (int row = 0; row < (1 << climb.item_levels); ++row) {
    const Index number = first + row * warp_size;
    T own = value;
    if (climb.piece.contains(Node{(number + lane) << climb.level, climb.level}.range())) {
      own = source.one(number + lane);
    }
    fold_lanes(op, climb, {number << climb.level, climb.level}, Shape::lane_levels, lane, own);
    own = shuffle(own, 0);
    if (lane == row) value = own;
  }
  fold_lanes(op, climb, {node.first, climb.level + Shape::lane_levels}, climb.item_levels, lane,
             value);
}

// A tile that lies inside the piece needs none of the checks, which would cost more than its loads.
template <class Source, class Op, class T>
__device__ __forceinline__ void fold_whole_tile(const Source& source, const Op& op,
                                                const Climb<T>& climb, T* shared, int warp,
                                                int lane) {
  using Shape = TreeShape<T>;
  constexpr int warps = 1 << Shape::warp_levels;
  const Index tile = climb.first_tile + blockIdx.x;
  Uninitialised<T, Shape::items> items;
  source.template several<Shape::items>(
      tile * (Shape::threads * Shape::items) + (warp * warp_size * Shape::items + lane),
      items.values);
  T value = fold_rows<Shape::items>(op, items.values, lane);
  if (lane == 0) shared[warp] = value;
  __syncthreads();
  if (warp != 0) return;
  value = shared[lane % warps];
#pragma unroll
  for (int bit = 1; bit < warps; bit *= 2) value = exchange(op, value, value, lane, bit);
  if (lane == 0) climb.tiles[blockIdx.x] = value;
}

template <class Source, class Op, class T = typename Source::Value>
__global__ void __launch_bounds__(TreeShape<T>::threads)
    tree_kernel(const __grid_constant__ Source source, const __grid_constant__ Op op,
                const Climb<T> climb) {
  using Shape = TreeShape<T>;
  const int lane = static_cast<int>(threadIdx.x) % warp_size;
  const int warp = static_cast<int>(threadIdx.x) / warp_size;
  constexpr int warps = 1 << Shape::warp_levels;
  __shared__ alignas(T) unsigned char room[warps > 1 ? warps * sizeof(T) : 1];
  [[maybe_unused]] T* shared = reinterpret_cast<T*>(room);
  if constexpr (Shape::items > 1) {
    if (blockIdx.x - climb.first_inner_block < climb.inner_blocks) {
      fold_whole_tile(source, op, climb, shared, warp, lane);
      return;
    }
  }

  const int warp_level = climb.level + Shape::lane_levels + climb.item_levels;
  const int tile_level = warp_level + Shape::warp_levels;
  const Node tile{(climb.first_tile + blockIdx.x) << tile_level, tile_level};

  T value = zero_bytes<T>();
  const Node own{tile.first + (Index{warp} << warp_level), warp_level};
  if (!intersection(own.range(), climb.piece).empty())
    fold_warp(source, op, climb, own, lane, value);
  if constexpr (Shape::warp_levels > 0) {
    if (lane == 0) shared[warp] = value;
    __syncthreads();
    if (warp != 0) return;
    value = shared[lane % warps];
    fold_lanes(op, climb, {tile.first, warp_level}, Shape::warp_levels, lane, value);
  }
  if (lane == 0 && climb.piece.contains(tile.range())) {
    climb.tiles[blockIdx.x] = value;
    climb.hand_on(tile, value);
  }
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
                      lesser(count, many_elements) / (Shape::threads / 2) + 32;
  return (slot_count(count) + static_cast<std::size_t>(tiles)) * sizeof(T);
}

// Leaves each of the largest nodes of the body's positions, shifted, at its slot in `edges`.
// Uses the piece's scratch after the first slot_count values.
template <class Body, class Op, class T>
void cuda_reduce(Piece& piece, const Body& body, const Op& op, Index shift, T* edges) {
  using Shape = TreeShape<T>;
  const Range leaves{body.domain.positions.first + shift, body.domain.positions.last + shift};
  Climb<T> climb{leaves,
                 0,
                 leaves.size() >= many_elements ? Shape::item_levels : 0,
                 0,
                 static_cast<T*>(piece.scratch) + slot_count(leaves.size()),
                 edges};
  // Returns whether the tiles that the launch finished have a parent inside the piece.
  const auto climb_from = [&]<class Source>(const Source& source, StoredNodes<T>& stored) {
    const int level = climb.level + Shape::lane_levels + climb.item_levels + Shape::warp_levels;
    climb.first_tile = leaves.first >> level;
    const Index blocks = ((leaves.last - 1) >> level) - climb.first_tile + 1;
    const Range parents{divide_up(leaves.first, Index{2} << level), leaves.last >> (level + 1)};
    if (climb.item_levels != 0 && !parents.empty()) {
      climb.first_inner_block = static_cast<unsigned>(2 * parents.first - climb.first_tile);
      climb.inner_blocks = static_cast<unsigned>(2 * parents.size());
    }
    launch(piece, tree_kernel<Source, Op>, blocks, Shape::threads, 0, source, op, climb);
    stored = {climb.tiles, climb.first_tile};
    // The checked path takes a warp's rows one after another, so few nodes get one row.
    const int item_levels = blocks > Shape::threads * Shape::items ? Shape::item_levels : 0;
    climb = {leaves, level, item_levels, 0, climb.tiles + blocks, edges};
    return !parents.empty();
  };
  StoredNodes<T> stored{};
  for (bool more = climb_from(BodyLeaves<Body>{body, shift}, stored); more;) {
    more = climb_from(StoredNodes<T>(stored), stored);
  }
}

}  // namespace trine::detail
