// Packs what a predicate does not erase, in place and in several arrays at once, in one GPU pass.
#pragma once

#include <cstddef>
#include <utility>

#include <trine/core/tuple.hpp>
#include <trine/launch/gpu/tile.cuh>

namespace trine::detail {

template <class... Ts>
using EraseShape = TileShape<gpu_tuning::erase_item_levels((0 + ... + sizeof(Ts))), Index>;

// A thread's elements of each array.
template <class Sequence, class... Ts>
struct HeldRecords;

template <std::size_t... Nth, class... Ts>
struct HeldRecords<std::index_sequence<Nth...>, Ts...> {
  using Shape = EraseShape<Ts...>;
  using Arrays = Tuple<Ts*...>;

  __device__ __forceinline__ void load(int item, const Arrays& from, Index position) {
    (static_cast<void>(detail::member<Nth>(held).values[item] =
                           detail::member<Nth>(from)[position]),
     ...);
  }
  __device__ __forceinline__ void store(int item, const Arrays& to, Index position) const {
    (static_cast<void>(detail::member<Nth>(to)[position] = detail::member<Nth>(held).values[item]),
     ...);
  }

  Tuple<Uninitialised<Ts, Shape::items>...> held;
};

// A tile holds its elements before it publishes its count. So by the time that a tile knows its
// place, all that it will overwrite has been read.
template <class Body, class Held>
__global__ void __launch_bounds__(Held::Shape::threads)
    erase_kernel(const __grid_constant__ Body erases,
                 const __grid_constant__ LookBack<Index> look_back,
                 const __grid_constant__ typename Held::Arrays arrays, Index* total) {
  using Shape = typename Held::Shape;
  const Range all = erases.domain.positions;
  const Node rows = look_back.part(own_warp(), Shape::item_levels + lane_levels);
  const Index own = all.first + rows.first + own_lane();

  // A lane beyond the end reads a position of its own tile, which no other has yet overwritten.
  Held held;
  unsigned keeps = 0;
  if (rows.first < all.size()) {
#pragma unroll
    for (int item = 0; item < Shape::items; ++item)
      held.load(item, arrays, lesser(own + item * warp_size, all.last - 1));
#pragma unroll
    for (int item = 0; item < Shape::items; ++item) {
      const Index position = own + item * warp_size;
      if (position < all.last && !erases(Position<1>{{position}})) keeps |= 1U << item;
    }
  }
  int count = 0;
#pragma unroll
  for (int item = 0; item < Shape::items; ++item)
    count += __popc(__ballot_sync(all_lanes, keeps >> item & 1));
  __threadfence();

  const auto add = [](Index a, Index b) { return a + b; };
  const Index before = look_back.template warp_prefix<Shape::warp_levels>(add, count).value;
  if (!look_back.needs(rows)) return;
  Index place = all.first + before;
#pragma unroll
  for (int item = 0; item < Shape::items; ++item) {
    const unsigned marks = __ballot_sync(all_lanes, keeps >> item & 1);
    if ((keeps >> item & 1) != 0) held.store(item, arrays, place + set_below(marks));
    place += __popc(marks);
  }
  if (own_lane() == 0 && rows.range().contains(look_back.leaves.last)) *total = before + count;
}

template <class... Ts>
std::size_t erase_scratch_bytes(Index count) {
  return LookBack<Index>::scratch_bytes(count, EraseShape<Ts...>::level, 0);
}

// The piece's result receives how many are kept.
template <class Body, class... Ts>
void cuda_erase(Piece& piece, const Body& erases, Ts*... arrays) {
  using Held = HeldRecords<std::index_sequence_for<Ts...>, Ts...>;
  auto look_back = LookBack<Index>::open(piece, Carry<Index>({0, true}),
                                         erases.domain.positions.size(), Held::Shape::level);
  Index* total = std::exchange(look_back.handed_on, nullptr);
  detail::launch(piece, erase_kernel<Body, Held>, look_back.tiles(), Held::Shape::threads, 0,
                 erases, look_back, typename Held::Arrays{{arrays}...}, total);
}

}  // namespace trine::detail
