// The order of prefix.hpp on the GPU, with one read and one write of each element.
#pragma once

#include <trine/launch/gpu/tile.cuh>

namespace trine::detail {

template <class T>
using ScanShape = TileShape<run_level(sizeof(T)), T>;

template <int Count, class T, class Op>
__device__ __forceinline__ T fold_run(const Op& op, const T* values) {
  if constexpr (Count == 1) {
    return *values;
  } else {
    const T left = fold_run<Count / 2>(op, values);
    return op(left, fold_run<Count / 2>(op, values + Count / 2));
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
    const T left = scan_run<Inclusive, Count / 2>(op, prefix, values);
    const T middle = op(prefix, left);
    return op(left, scan_run<Inclusive, Count / 2>(op, middle, values + Count / 2));
  }
}

// fold_run, or with a prefix scan_run, for the few threads whose run meets an end of the piece.
template <bool Inclusive, int Levels, class T, class Op>
__device__ __forceinline__ T walk_run(const Chain<T>& chain, const Op& op, Index first,
                                      const Prefix<T>* prefix, T* values) {
  Uninitialised<T, Levels + 1> nodes;
  const int count = static_cast<int>(lesser(Index{1} << Levels, chain.leaves.last + 1 - first));
  T value = zero_bytes<T>();
#pragma unroll 1
  for (int i = 0; i < count; ++i) {
    const bool is_carried = first + i < chain.leaves.first;
    const bool is_end = first + i == chain.leaves.last;
    if (!is_end) value = is_carried ? chain.carried_at(first + i) : values[i];
    if (prefix != nullptr && !is_carried) {
      Prefix<T> own = *prefix;
      for (int bits = i; bits != 0;) {
        const int level = 31 - __clz(bits);
        own = own.then(op, nodes.values[level]);
        if (is_end && chain.handed_on != nullptr) chain.handed_on[level] = nodes.values[level];
        bits ^= 1 << level;
      }
      if (!is_end) values[i] = Inclusive ? own.then(op, value).value : own.value;
    }
    if (is_end) break;
    int level = 0;
    for (; (i >> level & 1) != 0; ++level) {
      if (!is_carried) value = op(nodes.values[level], value);
    }
    nodes.values[level] = value;
  }
  return value;
}

template <bool Inclusive, class Input, class Output, class Op, class T = typename Input::Value>
__global__ void __maxnreg__(ScanShape<T>::registers)
    scan_kernel(const __grid_constant__ Input input, Index shift,
                const __grid_constant__ Output output, const __grid_constant__ Op op,
                const __grid_constant__ Chain<T> chain) {
  using Shape = ScanShape<T>;
  const Node rows = chain.part(own_warp(), Shape::item_levels + lane_levels);
  WarpBuffer<T, Shape> buffer;
  load_rows<Shape>(input, rows.first - shift, buffer);

  const Node run = chain.part(static_cast<int>(threadIdx.x), Shape::item_levels);
  const bool is_whole = chain.leaves.contains(run.range());
  T* values = buffer.own_run();
  T node = zero_bytes<T>();
  if (is_whole) {
    node = fold_run<Shape::items>(op, values);
  } else if (run.range().last <= chain.leaves.first) {
    node = chain.carried_at(run.first);
  } else if (run.range().last <= chain.leaves.last) {
    node = walk_run<Inclusive, Shape::item_levels, T>(chain, op, run.first, nullptr, values);
  }
  const Prefix<T> prefix = thread_prefix<Shape::warp_levels>(chain, op, run, node);
  if (is_whole && prefix.exists) {
    scan_run<Inclusive, Shape::items>(op, prefix.value, values);
  } else if (chain.needs(run)) {
    walk_run<Inclusive, Shape::item_levels>(chain, op, run.first, &prefix, values);
  }
  __syncwarp();

  const auto store = [&](int row) {
    const Index position = rows.first + own_lane() - shift + row * warp_size;
    auto* target = output.address(input.domain.locate(position));
    *target = convert<typename Output::Element>(buffer.in_row(row));
  };
  if (Input::rank == 1 && chain.leaves.contains(rows.range())) {
#pragma unroll
    for (int row = 0; row < Shape::items; ++row) store(row);
  } else {
#pragma unroll 1
    for (int row = 0; row < Shape::items; ++row) {
      if (chain.leaves.contains(rows.first + own_lane() + row * warp_size)) store(row);
    }
  }
}

template <class T>
std::size_t scan_scratch_bytes(Index count, Index end) {
  return Chain<T>::scratch_bytes(count, ScanShape<T>::level, end);
}

// Scans the input's positions after the carry. The piece's result, if it has one, receives the
// table of the next carry.
template <bool Inclusive, class Input, class Output, class Op, class T>
void cuda_scan(Piece& piece, const Input& input, const Output& output, const Op& op,
               const Carry<T>& carry) {
  const Range positions = input.domain.positions;
  const auto chain = Chain<T>::open(piece, carry, positions.size(), ScanShape<T>::level);
  launch(piece, scan_kernel<Inclusive, Input, Output, Op>, chain.tiles(), ScanShape<T>::threads, 0,
         input, carry.position() - positions.first, output, op, chain);
}

}  // namespace trine::detail
