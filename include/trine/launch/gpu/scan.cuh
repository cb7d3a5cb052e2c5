// The order of order/prefix.hpp on the GPU, with one read and one write of each element.
#pragma once

#include <trine/launch/gpu/tile.cuh>

namespace trine::detail {

template <class T>
using ScanShape = TileShape<run_level(sizeof(T)), T>;

template <int Count, class T, class Op>
__device__ __forceinline__ T reduce_run(const Op& op, const T* values) {
  if constexpr (Count == 1) {
    return *values;
  } else {
    const T left = detail::reduce_run<Count / 2>(op, values);
    return op(left, detail::reduce_run<Count / 2>(op, values + Count / 2));
  }
}

// Scans in place, and returns the node over the values that were there.
template <bool Inclusive, int Count, class T, class Op>
__device__ __forceinline__ T scan_run(const Op& op, const T& prefix, T* values) {
  if constexpr (Count == 1) {
    const T value = *values;
    *values = Inclusive ? static_cast<T>(op(prefix, value)) : prefix;
    return value;
  } else {
    const T left = detail::scan_run<Inclusive, Count / 2>(op, prefix, values);
    const T middle = op(prefix, left);
    return op(left, detail::scan_run<Inclusive, Count / 2>(op, middle, values + Count / 2));
  }
}

// The largest nodes of the values that a thread has passed: one for each set bit of their count.
template <class T, int Levels>
class NodeStack {
 public:
  // Passes value number `i`, and returns the largest node that it ends. A value from before the
  // piece is the carried node that it lies in, and so is not combined again.
  template <class Op>
  __device__ __forceinline__ T push(const Op& op, int i, T value, bool is_carried) {
    int level = 0;
    for (; in_right_half(i, level); ++level) {
      if (!is_carried) value = op(nodes_.values[level], value);
    }
    nodes_.values[level] = value;
    return value;
  }

  // The prefix after `count` values. Their nodes also go to `table`, unless that is null.
  template <class Op>
  __device__ __forceinline__ Prefix<T> extend(const Op& op, Prefix<T> prefix, int count,
                                              T* table) const {
    while (count != 0) {
      const int level = 31 - __clz(count);
      prefix = prefix.then(op, nodes_.values[level]);
      if (table != nullptr) table[level] = nodes_.values[level];
      count ^= 1 << level;
    }
    return prefix;
  }

 private:
  Uninitialised<T, Levels + 1> nodes_;
};

// reduce_run for the one thread whose run starts before the piece and ends in it.
template <int Levels, class T, class Op>
__device__ __forceinline__ T reduce_edge_run(const LookBack<T>& look_back, const Op& op,
                                             Index first, const T* values) {
  NodeStack<T, Levels> stack;
  T node = detail::zero_bytes<T>();
#pragma unroll 1
  for (int i = 0; i < 1 << Levels; ++i) {
    const bool is_carried = first + i < look_back.leaves.first;
    node = stack.push(op, i, is_carried ? look_back.carried_at(first + i) : values[i], is_carried);
  }
  return node;
}

// scan_run for the few threads whose run meets an end of the piece, or has no prefix. The one that
// holds the position after the piece hands its nodes on.
template <bool Inclusive, int Levels, class T, class Op>
__device__ __forceinline__ void scan_edge_run(const LookBack<T>& look_back, const Op& op,
                                              Index first, const Prefix<T>& prefix, T* values) {
  NodeStack<T, Levels> stack;
#pragma unroll 1
  for (int i = 0; i < 1 << Levels; ++i) {
    if (first + i < look_back.leaves.first) {
      stack.push(op, i, look_back.carried_at(first + i), true);
      continue;
    }
    const bool is_end = first + i == look_back.leaves.last;
    const Prefix<T> own = stack.extend(op, prefix, i, is_end ? look_back.handed_on : nullptr);
    if (is_end) return;
    const T value = values[i];
    values[i] = Inclusive ? own.then(op, value).value : own.value;
    stack.push(op, i, value, false);
  }
}

template <bool Inclusive, class Input, class Output, class Op, class T = typename Input::Value>
__global__ void __maxnreg__(ScanShape<T>::registers)
    scan_kernel(const __grid_constant__ Input input, Index shift,
                const __grid_constant__ Output output, const __grid_constant__ Op op,
                const __grid_constant__ LookBack<T> look_back) {
  using Shape = ScanShape<T>;

  // Each warp loads its rows into shared memory.
  const Node rows = look_back.part(own_warp(), Shape::item_levels + lane_levels);
  WarpBuffer<T, Shape> buffer;
  detail::load_rows<Shape>(input, rows.first - shift, buffer);

  // Each thread reduces a run of neighbours.
  const Node run = look_back.part(static_cast<int>(threadIdx.x), Shape::item_levels);
  const bool is_whole = look_back.leaves.contains(run.range());
  T* values = buffer.own_run();
  T node = zero_bytes<T>();
  if (is_whole) {
    node = detail::reduce_run<Shape::items>(op, values);
  } else if (run.range().last <= look_back.leaves.first) {
    node = look_back.carried_at(run.first);
  } else if (run.range().last <= look_back.leaves.last) {
    node = detail::reduce_edge_run<Shape::item_levels>(look_back, op, run.first, values);
  }

  // The block looks back for its prefix, and each thread scans its run from its own.
  const Prefix<T> prefix = detail::thread_prefix<Shape::warp_levels>(look_back, op, run, node);
  if (is_whole && prefix.exists) {
    detail::scan_run<Inclusive, Shape::items>(op, prefix.value, values);
  } else if (look_back.needs(run)) {
    detail::scan_edge_run<Inclusive, Shape::item_levels>(look_back, op, run.first, prefix, values);
  }
  __syncwarp();

  // Each warp stores its rows.
  const auto store = [&](int row) {
    const Index position = rows.first + own_lane() - shift + row * warp_size;
    auto* target = output.address(input.domain.locate(position));
    *target = detail::convert<typename Output::Element>(buffer.in_row(row));
  };
  if (Input::rank == 1 && look_back.leaves.contains(rows.range())) {
#pragma unroll
    for (int row = 0; row < Shape::items; ++row) store(row);
  } else {
#pragma unroll 1
    for (int row = 0; row < Shape::items; ++row) {
      if (look_back.leaves.contains(rows.first + own_lane() + row * warp_size)) store(row);
    }
  }
}

template <class T>
std::size_t scan_scratch_bytes(Index count, Index end) {
  return LookBack<T>::scratch_bytes(count, ScanShape<T>::level, end);
}

// Scans the input's positions after the carry. The piece's result, if it has one, receives the
// table of the next carry.
template <bool Inclusive, class Input, class Output, class Op, class T>
void cuda_scan(Piece& piece, const Input& input, const Output& output, const Op& op,
               const Carry<T>& carry) {
  const Range positions = input.domain.positions;
  const auto look_back = LookBack<T>::open(piece, carry, positions.size(), ScanShape<T>::level);
  detail::launch(piece, scan_kernel<Inclusive, Input, Output, Op>, look_back.tiles(),
                 ScanShape<T>::threads, 0, input, carry.position() - positions.first, output, op,
                 look_back);
}

}  // namespace trine::detail
