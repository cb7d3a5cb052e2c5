// Packs the marked elements of a piece in one GPU pass.
#pragma once

#include <trine/launch/gpu/tile.cuh>
#include <trine/launch/packing.hpp>

namespace trine::detail {

template <class T>
using SelectShape = TileShape<run_level(sizeof(T)), Index>;

// The look-back counts marks, and its leaves are the piece's positions counted from 0.
template <class Body, class T>
__global__ void __maxnreg__(SelectShape<T>::registers)
    select_kernel(const __grid_constant__ Body body,
                  const __grid_constant__ LookBack<Index> look_back, T* to, Index* total) {
  using Shape = SelectShape<T>;
  const Node rows = look_back.part(own_warp(), Shape::item_levels + lane_levels);

  // Each warp packs the marked elements of its rows in shared memory.
  WarpBuffer<T, Shape> buffer;
  int count = 0;
  detail::visit_rows<Shape>(body, body.domain.positions.first + rows.first,
                            [&](int /*row*/, const Marked<T>* element) {
                              const bool is_marked = element != nullptr && element->is_marked;
                              const unsigned marks = __ballot_sync(all_lanes, is_marked);
                              if (is_marked) buffer[count + set_below(marks)] = element->value;
                              count += __popc(marks);
                            });
  // The look-back tells how many come before them, which is where they go.
  const auto add = [](Index a, Index b) { return a + b; };
  const Index before = look_back.template warp_prefix<Shape::warp_levels>(add, count).value;
  if (!look_back.needs(rows)) return;
  buffer.copy_to(to + before, count);
  if (own_lane() == 0 && rows.range().contains(look_back.leaves.last)) *total = before + count;
}

template <class T>
std::size_t select_scratch_bytes(Index count) {
  return LookBack<Index>::scratch_bytes(count, SelectShape<T>::level, 0);
}

// The body gives Marked<T>. The piece's result receives the count.
template <class Body, class T>
void cuda_select(Piece& piece, const Body& body, T* to) {
  auto look_back = LookBack<Index>::open(piece, Carry<Index>({0, true}),
                                         body.domain.positions.size(), SelectShape<T>::level);
  Index* total = std::exchange(look_back.handed_on, nullptr);
  detail::launch(piece, select_kernel<Body, T>, look_back.tiles(), SelectShape<T>::threads, 0, body,
                 look_back, to, total);
}

}  // namespace trine::detail
