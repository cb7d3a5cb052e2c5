// The prefixes of order/prefix.hpp in one GPU pass, by a decoupled look-back. Each block takes a
// tile and publishes its node in a descriptor. The last tile of 32 publishes their node one tier
// up, and so on. A block reads at most 31 descriptors of each tier and combines them in the order
// of the tree, so timing cannot change a bit. It waits only for blocks with lower numbers, which
// the GPU has started before it.
#pragma once

#include <cstddef>
#include <vector>

#include <trine/launch/gpu/launch.cuh>
#include <trine/order/prefix.hpp>

namespace trine::detail {

// A published value. Each word has four of its bytes and a flag, so no fence is needed.
template <class T>
struct Descriptor {
  static constexpr unsigned long long ready = 1ULL << 32;

  volatile unsigned long long words[Words<T>::count];

  __device__ __forceinline__ void write(const T& value) {
    const Words<T> parts(value);
#pragma unroll(Words<T>::unrolled)
    for (int i = 0; i < Words<T>::count; ++i) words[i] = ready | parts.at[i];
  }

  __device__ __forceinline__ void await(T& value) const {
    Words<T> parts;
    for (;;) {
      unsigned long long all_ready = ready;
#pragma unroll(Words<T>::unrolled)
      for (int i = 0; i < Words<T>::count; ++i) {
        const unsigned long long word = words[i];
        all_ready &= word;
        parts.at[i] = static_cast<unsigned>(word);
      }
      if (all_ready != 0) break;
      __nanosleep(gpu_tuning::look_back_sleep_nanoseconds);
    }
    parts.copy_to(value);
  }
};

// The two sweeps of a scan over lanes that hold neighbouring nodes. The up-sweep leaves the node
// over 2^Levels of them in their last lane, and each lane keeps the left halves that it met.
template <class T, int Levels>
class WarpSweeps {
 public:
  // Only nodes that end inside `leaves`, or with them, are combined. One that ends earlier keeps
  // the value of the carried node that it lies in, and a later one is never used.
  template <class Op>
  __device__ __forceinline__ T up(const Op& op, Range leaves, Node node, T value) {
    constexpr int lanes = 1 << Levels;
    const int index = own_lane() % lanes;
    const auto nodes_before = [&](Index position) {
      const Index count = (position >> node.level) - (node.first >> node.level) + index;
      return static_cast<int>(lesser(greater(count, Index{0}), Index{lanes}));
    };
    const int first = nodes_before(leaves.first);
    const int last = nodes_before(leaves.last);
    detail::warp_tree(op, value, 0, Levels, [&](int step, const T& left, const T& /*own*/) {
      halves_.values[step] = left;
      const int end = index | ((2 << step) - 1);
      return index == end && first <= end && end < last;
    });
    return value;
  }

  // From the prefix of the whole to that of the lane's node. The nodes that it takes in also go to
  // their levels in `table`, unless that is null.
  template <class Op>
  __device__ __forceinline__ Prefix<T> down(const Op& op, Prefix<T> prefix, int level,
                                            T* table) const {
#pragma unroll(unrolled_levels<T>)
    for (int step = Levels - 1; step >= 0; --step) {
      if (!in_right_half(own_lane(), step)) continue;
      prefix = prefix.then(op, halves_.values[step]);
      if (table != nullptr) table[level + step] = halves_.values[step];
    }
    return prefix;
  }

 private:
  Uninitialised<T, greater(Levels, 1)> halves_;
};

// What the blocks of one launch share. The tiles cover the leaves and the position after them,
// whose prefix is made of the nodes that the next piece needs.
template <class T>
struct LookBack {
  Range leaves;
  int tile_level;
  Descriptor<T>* descriptors;
  const T* carried;  // Carry::table at leaves.first
  T* handed_on;      // receives Carry::table at leaves.last, unless it is null
  Prefix<T> initial;

  // Counts the descriptors that a tier may need.
  __host__ __device__ static Index tier_size(Index leaf_count, int level) {
    return (leaf_count >> level) + 2;
  }

  static std::size_t descriptor_bytes(Index leaf_count, int tile_level) {
    Index count = 0;
    for (int level = tile_level; level < 63; level += lane_levels) {
      count += tier_size(leaf_count, level);
    }
    return divide_up(static_cast<std::size_t>(count) * sizeof(Descriptor<T>), alignof(T)) *
           alignof(T);
  }

  // For a piece that ends at or before position `end`.
  static std::size_t scratch_bytes(Index leaf_count, int tile_level, Index end) {
    return descriptor_bytes(leaf_count, tile_level) + Carry<T>::table_bytes(end);
  }

  // Prepares the piece's scratch for `leaf_count` leaves after the carry.
  static LookBack open(Piece& piece, const Carry<T>& carry, Index leaf_count, int tile_level) {
    const std::size_t bytes = descriptor_bytes(leaf_count, tile_level);
    std::byte* carried = static_cast<std::byte*>(piece.scratch) + bytes;
    check_cuda(cudaMemsetAsync(piece.scratch, 0, bytes, piece.stream), "preparing a scan");
    if (carry.position() > 0) {
      // The runtime has read pageable memory by the time that it returns.
      const std::vector<std::byte> table = carry.table();
      check_cuda(cudaMemcpyAsync(carried, table.data(), table.size(), cudaMemcpyHostToDevice,
                                 piece.stream),
                 "preparing a scan");
    }
    return {{carry.position(), carry.position() + leaf_count},
            tile_level,
            static_cast<Descriptor<T>*>(piece.scratch),
            reinterpret_cast<const T*>(carried),
            static_cast<T*>(piece.result),
            carry.initial()};
  }

  [[nodiscard]] Index tiles() const {
    return (leaves.last >> tile_level) - (leaves.first >> tile_level) + 1;
  }

  // The index-th node of a level in this block's tile.
  __device__ __forceinline__ Node part(int index, int level) const {
    const Index tile = ((leaves.first >> tile_level) + blockIdx.x) << tile_level;
    return {tile + (Index{index} << level), level};
  }

  // The carried node that holds a position before the leaves.
  __device__ __forceinline__ const T& carried_at(Index position) const {
    return carried[63 - __clzll(position ^ leaves.first)];
  }

  // Whether the node has a position whose prefix is needed.
  __device__ __forceinline__ bool needs(Node node) const {
    return node.range().last > leaves.first && node.first <= leaves.last;
  }

  __device__ __forceinline__ T* table_for(Node node) const {
    return node.range().contains(leaves.last) ? handed_on : nullptr;
  }

  // The prefix of the node that the calling warp holds, whose value is in its last lane. Every
  // thread of the block must call it, once.
  template <int WarpLevels, class Op>
  __device__ __forceinline__ Prefix<T> warp_prefix(const Op& op, const T& value) const {
    constexpr int warps = 1 << WarpLevels;
    __shared__ alignas(T) unsigned char room[warps * (sizeof(T) + sizeof(Prefix<T>))];
    T* values = reinterpret_cast<T*>(room);
    auto* prefixes = reinterpret_cast<Prefix<T>*>(values + warps);

    // Collect the warps' nodes.
    if (own_lane() == last_lane) values[own_warp()] = value;
    __syncthreads();
    // The first warp publishes while the last looks back, so that no descriptor waits for more than
    // it is made of.
    const Node node = part(own_lane() % warps, tile_level - WarpLevels);
    WarpSweeps<T, WarpLevels> sweeps;
    const auto sweep_up = [&] { return sweeps.up(op, leaves, node, values[own_lane() % warps]); };
    if (own_warp() == 0) publish(op, sweep_up());
    if (own_warp() == warps - 1) {
      const Prefix<T> prefix = tile_prefix(op);
      // Come down from the tile's prefix to each warp's.
      sweep_up();
      if (own_lane() < warps) {
        prefixes[own_lane()] =
            needs(node) ? sweeps.down(op, prefix, node.level, table_for(node)) : prefix;
      }
    }
    __syncthreads();
    return prefixes[own_warp()];
  }

 private:
  __device__ __forceinline__ Descriptor<T>& descriptor_of(Node node) const {
    Index at = (node.first >> node.level) - (leaves.first >> node.level);
#pragma unroll 1
    for (int level = tile_level; level < node.level; level += lane_levels) {
      at += tier_size(leaves.size(), level);
    }
    return descriptors[at];
  }

  // The lane's node among the 32 of a level that include this block's tile.
  __device__ __forceinline__ Node neighbour(int level) const {
    const Index number = part(0, 0).first >> level;
    return {(number - number % warp_size + own_lane()) << level, level};
  }

  __device__ __forceinline__ int digit(int level) const {
    return static_cast<int>(part(0, 0).first >> level) & (warp_size - 1);
  }

  // Fetches the lane's node if it lies before this block's tile.
  __device__ __forceinline__ void fetch(Node node, T& value) const {
    if (node.range().last <= leaves.first) {
      value = carried_at(node.first);
    } else if (own_lane() < digit(node.level)) {
      descriptor_of(node).await(value);
    }
  }

  // Publishes the tile's node, which the last lane holds, and each higher one that the tile ends.
  template <class Op>
  __device__ __forceinline__ void publish(const Op& op, T value) const {
    if (part(0, tile_level).range().last > leaves.last) return;
#pragma unroll 1
    for (int level = tile_level;; level += lane_levels) {
      if (own_lane() == last_lane) descriptor_of({part(0, 0).first, level}).write(value);
      if (digit(level) != warp_size - 1) return;
      const Node node = neighbour(level);
      fetch(node, value);
      value = WarpSweeps<T, lane_levels>().up(op, leaves, node, value);
    }
  }

  // The prefix of the tile, in every lane.
  template <class Op>
  __device__ __forceinline__ Prefix<T> tile_prefix(const Op& op) const {
    const Node tile = part(0, tile_level);
    Prefix<T> prefix = initial;
    if (tile.first == 0) return prefix;
    const int top = (63 - __clzll(tile.first) - tile_level) / lane_levels;
#pragma unroll 1
    for (int level = tile_level + top * lane_levels; level >= tile_level; level -= lane_levels) {
      if (digit(level) == 0) continue;
      const Node node = neighbour(level);
      T value = prefix.value;
      fetch(node, value);
      WarpSweeps<T, lane_levels> sweeps;
      sweeps.up(op, {leaves.first, tile.first}, node, value);
      if (own_lane() == digit(level)) prefix = sweeps.down(op, prefix, level, table_for(tile));
      prefix = {detail::shuffle(prefix.value, digit(level)), true};
    }
    return prefix;
  }
};

// The prefix of the node that each thread holds. Every thread of the block must call it, once.
template <int WarpLevels, class T, class Op>
__device__ __forceinline__ Prefix<T> thread_prefix(const LookBack<T>& look_back, const Op& op,
                                                   Node node, const T& value) {
  WarpSweeps<T, lane_levels> sweeps;
  const Prefix<T> prefix =
      look_back.template warp_prefix<WarpLevels>(op, sweeps.up(op, look_back.leaves, node, value));
  return look_back.needs(node) ? sweeps.down(op, prefix, node.level, look_back.table_for(node))
                               : prefix;
}

}  // namespace trine::detail
