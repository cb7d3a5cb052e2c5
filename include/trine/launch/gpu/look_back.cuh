// The prefixes of prefix.hpp in one GPU pass. Each block takes a tile and posts its node on a
// board. The last tile of 32 posts their node one floor up, and so on. A block reads at most 31
// posts on each floor and combines them in the order of the tree, so timing cannot change a bit.
// A block waits only for blocks with lower numbers, which the GPU has started before it.
#pragma once

#include <cstddef>
#include <vector>

#include <trine/launch/gpu/launch.cuh>
#include <trine/order/prefix.hpp>

namespace trine::detail {

// A value on the board. Each word has four of its bytes and a mark, so no fence is needed.
template <class T>
struct Post {
  static constexpr int count = static_cast<int>((sizeof(T) + 3) / 4);
  static constexpr unsigned long long mark = 1ULL << 32;

  volatile unsigned long long words[count];

  __device__ __forceinline__ void write(const T& value) {
    unsigned parts[count];
    parts[count - 1] = 0;
    memcpy(parts, &value, sizeof(T));
#pragma unroll(count <= 16 ? count : 1)
    for (int i = 0; i < count; ++i) words[i] = mark | parts[i];
  }

  __device__ __forceinline__ void await(T& value) const {
    unsigned parts[count];
    for (;;) {
      unsigned long long marked = mark;
#pragma unroll(count <= 16 ? count : 1)
      for (int i = 0; i < count; ++i) {
        const unsigned long long word = words[i];
        marked &= word;
        parts[i] = static_cast<unsigned>(word);
      }
      if (marked != 0) break;
#if __CUDA_ARCH__ >= 700
      __nanosleep(100);
#endif
    }
    memcpy(&value, parts, sizeof(T));
  }
};

// The lanes of a warp hold neighbouring nodes. They climb to the node over 2^Levels of them, which
// ends up in their last lane, and each keeps the left halves that it met for the way down.
template <class T, int Levels>
class LaneTree {
 public:
  // Only nodes that end inside `leaves`, or with them, are combined. One that ends earlier keeps
  // the value of the carried node that it lies in, and a later one is never used.
  template <class Op>
  __device__ __forceinline__ T climb(const Op& op, Range leaves, Node node, T value) {
    constexpr int lanes = 1 << Levels;
    const int index = own_lane() % lanes;
    const auto nodes_before = [&](Index position) {
      const Index count = (position >> node.level) - (node.first >> node.level) + index;
      return static_cast<int>(lesser(greater(count, Index{0}), Index{lanes}));
    };
    const int first = nodes_before(leaves.first);
    const int last = nodes_before(leaves.last);
#pragma unroll(unrolled)
    for (int step = 0; step < Levels; ++step) {
      const int end = index | ((2 << step) - 1);
      const T left = shuffle(value, own_lane() - index + end - (1 << step));
      halves_.values[step] = left;
      if (index == end && first <= end && end < last) value = op(left, value);
    }
    return value;
  }

  // From the prefix of the whole to that of the lane's node. The nodes that it takes in also go to
  // their levels in `table`, unless that is null.
  template <class Op>
  __device__ __forceinline__ Prefix<T> descend(const Op& op, Prefix<T> prefix, int level,
                                               T* table) const {
#pragma unroll(unrolled)
    for (int step = Levels - 1; step >= 0; --step) {
      if (!is_upper(step)) continue;
      prefix = prefix.then(op, halves_.values[step]);
      if (table != nullptr) table[level + step] = halves_.values[step];
    }
    return prefix;
  }

 private:
  static constexpr int unrolled = sizeof(T) <= 64 ? lane_levels : 1;

  __device__ __forceinline__ static bool is_upper(int step) {
    return (own_lane() >> step & 1) != 0;
  }

  Uninitialised<T, greater(Levels, 1)> halves_;
};

// What the blocks of one launch share. The tiles cover the leaves and the position after them,
// whose prefix is made of the nodes that the next piece needs.
template <class T>
struct Chain {
  Range leaves;
  int tile_level;
  Post<T>* board;
  const T* carried;  // Carry::table at leaves.first
  T* handed_on;      // receives Carry::table at leaves.last, unless it is null
  Prefix<T> initial;

  // Counts the posts that a floor may need.
  __host__ __device__ static Index posts(Index leaf_count, int level) {
    return (leaf_count >> level) + 2;
  }

  static std::size_t board_bytes(Index leaf_count, int tile_level) {
    Index count = 0;
    for (int level = tile_level; level < 63; level += lane_levels) {
      count += posts(leaf_count, level);
    }
    return divide_up(static_cast<std::size_t>(count) * sizeof(Post<T>), alignof(T)) * alignof(T);
  }

  // For a piece that ends at or before position `end`.
  static std::size_t scratch_bytes(Index leaf_count, int tile_level, Index end) {
    return board_bytes(leaf_count, tile_level) + Carry<T>::table_bytes(end);
  }

  // Prepares the piece's scratch for `leaf_count` leaves after the carry.
  static Chain open(Piece& piece, const Carry<T>& carry, Index leaf_count, int tile_level) {
    const std::size_t bytes = board_bytes(leaf_count, tile_level);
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
            static_cast<Post<T>*>(piece.scratch),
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
    if (own_lane() == warp_size - 1) values[own_warp()] = value;
    __syncthreads();
    // One warp posts while another reads, so that no post waits for more than it is made of.
    const Node node = part(own_lane() % warps, tile_level - WarpLevels);
    LaneTree<T, WarpLevels> tree;
    const auto climb = [&] { return tree.climb(op, leaves, node, values[own_lane() % warps]); };
    if (own_warp() == 0) post(op, climb());
    if (own_warp() == warps - 1) {
      const Prefix<T> prefix = look_back(op);
      climb();
      if (own_lane() < warps) {
        prefixes[own_lane()] =
            needs(node) ? tree.descend(op, prefix, node.level, table_for(node)) : prefix;
      }
    }
    __syncthreads();
    return prefixes[own_warp()];
  }

 private:
  __device__ __forceinline__ Post<T>& post_of(Node node) const {
    Index at = (node.first >> node.level) - (leaves.first >> node.level);
#pragma unroll 1
    for (int level = tile_level; level < node.level; level += lane_levels) {
      at += posts(leaves.size(), level);
    }
    return board[at];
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
      post_of(node).await(value);
    }
  }

  // Posts the tile's node, which the last lane holds, and each higher one that the tile ends.
  template <class Op>
  __device__ __forceinline__ void post(const Op& op, T value) const {
    if (part(0, tile_level).range().last > leaves.last) return;
#pragma unroll 1
    for (int level = tile_level;; level += lane_levels) {
      if (own_lane() == warp_size - 1) post_of({part(0, 0).first, level}).write(value);
      if (digit(level) != warp_size - 1) return;
      const Node node = neighbour(level);
      fetch(node, value);
      value = LaneTree<T, lane_levels>().climb(op, leaves, node, value);
    }
  }

  // The prefix of the tile, in every lane.
  template <class Op>
  __device__ __forceinline__ Prefix<T> look_back(const Op& op) const {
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
      LaneTree<T, lane_levels> tree;
      tree.climb(op, {leaves.first, tile.first}, node, value);
      if (own_lane() == digit(level)) prefix = tree.descend(op, prefix, level, table_for(tile));
      prefix = {shuffle(prefix.value, digit(level)), true};
    }
    return prefix;
  }
};

// The prefix of the node that each thread holds. Every thread of the block must call it, once.
template <int WarpLevels, class T, class Op>
__device__ __forceinline__ Prefix<T> thread_prefix(const Chain<T>& chain, const Op& op, Node node,
                                                   const T& value) {
  LaneTree<T, lane_levels> tree;
  const Prefix<T> prefix =
      chain.template warp_prefix<WarpLevels>(op, tree.climb(op, chain.leaves, node, value));
  return chain.needs(node) ? tree.descend(op, prefix, node.level, chain.table_for(node)) : prefix;
}

}  // namespace trine::detail
