// The tree of order/tree.hpp on the GPU, in one launch. Each block reduces one node, its tile, and
// the last block to arrive climbs the rest of the way.
#pragma once

#include <cstddef>
#include <type_traits>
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

// Which of a tile's nodes on one level exist. Inside a tile, nodes are numbered from 0 on each
// level and in 32 bits, since a small call's time is the length of its chain of instructions.
struct Present {
  int level;
  int first;
  int last;

  [[nodiscard]] __device__ __forceinline__ bool has(int place) const {
    return first <= place && place < last;
  }

  // The nodes, `levels` higher, that have all of their children here, and that have any.
  [[nodiscard]] __device__ __forceinline__ Present filled(int levels) const {
    return {level + levels, (first + (1 << levels) - 1) >> levels, last >> levels};
  }
  [[nodiscard]] __device__ __forceinline__ Present met(int levels) const {
    return {level + levels, first >> levels, (last + (1 << levels) - 1) >> levels};
  }
};

// Which of the `count` nodes from number `first` on are in `all`.
__device__ __forceinline__ Present present_among(int level, Range all, Index first, int count) {
  const auto place = [&](Index number) {
    return static_cast<int>(detail::lesser(greater(number - first, Index{0}), Index{count}));
  };
  return {level, place(all.first), place(all.last)};
}

// How a launch treats the ends of its leaves.
//
// With `edges`, a node exists if all of its leaves do, and one with no sibling goes to its slot
// there. Without, the leaves start at 0, a node exists if any of its leaves does, and one with no
// sibling stands for its parent. That combines the largest nodes from the right.
template <class T>
struct TreeEnds {
  T* edges;

  [[nodiscard]] TRINE_HD TRINE_INLINE Range above(Range nodes, int levels) const {
    const Index spare = (Index{1} << levels) - 1;
    return {(nodes.first + spare) >> levels,
            (nodes.last + (edges == nullptr ? spare : 0)) >> levels};
  }

  [[nodiscard]] __device__ __forceinline__ Present above(Present nodes, int levels) const {
    return edges == nullptr ? nodes.met(levels) : nodes.filled(levels);
  }

  // Makes `left`, which is at the even `place`, the parent of the two.
  template <class Op>
  __device__ __forceinline__ void join(const Op& op, Present present, int place, T& left,
                                       const T& right) const {
    if (present.has(place) && present.has(place + 1)) {
      left = op(left, right);
    } else if (edges != nullptr) {
      if (present.has(place)) edges[2 * present.level] = left;
      if (present.has(place + 1)) edges[2 * present.level + 1] = right;
    }
  }
};

// Lane k holds node `first + k`, if that exists. Gives every lane the node `levels` higher, if that
// exists.
template <class T, class Op>
__device__ __forceinline__ void reduce_lanes(const Op& op, TreeEnds<T> ends, Present present,
                                             int first, int levels, T& value) {
  if (levels == 0) return;
  const int count = 1 << levels;
  const bool full = sizeof(T) <= gpu_tuning::most_unrolled_bytes && present.first <= first &&
                    first + count <= present.last;
  if (full) {
    detail::warp_scan(op, value, 0, levels, own_lane() < count);
  } else {
#pragma unroll 1
    for (int k = 0; k < levels; ++k) {
      const T right = detail::shuffle(value, own_lane() ^ 1 << k);
      if ((own_lane() & ((2 << k) - 1)) == 0 && own_lane() < count)
        ends.join(op, present, (first + own_lane()) >> k, value, right);
      present = ends.above(present, 1);
    }
  }
  value = detail::shuffle(value, full ? count - 1 : 0);
}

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

// A source gives a warp the nodes of one tile, a "step" of 2^step_levels() at a time:
// step(op, ends, present, number, value) sets `value`, in every lane, to the node above them. At
// least one of them must exist.

// The leaves of the tree: what a body gives. The tile's first is at position `origin` of the call.
template <class Body>
struct BodyLeaves {
  using T = typename Body::Value;
  using Shape = TreeShape<T>;
  static constexpr int most_item_levels = detail::lesser(
      Shape::item_levels,
      gpu_tuning::most_tree_item_levels(sizeof(typename Body::Item), Body::has_edges));
  static constexpr int items = 1 << most_item_levels;
  static constexpr int together =
      detail::lesser(items, gpu_tuning::tree_items_loaded_together(Body::has_edges));
  static constexpr bool has_inner_steps = items > 1;

  const Body& body;
  Index origin;
  int item_levels;  // 0, or most_item_levels

  [[nodiscard]] __device__ int step_levels() const { return lane_levels + item_levels; }

  template <class Op>
  __device__ __forceinline__ void step(const Op& op, TreeEnds<T> ends, Present present, int number,
                                       T& value) const {
#pragma unroll 1
    for (int row = 0; row < 1 << item_levels; ++row) {
      const int first = (number << step_levels()) + row * warp_size;
      const int leaf = first + own_lane();
      T own = value;
      if (present.has(leaf)) own = body(mark(body.domain.locate(origin + leaf)));
      detail::reduce_lanes(op, ends, present, first, lane_levels, own);
      if (row == 0 || own_lane() == row) value = own;
    }
    if constexpr (items > 1) {
      detail::reduce_lanes(op, ends, ends.above(present, lane_levels), number << item_levels,
                           item_levels, value);
    }
  }

  // Steps inside the piece need none of those checks, which would cost more than their loads. The
  // warps take turns with them, and put them in `steps`.
  template <class Op>
  __device__ __forceinline__ void inner_steps(const Op& op, Present inner, T* steps) const {
#pragma unroll 1
    for (int k = inner.first + own_warp(); k < inner.last; k += Shape::warps) {
      Uninitialised<T, items> rows;
      load_rows((k << (lane_levels + most_item_levels)) + own_lane(), rows.values);
      const T value = detail::reduce_warp_rows<most_item_levels>(op, rows.values);
      if (own_lane() == last_lane) steps[k] = value;
    }
  }

  __device__ __forceinline__ Position<Body::rank> mark(Position<Body::rank> position) const {
    position.interior = !Body::has_edges || body.domain.is_interior(position);
    return position;
  }

  // The leaves that are a warp apart from `leaf` on.
  __device__ __forceinline__ void load_rows(int leaf, T* values) const {
    Position<Body::rank> position = body.domain.locate(origin + leaf);
#pragma unroll
    for (int done = 0; done < items; done += together) {
      Position<Body::rank> positions[together];
#pragma unroll
      for (int k = 0; k < together; ++k) {
        positions[k] = mark(position);
        position.at[Body::rank - 1] += warp_size;
        if (done + k + 1 < items) body.domain.carry(position);
      }
      detail::run_together(body, positions, values + done,
                           std::make_integer_sequence<int, together>{});
    }
  }
};

// Nodes in memory, of which the tile's first is nodes[origin]. A lane takes neighbours, so that it
// loads all of them at once wherever they end.
template <class T>
struct StoredNodes {
  static constexpr int item_levels = gpu_tuning::stored_item_levels(sizeof(T));
  static constexpr int items = 1 << item_levels;
  static constexpr bool has_inner_steps = false;

  const T* nodes;
  int origin;

  [[nodiscard]] __device__ static constexpr int step_levels() { return item_levels + lane_levels; }

  template <class Op>
  __device__ __forceinline__ void step(const Op& op, TreeEnds<T> ends, Present present, int number,
                                       T& value) const {
    const int first = ((number << lane_levels) + own_lane()) << item_levels;
    Uninitialised<T, items> own;
#pragma unroll
    for (int k = 0; k < items; ++k) {
      own.values[k] = value;
      if (present.has(first + k)) own.values[k] = nodes[origin + first + k];
    }
#pragma unroll
    for (int up = 0; up < item_levels; ++up) {
#pragma unroll
      for (int k = 0; k < items; k += 2 << up)
        ends.join(op, present, (first + k) >> up, own.values[k], own.values[k + (1 << up)]);
      present = ends.above(present, 1);
    }
    value = own.values[0];
    detail::reduce_lanes(op, ends, present, number << lane_levels, lane_levels, value);
  }
};

// Gives the first warp the node above a tile, if it exists. Each warp takes 2^turn_levels steps,
// which is one for each lane at most.
template <class Source, class Op, class T>
__device__ __forceinline__ T reduce_tile(const Source& source, const Op& op, TreeEnds<T> ends,
                                         Present present, int turn_levels,
                                         [[maybe_unused]] T* shared) {
  using Shape = TreeShape<T>;
  const int first = own_warp() << turn_levels;
  T value = detail::zero_bytes<T>();

  Present inner{};
  if constexpr (Source::has_inner_steps) {
    if (source.item_levels > 0) {
      __shared__ alignas(T) unsigned char room[Shape::threads * sizeof(T)];
      T* steps = reinterpret_cast<T*>(room);
      inner = present.filled(source.step_levels());
      source.inner_steps(op, inner, steps);
      __syncthreads();
      if (inner.has(first + own_lane())) value = steps[first + own_lane()];
    }
  }

  const Present met = present.met(source.step_levels());
  const Present steps = ends.above(present, source.step_levels());
  const int begin = greater(met.first, first);
  const int end = lesser(met.last, first + (1 << turn_levels));
  if (begin < end) {
#pragma unroll 1
    for (int k = begin; k < end; ++k) {
      if (inner.has(k)) {
        k = inner.last - 1;
        continue;
      }
      T own = value;
      source.step(op, ends, present, k, own);
      if (own_lane() == k - first) value = own;
    }
    detail::reduce_lanes(op, ends, steps, first, turn_levels, value);
  }
  if constexpr (Shape::warps > 1) {
    if (own_lane() == 0) shared[own_warp()] = value;
  }
  __syncthreads();
  if constexpr (Shape::warps > 1) {
    if (own_warp() == 0) {
      value = shared[own_lane() % Shape::warps];
      detail::reduce_lanes(op, ends, ends.above(steps, turn_levels), 0, Shape::warp_levels, value);
    }
  }
  return value;
}

// Whether every other block has been here. If so, the block sees what their first threads wrote
// before, and the count is back at zero.
__device__ __forceinline__ bool arrives_last(unsigned* arrivals) {
  unsigned earlier = 0;
  if (threadIdx.x == 0) {
    asm volatile("atom.acq_rel.gpu.inc.u32 %0, [%1], %2;"
                 : "=r"(earlier)
                 : "l"(arrivals), "r"(gridDim.x - 1)
                 : "memory");
  }
  return __syncthreads_or(threadIdx.x == 0 && earlier == gridDim.x - 1) != 0;
}

// The earliest have left the cache, and each step would wait for the memory in turn.
template <class T>
__device__ __forceinline__ void prefetch_nodes(const T* nodes, Index count) {
  constexpr int sector_bytes = 32;
  const Index bytes = count * Index{sizeof(T)};
#pragma unroll 1
  for (Index at = threadIdx.x * sector_bytes; at < bytes; at += blockDim.x * sector_bytes)
    asm volatile("prefetch.global.L1 [%0];" ::"l"(reinterpret_cast<const char*>(nodes) + at));
}

// What becomes of the root of a call with into(s).
template <class Stored, class T>
struct Conclusion {
  Stored* outcome;
  bool has_initial;
  T initial;

  template <class Op>
  __device__ __forceinline__ void write(const Op& op, T root) const {
    if (has_initial) root = op(initial, root);
    *outcome = detail::convert<Stored>(root);
  }
};

template <class T>
struct Conclusion<void, T> {
  template <class Op>
  __device__ __forceinline__ void write(const Op& /*op*/, const T& /*root*/) const {}
};

template <class T>
struct TreeLaunch {
  Range leaves;  // the call's position 0 is leaf `shift`
  Index shift;
  int item_levels;
  int turn_levels;
  TreeEnds<T> ends;
  T* tiles;  // room for one node of each block
  unsigned* arrivals;
};

template <class Body, class Op, class Stored, class T = typename Body::Value>
__global__ void __launch_bounds__(TreeShape<T>::threads)
    tree_kernel(const __grid_constant__ Body body, const __grid_constant__ Op op,
                const __grid_constant__ TreeLaunch<T> launch,
                const __grid_constant__ Conclusion<Stored, T> conclusion) {
  detail::await_earlier_kernels();
  using Shape = TreeShape<T>;
  __shared__ alignas(T) unsigned char room[Shape::warps > 1 ? Shape::warps * sizeof(T) : 1];
  T* shared = reinterpret_cast<T*>(room);
  const TreeEnds<T> ends = launch.ends;

  // A tile may overwrite the nodes of the level below: it and the tiles before it have read them.
  const auto keep = [&](const T& value, int level, Range all, Index number) {
    if (threadIdx.x != 0 || !all.contains(number)) return;
    if (all.size() > 1) {
      launch.tiles[number - all.first] = value;
    } else if (ends.edges != nullptr) {
      ends.edges[Node{number << level, level}.slot()] = value;
    } else {
      conclusion.write(op, value);
    }
  };

  // Reduce the block's own tile.
  int level = lane_levels + launch.item_levels + launch.turn_levels + Shape::warp_levels;
  const Index own = (launch.leaves.first >> level) + blockIdx.x;
  const T value = detail::reduce_tile(
      BodyLeaves<Body>{body, (own << level) - launch.shift, launch.item_levels}, op, ends,
      detail::present_among(0, launch.leaves, own << level, 1 << level), launch.turn_levels,
      shared);
  Range nodes = ends.above(launch.leaves, level);
  keep(value, level, nodes, own);
  if (nodes.size() <= 1 || !detail::arrives_last(launch.arrivals)) return;

  // Climb from the blocks' nodes, with tiles as large as it takes.
  constexpr int least_levels = StoredNodes<T>::step_levels() + Shape::warp_levels;
  if (nodes.size() > 1 << least_levels) detail::prefetch_nodes(launch.tiles, nodes.size());
  do {
    int levels = least_levels;
    while (levels < least_levels + lane_levels && ends.above(nodes, levels).size() > 1) ++levels;
    const Range tiles = ends.above(nodes, levels);
    for (Index number = nodes.first >> levels; number << levels < nodes.last; ++number) {
      const Index first = number << levels;
      const StoredNodes<T> stored{launch.tiles, static_cast<int>(first - nodes.first)};
      keep(detail::reduce_tile(stored, op, ends,
                               detail::present_among(level, nodes, first, 1 << levels),
                               levels - least_levels, shared),
           level + levels, tiles, number);
      __syncthreads();
    }
    level += levels;
    nodes = tiles;
  } while (nodes.size() > 1);
}

// Room for one node of each block. A body with fewer items than Shape::items has no edges, so its
// blocks take more turns.
template <class T>
std::size_t tree_scratch_bytes(Index count) {
  using Shape = TreeShape<T>;
  const Index tiles =
      detail::greater(count / Shape::items, detail::lesser(count, gpu_tuning::many_elements)) /
          Shape::threads +
      2;
  return static_cast<std::size_t>(tiles) * sizeof(T);
}

// Reduces the body's positions, shifted. If the piece has an outcome, which is a Stored, it gets
// op(*initial, root), or the root if `initial` is null. Otherwise each of the largest nodes goes to
// its slot in the piece's result. Stored is void for a job that never has an outcome.
template <class Stored, class Body, class Op, class T>
void cuda_reduce(Piece& piece, const Body& body, const Op& op, Index shift,
                 [[maybe_unused]] const T* initial) {
  using Shape = TreeShape<T>;
  const Range range{body.domain.positions.first + shift, body.domain.positions.last + shift};
  const int item_levels =
      range.size() >= gpu_tuning::many_elements ? BodyLeaves<Body>::most_item_levels : 0;
  const int least_level = lane_levels + item_levels + Shape::warp_levels;
  const int turn_levels = detail::lesser(
      gpu_tuning::tree_turn_levels(range.size() >> least_level,
                                   Shape::threads * StoredNodes<T>::items, Body::has_edges),
      lane_levels);
  const int level = least_level + turn_levels;
  const Index blocks = ((range.last - 1) >> level) - (range.first >> level) + 1;

  const TreeEnds<T> ends{piece.outcome != nullptr ? nullptr : static_cast<T*>(piece.result)};
  const TreeLaunch<T> launch{
      range, shift, item_levels, turn_levels, ends, static_cast<T*>(piece.scratch), piece.arrivals};
  const auto conclusion = [&]() -> Conclusion<Stored, T> {
    if constexpr (std::is_void_v<Stored>) {
      return {};
    } else {
      return {static_cast<Stored*>(piece.outcome), initial != nullptr,
              initial != nullptr ? *initial : detail::zero_bytes<T>()};
    }
  }();
  detail::launch<Start::Early>(piece, tree_kernel<Body, Op, Stored>, blocks, Shape::threads, 0,
                               body, op, launch, conclusion);
}

}  // namespace trine::detail
