// Sorts each row on the GPU. A few threads sort each short row, and list the others. A warp then
// sorts each medium row, and a block each tile of a long one. Passes of merges join a row's tiles.
#pragma once

#include <cstddef>
#include <cub/block/block_merge_sort.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <type_traits>

#include <trine/launch/gpu/histogram.cuh>
#include <trine/launch/gpu/sort.cuh>
#include <trine/launch/merge_part.hpp>

namespace trine::detail {

using gpu_tuning::row_sort_threads;
using gpu_tuning::short_row_threads;

// The part of a row from `start` that one warp or block takes.
struct RowTile {
  Range row;
  Index start;
};

// Rows that overlap, which only bad offsets give, may list more than there is room for.
struct TileList {
  DeviceCount* count;
  RowTile* tiles;
  Index room;

  __device__ __forceinline__ void add(Range row, Index tile_size) const {
    auto place = static_cast<Index>(
        atomicAdd(count, static_cast<DeviceCount>(divide_up(row.size(), tile_size))));
    for (Index start = row.first; start < row.last && place < room; start += tile_size)
      tiles[place++] = {row, start};
  }
  __device__ __forceinline__ Index size() const { return lesser(static_cast<Index>(*count), room); }
};

// What the kernels share. K is Opaque.
template <class K>
struct RowSort {
  static constexpr int items = gpu_tuning::row_sort_items(sizeof(K));
  static constexpr Index short_size = short_row_threads * items;
  static constexpr Index medium_size = warp_size * items;
  static constexpr Index tile_size = row_sort_threads * items;
  static constexpr std::size_t counter_bytes = 256;

  K* keys;
  K* spare;
  DeviceCount* longest;
  TileList medium;
  TileList tiles;

  static Index medium_room(Index count, Index longest_row) {
    return longest_row > short_size ? count / short_size : 0;
  }
  static Index tile_room(Index count, Index longest_row) {
    return longest_row > medium_size ? count / medium_size : 0;
  }
  static std::size_t spare_offset(Index count, Index longest_row) {
    const auto listed =
        static_cast<std::size_t>(medium_room(count, longest_row) + tile_room(count, longest_row));
    return counter_bytes * (1 + divide_up(listed * sizeof(RowTile), counter_bytes));
  }

  // Where a row lies while it consists of sorted runs of this size. It ends in `keys`.
  __device__ __forceinline__ K* holder(Range row, Index run) const {
    bool is_spare = false;
    for (; run < row.size(); run *= 2) is_spare = !is_spare;
    return is_spare ? spare : keys;
  }
};

template <int Threads>
__device__ __forceinline__ void sync_team() {
  Threads <= warp_size ? __syncwarp() : __syncthreads();
}

// Each team of threads sorts its own `count` keys. Every thread of a warp, or of a larger team,
// must call it. Keys pass through shared memory, so that a team reads and writes neighbours.
template <int Threads, class K, class Compare>
__device__ __forceinline__ void sort_in_team(const Compare& before, const K* from, K* to,
                                             int count) {
  constexpr int items = RowSort<K>::items;
  using Sorter = std::conditional_t<Threads <= warp_size,
                                    cub::WarpMergeSort<K, items, lesser(Threads, warp_size)>,
                                    cub::BlockMergeSort<K, Threads, items>>;
  __shared__ union Room {
    typename Sorter::TempStorage sorter;
    K keys[Threads * items];
  } rooms[row_sort_threads / Threads];
  Room& room = rooms[threadIdx.x / Threads];
  const auto thread = static_cast<int>(threadIdx.x % Threads);
  const auto each = [&](const auto& step) {
#pragma unroll
    for (int i = 0; i < items; ++i) step(i);
    detail::sync_team<Threads>();
  };

  K own[items] = {};
  each([&](int i) {
    if (const int at = i * Threads + thread; at < count) room.keys[at] = from[at];
  });
  each([&](int i) {
    if (const int at = thread * items + i; at < count) own[i] = room.keys[at];
  });
  if (count > 1) Sorter(room.sorter).StableSort(own, before, count, own[0]);
  detail::sync_team<Threads>();
  each([&](int i) { room.keys[thread * items + i] = own[i]; });
  each([&](int i) {
    if (const int at = i * Threads + thread; at < count) to[at] = room.keys[at];
  });
}

template <class K, class Compare, class Rows>
__global__ void __launch_bounds__(row_sort_threads)
    sort_short_rows_kernel(const __grid_constant__ Compare before,
                           const __grid_constant__ RowSort<K> sort,
                           const __grid_constant__ Rows rows, Range numbers) {
  const Index number =
      numbers.first + (Index{blockIdx.x} * row_sort_threads + threadIdx.x) / short_row_threads;
  Range row = number < numbers.last ? rows.checked_span(number) : Range{};
  if (row.size() > sort.short_size) {
    if (threadIdx.x % short_row_threads == 0) {
      (row.size() <= sort.medium_size ? sort.medium : sort.tiles).add(row, sort.tile_size);
      if (row.size() > sort.tile_size)
        ::atomicMax(sort.longest, static_cast<DeviceCount>(row.size()));
    }
    row = {};
  }
  if (!__any_sync(all_lanes, row.size() > 1)) return;
  K* keys = sort.keys + row.first;
  detail::sort_in_team<short_row_threads>(before, keys, keys, static_cast<int>(row.size()));
}

template <int Threads, class K, class Compare>
__global__ void __launch_bounds__(row_sort_threads)
    sort_tiles_kernel(const __grid_constant__ Compare before,
                      const __grid_constant__ RowSort<K> sort) {
  constexpr Index teams = row_sort_threads / Threads;
  const TileList& list = Threads == warp_size ? sort.medium : sort.tiles;
  for (Index i = blockIdx.x * teams + threadIdx.x / Threads; i < list.size();
       i += gridDim.x * teams) {
    const RowTile tile = list.tiles[i];
    const auto count = static_cast<int>(lesser(tile.row.last - tile.start, Index{sort.tile_size}));
    detail::sort_in_team<Threads>(before, sort.keys + tile.start,
                                  sort.holder(tile.row, sort.tile_size) + tile.start, count);
  }
}

// Merges each row's runs of this size in pairs. A block makes one tile of the result.
template <class K, class Compare>
__global__ void __launch_bounds__(row_sort_threads)
    merge_tiles_kernel(const __grid_constant__ Compare before,
                       const __grid_constant__ RowSort<K> sort, Index run) {
  constexpr int items = RowSort<K>::items;
  __shared__ K room[RowSort<K>::tile_size];
  __shared__ Index cuts[2][2];
  const auto thread = static_cast<int>(threadIdx.x);
  if (static_cast<Index>(*sort.longest) <= run) return;
  for (Index i = blockIdx.x; i < sort.tiles.size(); i += gridDim.x) {
    const auto [row, start] = sort.tiles.tiles[i];
    if (row.size() <= run) continue;
    const K* from = sort.holder(row, run);
    const auto count = static_cast<int>(detail::lesser(row.last - start, Index{sort.tile_size}));

    // Two threads find where the tile's keys start and end in each run.
    if (thread < 2) {
      const Index first = start - (start - row.first) % (2 * run);
      const Index middle = detail::lesser(first + run, row.last);
      MergePart part{{first, middle},
                     {middle, detail::lesser(middle + run, row.last)},
                     {start + thread * count, 0}};
      part.seek(before, from);
      cuts[thread][0] = part.left.first;
      cuts[thread][1] = part.right.first;
    }
    __syncthreads();
    const Index left = lesser(greater(cuts[1][0] - cuts[0][0], Index{0}), Index{count});
    for (int at = thread; at < count; at += row_sort_threads)
      room[at] = from[at < left ? cuts[0][0] + at : cuts[0][1] + at - left];
    __syncthreads();

    // Each thread merges its own few.
    const int own_first = lesser(thread * items, count);
    MergePart part{{0, left}, {left, count}, {own_first, count}};
    part.seek(before, room);
    K own[items] = {};
#pragma unroll
    for (int k = 0; k < items; ++k) {
      if (own_first + k < count) own[k] = room[part.take(before, room)];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < items; ++k) room[thread * items + k] = own[k];
    __syncthreads();
    K* to = sort.holder(row, 2 * run) + start;
    for (int at = thread; at < count; at += row_sort_threads) to[at] = room[at];
  }
}

template <class K>
std::size_t row_sort_scratch_bytes(Index keys, Index longest_row) {
  using Sort = RowSort<Opaque<K>>;
  return Sort::spare_offset(keys, longest_row) +
         (longest_row > Sort::tile_size ? static_cast<std::size_t>(keys) * sizeof(K) : 0);
}

template <class Compare, RowCursor Rows>
void cuda_sort_rows(Piece& piece, const Compare& compare, const Rows& rows) {
  using Key = std::remove_pointer_t<decltype(rows.data)>;
  using K = Opaque<Key>;
  using Sort = RowSort<K>;
  using Before = CompareOpaque<Key, Compare>;
  const Before before{compare};
  const Index count = rows.placed.size();
  const Index longest = rows.longest();
  auto* scratch = static_cast<std::byte*>(piece.scratch);
  auto* counters = static_cast<DeviceCount*>(piece.scratch);
  auto* listed = reinterpret_cast<RowTile*>(scratch + Sort::counter_bytes);
  const TileList medium{counters + 1, listed, Sort::medium_room(count, longest)};
  const TileList tiles{counters + 2, listed + medium.room, Sort::tile_room(count, longest)};
  K* spare = reinterpret_cast<K*>(scratch + Sort::spare_offset(count, longest));
  const Sort sort{detail::opaque(rows.data), spare - rows.placed.first, counters, medium, tiles};
  const auto blocks_for = [](const TileList& list) {
    return lesser(list.room, gpu_tuning::most_row_list_blocks);
  };

  if (medium.room > 0)
    detail::check_cuda(::cudaMemsetAsync(counters, 0, Sort::counter_bytes, piece.stream),
                       "sorting rows");
  detail::launch(piece, sort_short_rows_kernel<K, Before, Rows>,
                 divide_up(piece.rows.size(), Index{row_sort_threads / short_row_threads}),
                 row_sort_threads, 0, before, sort, rows, piece.rows);
  if (medium.room == 0) return;
  detail::launch(piece, sort_tiles_kernel<warp_size, K, Before>, blocks_for(medium),
                 row_sort_threads, 0, before, sort);
  if (tiles.room == 0) return;
  detail::launch(piece, sort_tiles_kernel<row_sort_threads, K, Before>, blocks_for(tiles),
                 row_sort_threads, 0, before, sort);
  for (Index run = Sort::tile_size; run < longest; run *= 2)
    detail::launch(piece, merge_tiles_kernel<K, Before>, blocks_for(tiles), row_sort_threads, 0,
                   before, sort, run);
}

}  // namespace trine::detail
