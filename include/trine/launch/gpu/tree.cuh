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

// Which of some neighbouring nodes of one level exist, by their place among them.
struct Present {
  int first;
  int last;

  [[nodiscard]] __device__ __forceinline__ bool has(int place) const {
    return first <= place && place < last;
  }
};

// Which of the `count` numbers from `first` on are in `all`.
__device__ __forceinline__ Present present_among(Range all, Index first, int count) {
  const auto place = [&](Index number) {
    return static_cast<int>(detail::lesser(greater(number - first, Index{0}), Index{count}));
  };
  return {place(all.first), place(all.last)};
}

// The part of the tree that a launch builds. Nodes are numbered from 0 on each level.
//
// With `edges`, a node exists if all of its leaves do, and one with no sibling goes to its slot
// there. Without, the leaves start at 0, a node exists if any of its leaves does, and one with no
// sibling stands for its parent. That combines the largest nodes from the right.
template <class T>
struct TreePart {
  Range leaves;
  T* edges;

  [[nodiscard]] __device__ __forceinline__ Range nodes(int level) const {
    const Index spare = (Index{1} << level) - 1;
    return {(leaves.first + spare) >> level,
            (leaves.last + (edges == nullptr ? spare : 0)) >> level};
  }

  [[nodiscard]] __device__ __forceinline__ Present present(int level, Index first,
                                                           int count) const {
    return detail::present_among(nodes(level), first, count);
  }

  [[nodiscard]] __device__ __forceinline__ Present parents(Present children) const {
    return {(children.first + 1) >> 1, (children.last + (edges == nullptr ? 1 : 0)) >> 1};
  }

  // Makes `left`, which is at the even `place`, the parent of the two.
  template <class Op>
  __device__ __forceinline__ void join(const Op& op, int level, Present present, int place, T& left,
                                       const T& right) const {
    if (present.has(place) && present.has(place + 1)) {
      left = op(left, right);
    } else if (edges != nullptr) {
      if (present.has(place)) edges[2 * level] = left;
      if (present.has(place + 1)) edges[2 * level + 1] = right;
    }
  }
};

// Lane k holds node `first + k` of `level`, if that exists. Gives every lane the node `levels`
// higher, if that exists.
template <class T, class Op>
__device__ __forceinline__ void reduce_lanes(const Op& op, const TreePart<T>& part, int level,
                                             Index first, int levels, T& value) {
  if (levels == 0) return;
  Present present = part.present(level, first, 1 << levels);
  const bool full =
      sizeof(T) <= gpu_tuning::most_unrolled_bytes && present.last - present.first == 1 << levels;
  if (full) {
    detail::warp_scan(op, value, 0, levels, own_lane() < 1 << levels);
  } else {
#pragma unroll 1
    for (int k = 0; k < levels; ++k) {
      const T right = detail::shuffle(value, own_lane() ^ 1 << k);
      if ((own_lane() & ((2 << k) - 1)) == 0)
        part.join(op, level + k, present, own_lane() >> k, value, right);
      present = part.parents(present);
    }
  }
  value = detail::shuffle(value, full ? (1 << levels) - 1 : 0);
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

// A source of nodes gives a warp one "step" at a time: step(op, part, number, value) sets `value`,
// in every lane, to that node of step_level(). The node must meet the part's leaves.

// The leaves of the tree: what a body gives. The call's position 0 is leaf `shift`.
template <class Body>
struct BodyLeaves {
  using T = typename Body::Value;
  using Shape = TreeShape<T>;
  static constexpr bool has_inner_steps = Shape::items > 1;

  Body body;
  Index shift;
  int item_levels;  // 0, or Shape::item_levels

  [[nodiscard]] TRINE_HD int step_level() const { return lane_levels + item_levels; }

  template <class Op>
  __device__ __forceinline__ void step(const Op& op, const TreePart<T>& part, Index number,
                                       T& value) const {
    const Node node{number << step_level(), step_level()};
#pragma unroll 1
    for (int row = 0; row < 1 << item_levels; ++row) {
      const Index first = node.first + row * warp_size;
      const Index leaf = first + own_lane();
      T own = value;
      if (part.leaves.contains(leaf)) own = body(mark(body.domain.locate(leaf - shift)));
      detail::reduce_lanes(op, part, 0, first, lane_levels, own);
      if (row == 0 || own_lane() == row) value = own;
    }
    if constexpr (Shape::items > 1)
      detail::reduce_lanes(op, part, lane_levels, number << item_levels, item_levels, value);
  }

  // Steps inside the piece need none of those checks, which would cost more than their loads. The
  // warps take turns with the `count` steps from number `first` on, and put those inside in
  // `steps`. Returns which they were.
  template <class Op>
  __device__ __forceinline__ Present inner_steps(const Op& op, Range leaves, Index first, int count,
                                                 T* steps) const {
    if (item_levels == 0) return {};
    constexpr int level = lane_levels + Shape::item_levels;
    const Present inner = detail::present_among(
        {(leaves.first + (1 << level) - 1) >> level, leaves.last >> level}, first, count);
#pragma unroll 1
    for (int k = inner.first + own_warp(); k < inner.last; k += Shape::warps) {
      Uninitialised<T, Shape::items> items;
      load_rows(((first + k) << level) + own_lane(), items.values);
      const T value = detail::reduce_warp_rows<Shape::item_levels>(op, items.values);
      if (own_lane() == last_lane) steps[k] = value;
    }
    __syncthreads();
    return inner;
  }

  __device__ __forceinline__ Position mark(Position position) const {
    position.interior = !Body::has_edges || body.domain.is_interior(position);
    return position;
  }

  // The leaves that are a warp apart from `leaf` on.
  __device__ __forceinline__ void load_rows(Index leaf, T* values) const {
    Position positions[Shape::items];
    Position position = body.domain.locate(leaf - shift);
#pragma unroll
    for (int k = 0; k < Shape::items; ++k) {
      positions[k] = mark(position);
      position.at[Body::rank - 1] += warp_size;
      if (k + 1 < Shape::items) body.domain.carry(position);
    }
    detail::run_together(body, positions, values, std::make_integer_sequence<int, Shape::items>{});
  }
};

// The nodes that exist on one level, in memory. A lane takes neighbours, so that it loads all of
// them at once wherever they end.
template <class T>
struct StoredNodes {
  static constexpr int item_levels = gpu_tuning::stored_item_levels(sizeof(T));
  static constexpr int item_count = 1 << item_levels;
  static constexpr bool has_inner_steps = false;

  const T* nodes;
  int level;

  [[nodiscard]] __device__ int step_level() const { return level + item_levels + lane_levels; }

  template <class Op>
  __device__ __forceinline__ void step(const Op& op, const TreePart<T>& part, Index number,
                                       T& value) const {
    const Index first = ((number << lane_levels) + own_lane()) << item_levels;
    const Index offset = first - part.nodes(level).first;
    Present present = part.present(level, first, item_count);
    Uninitialised<T, item_count> items;
#pragma unroll
    for (int k = 0; k < item_count; ++k) {
      items.values[k] = value;
      if (present.has(k)) items.values[k] = nodes[offset + k];
    }
#pragma unroll
    for (int up = 0; up < item_levels; ++up) {
#pragma unroll
      for (int k = 0; k < item_count; k += 2 << up)
        part.join(op, level + up, present, k >> up, items.values[k], items.values[k + (1 << up)]);
      present = part.parents(present);
    }
    value = items.values[0];
    detail::reduce_lanes(op, part, level + item_levels, number << lane_levels, lane_levels, value);
  }
};

// Gives the first warp the tile of that number, if it exists. Each warp takes 2^step_levels steps,
// which is one for each lane at most.
template <class Source, class Op, class T>
__device__ __forceinline__ T reduce_tile(const Source& source, const Op& op,
                                         const TreePart<T>& part, Index number, int step_levels,
                                         [[maybe_unused]] T* shared) {
  using Shape = TreeShape<T>;
  const int level = source.step_level();
  const Index tile_first = number << (Shape::warp_levels + step_levels);
  const int before = own_warp() << step_levels;
  T value = detail::zero_bytes<T>();

  Present inner{};
  if constexpr (Source::has_inner_steps) {
    __shared__ alignas(T) unsigned char room[Shape::threads * sizeof(T)];
    T* steps = reinterpret_cast<T*>(room);
    inner = source.inner_steps(op, part.leaves, tile_first, Shape::warps << step_levels, steps);
    if (inner.has(before + own_lane())) value = steps[before + own_lane()];
  }

  const Index first = tile_first + before;
  const Present met = detail::present_among(
      {part.leaves.first >> level, ((part.leaves.last - 1) >> level) + 1}, first, 1 << step_levels);
  if (met.first < met.last) {
#pragma unroll 1
    for (int k = met.first; k < met.last; ++k) {
      if (inner.has(before + k)) {
        k = inner.last - before - 1;
        continue;
      }
      T own = value;
      source.step(op, part, first + k, own);
      if (own_lane() == k) value = own;
    }
    detail::reduce_lanes(op, part, level, first, step_levels, value);
  }
  if constexpr (Shape::warps > 1) {
    if (own_lane() == 0) shared[own_warp()] = value;
  }
  __syncthreads();
  if constexpr (Shape::warps > 1) {
    if (own_warp() == 0) {
      value = shared[own_lane() % Shape::warps];
      detail::reduce_lanes(op, part, level + step_levels, number << Shape::warp_levels,
                           Shape::warp_levels, value);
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
  TreePart<T> part;
  int step_levels;
  T* tiles;  // room for one node of each block
  unsigned* arrivals;
};

template <class Body, class Op, class Stored, class T = typename Body::Value>
__global__ void __launch_bounds__(TreeShape<T>::threads)
    tree_kernel(const __grid_constant__ BodyLeaves<Body> leaves, const __grid_constant__ Op op,
                const __grid_constant__ TreeLaunch<T> launch,
                const __grid_constant__ Conclusion<Stored, T> conclusion) {
  detail::await_earlier_kernels();
  using Shape = TreeShape<T>;
  __shared__ alignas(T) unsigned char room[Shape::warps > 1 ? Shape::warps * sizeof(T) : 1];
  T* shared = reinterpret_cast<T*>(room);
  const TreePart<T>& part = launch.part;

  // A tile may overwrite the nodes of the level below: it and the tiles before it have read them.
  const auto reduce_and_keep = [&](const auto& source, int step_levels, int level, Index number) {
    const T value = detail::reduce_tile(source, op, part, number, step_levels, shared);
    const Range all = part.nodes(level);
    if (threadIdx.x != 0 || !all.contains(number)) return;
    if (all.size() > 1) {
      launch.tiles[number - all.first] = value;
    } else if (part.edges != nullptr) {
      part.edges[Node{number << level, level}.slot()] = value;
    } else {
      conclusion.write(op, value);
    }
  };
  const auto count_on = [&](int level) { return part.nodes(level).size(); };

  int level = leaves.step_level() + launch.step_levels + Shape::warp_levels;
  reduce_and_keep(leaves, launch.step_levels, level, (part.leaves.first >> level) + blockIdx.x);
  if (count_on(level) <= 1 || !detail::arrives_last(launch.arrivals)) return;

  detail::prefetch_nodes(launch.tiles, count_on(level));
  do {
    const StoredNodes<T> stored{launch.tiles, level};
    int step_levels = 0;
    level = stored.step_level() + Shape::warp_levels;
    for (; step_levels < lane_levels && count_on(level) > 1; ++step_levels) ++level;
    for (Index number = part.leaves.first >> level; number << level < part.leaves.last; ++number) {
      reduce_and_keep(stored, step_levels, level, number);
      __syncthreads();
    }
  } while (count_on(level) > 1);
}

// Room for one node of each block.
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
  const BodyLeaves<Body> leaves{body, shift,
                                range.size() >= gpu_tuning::many_elements ? Shape::item_levels : 0};
  const int least_level = leaves.step_level() + Shape::warp_levels;
  const int step_levels = detail::lesser(
      gpu_tuning::tree_step_levels(range.size() >> least_level,
                                   Shape::threads * StoredNodes<T>::item_count, Body::has_edges),
      lane_levels);
  const int level = least_level + step_levels;
  const Index blocks = ((range.last - 1) >> level) - (range.first >> level) + 1;

  piece.may_start_early = true;
  T* edges = piece.outcome != nullptr ? nullptr : static_cast<T*>(piece.result);
  const TreeLaunch<T> launch{
      {range, edges}, step_levels, static_cast<T*>(piece.scratch), piece.arrivals};
  const auto conclusion = [&]() -> Conclusion<Stored, T> {
    if constexpr (std::is_void_v<Stored>) {
      return {};
    } else {
      return {static_cast<Stored*>(piece.outcome), initial != nullptr,
              initial != nullptr ? *initial : detail::zero_bytes<T>()};
    }
  }();
  detail::launch(piece, tree_kernel<Body, Op, Stored>, blocks, Shape::threads, 0, leaves, op,
                 launch, conclusion);
}

}  // namespace trine::detail
