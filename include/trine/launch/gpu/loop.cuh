// The GPU's loop over elements. A thread loads several elements before it computes any, which is
// what reaches the memory's bandwidth, whatever their type and alignment.
#pragma once

#include <bit>
#include <cstdint>
#include <utility>

#include <trine/launch/body.hpp>
#include <trine/launch/gpu/launch.cuh>
#include <trine/math/divisor.hpp>

namespace trine::detail {

using gpu_tuning::loop_threads;

// Runs the body at several positions: all loads, then all calls, then all stores.
template <class Body, int... K>
__device__ __forceinline__ void run_together(const Body& body,
                                             const Position<Body::rank> (&positions)[sizeof...(K)],
                                             typename Body::Value* values,
                                             std::integer_sequence<int, K...> /*each*/) {
  typename Body::Item items[] = {body.cursors.load(positions[K])...};
  // Otherwise nvcc sinks each load below the branch of the division or square root before it.
  asm volatile("" ::: "memory");
  if constexpr (std::is_void_v<typename Body::Value>) {
    (body.call(items[K]), ...);
  } else {
    (void(values[K] = body.call(items[K])), ...);
  }
  // The addresses of many outputs would take a third of such a kernel's instructions.
  if constexpr (Body::rank > 1 && decltype(Body::cursors)::pattern.has_many_outputs()) {
    if (body.domain.outputs_agree) {
      (body.cursors.store(SharedLinePosition<Body::rank>{positions[K]}, items[K]), ...);
      return;
    }
  }
  (body.cursors.store(positions[K], items[K]), ...);
}

// Runs Count positions together, `step` apart along an axis.
template <int Count, class Body>
__device__ __forceinline__ void run_group(const Body& body, const Position<Body::rank>& first,
                                          int axis, Index step) {
  Position<Body::rank> positions[Count];
#pragma unroll
  for (int k = 0; k < Count; ++k) {
    positions[k] = first;
    positions[k].at[axis] += k * step;
  }
  detail::run_together(body, positions, nullptr, std::make_integer_sequence<int, Count>{});
}

// Runs `count` positions, `step` apart along an axis, leaving out those at or beyond `limit`.
template <int Count, class Body>
__device__ __forceinline__ void run_strided(const Body& body, Position<Body::rank> position,
                                            int axis, Index step, int count, Index limit) {
  if constexpr (Count == 1) count = 1;  // spares the loop and its registers
  Position<Body::rank> last = position;
  last.at[axis] += (Count - 1) * step;
  const bool unchecked =
      !Body::has_edges || (body.domain.is_interior(position) && body.domain.is_interior(last));
  if (Count > 1 && count == Count && last.at[axis] < limit && unchecked) {
    position.interior = true;
    detail::run_group<Count>(body, position, axis, step);
    return;
  }
#pragma unroll 1
  for (; count > 0 && position.at[axis] < limit; --count, position.at[axis] += step) {
    position.interior = !Body::has_edges || body.domain.is_interior(position);
    body(position);
  }
}

// Count is how many elements a thread takes in a large call, and `count` how many in this one.
template <int Count, class Body>
__global__ void __launch_bounds__(loop_threads)
    flat_kernel(const __grid_constant__ Body body, int count) {
  detail::await_earlier_kernels();
  Position<Body::rank> position;
  position.at[Body::rank - 1] =
      body.domain.positions.first + Index{blockIdx.x} * (loop_threads * count) + threadIdx.x;
  detail::run_strided<Count>(body, position, Body::rank - 1, loop_threads, count,
                             body.domain.positions.last);
}

// Runs a stencil down one column of `count` lines, with only the checks that each line needs. A
// warp keeps together: if one lane is near the end of the line, all of them check their column.
template <int Count, int Axis, class Body>
__device__ __forceinline__ void run_column(const Body& body, Position<Body::rank> position,
                                           int count) {
  const Range* interior = body.domain.interior.axes;
  const auto lines_before = [&](Index line) {
    return static_cast<int>(
        detail::lesser(detail::greater(line - position.at[Axis], Index{0}), Index{count}));
  };
  const int inner_first = lines_before(interior[Axis].first);
  const int inner_last =
      body.domain.is_interior(position, Axis) ? lines_before(interior[Axis].last) : 0;
  bool is_inner = true;
#pragma unroll
  for (int axis = Axis + 1; axis < Body::rank; ++axis)
    is_inner = is_inner && interior[axis].contains(position.at[axis]);
  const bool inner_columns = __all_sync(__activemask(), is_inner);
#pragma unroll 1
  for (int done = 0; done < count;) {
    Position<Body::rank> next = position;
    next.at[Axis] += done;
    if (done < inner_first || done >= inner_last) {
      body(next);
      ++done;
      continue;
    }
    next.inner_axes = Axis + 1;
    if (Count > 1 && done + Count > inner_last) {
      body(next);
      ++done;
    } else if (inner_columns) {
      next.interior = true;
      detail::run_group<Count>(body, next, Axis, 1);
      done += Count;
    } else {
      detail::run_group<Count>(body, next, Axis, 1);
      done += Count;
    }
  }
}

// Starts the trip from memory for later rows. The lanes of a warp share out the `count` lines.
template <int Axis, class Body>
__device__ __forceinline__ void prefetch_lines(const Body& body, Position<Body::rank> position,
                                               int count) {
  position.at[Axis] += threadIdx.x & (count - 1);
  body.cursors.template visit_address<AddressUse::Leading>(
      position, [](const void* address, Index /*step*/) {
        asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
      });
}

// The piece as planes of lines of columns, and how many tiles cover each plane. Lines are counted
// on `Axis`, planes on all the axes before it, and columns on the one or two after it.
template <int Axis>
struct Tiling {
  Range planes;
  Range lines;
  Index columns;
  math::Divisor<unsigned> across;
  math::Divisor<unsigned> down;
  math::Divisor<unsigned> channels;  // the last extent, if columns are counted on two axes
  math::Divisor<std::uint64_t> plane_extents[greater(Axis - 1, 1)];  // from axis 1
  unsigned slabs;
  Index start;     // the first tile's first line, which may be before the piece's
  Index ahead;     // by how many rows a stencil prefetches
  Index last_row;  // of the piece
};

template <class Body>
inline constexpr gpu_tuning::TileTuning tile_tuning_of =
    gpu_tuning::tile_tuning(sizeof(typename Body::Item),
                            Body::has_edges&& decltype(Body::cursors)::pattern.has_many_outputs());

// A thread takes one column of `count` neighbouring lines, so that a stencil's loads are shared.
template <int Count, int Axis, class Body>
__global__ void __launch_bounds__(tile_tuning_of<Body>.threads,
                                  tile_tuning_of<Body>.least_resident_blocks)
    tiled_kernel(const __grid_constant__ Body body, int count,
                 const __grid_constant__ Tiling<Axis> tiling) {
  detail::await_earlier_kernels();

  // Find the thread's column, first line and plane from the number of its tile.
  const unsigned row_of_tiles = blockIdx.x / tiling.across;
  unsigned slab = Axis > 0 ? row_of_tiles / tiling.down : 0;
  const Index column =
      Index{blockIdx.x - row_of_tiles * tiling.across.value()} * blockDim.x + threadIdx.x;
  if (column >= tiling.columns) return;
  Position<Body::rank> position;
  position.at[Axis + 1] = column;
  if constexpr (Axis + 2 < Body::rank) {
    position.at[Axis + 1] = static_cast<unsigned>(column) / tiling.channels;
    position.at[Axis + 2] = column - position.at[Axis + 1] * tiling.channels.value();
  }
  Index& line = position.at[Axis];
  line = tiling.start +
         (Index{row_of_tiles - slab * tiling.down.value()} * blockDim.y + threadIdx.y) * count;
  if constexpr (Axis > 0) {
    // The last plane is all edge and so slow. It goes first, where other work hides it.
    if constexpr (Body::has_edges) slab = (slab == 0 ? tiling.slabs : slab) - 1;
    Index plane = tiling.planes.first + Index{slab} * blockDim.z + threadIdx.z;
    if (plane >= tiling.planes.last) return;
#pragma unroll
    for (int axis = Axis - 1; axis > 0; --axis) {
      const auto outer =
          static_cast<Index>(static_cast<std::uint64_t>(plane) / tiling.plane_extents[axis - 1]);
      position.at[axis] = plane - outer * body.domain.extents[axis];
      plane = outer;
    }
    position.at[0] = plane;
  }

  // Run its lines. A stencil first cuts them to the piece, and asks for the rows of a later tile.
  if constexpr (Body::has_edges) {
    const Range lines = detail::intersection({line, line + count}, tiling.lines);
    if (lines.empty()) return;
    line = lines.first;
    if constexpr (tile_tuning_of<Body>.prefetches) {
      Position<Body::rank> later = position;
      later.at[0] += tiling.ahead;
      if (later.at[0] < tiling.last_row) detail::prefetch_lines<Axis>(body, later, count);
    }
    detail::run_column<Count, Axis>(body, position, static_cast<int>(lines.size()));
  } else {
    detail::run_strided<Count>(body, position, Axis, 1, count, tiling.lines.last);
  }
}

// The least power of two that covers `wanted`, up to `most`.
inline Index threads_for(Index wanted, Index most) {
  return static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(lesser(wanted, most))));
}

// The threads of a tile: columns first, so that loads coalesce, and then groups of lines and
// planes. `depth` planes are kept for the last.
inline dim3 tile_threads(const gpu_tuning::TileTuning& tuning, Index columns, Index groups,
                         Index planes, Index depth) {
  constexpr Index cuda_most_z = 64;
  const Index least_groups = lesser(groups, Index{tuning.least_line_groups});
  const Index x = threads_for(columns, tuning.threads / greater(depth, least_groups));
  const Index y = threads_for(groups, tuning.threads / (x * depth));
  const Index z = threads_for(planes, lesser(tuning.threads / (x * y), cuda_most_z));
  return {static_cast<unsigned>(x), static_cast<unsigned>(y), static_cast<unsigned>(z)};
}

// A stencil's tiles line up with its first inner line, so that the groups after it are whole.
inline Index first_tile_line(Index first_line, Index first_inner_line, int count) {
  const Index outer = first_inner_line - first_line;
  return first_line - (outer > 0 ? (count - outer % count) % count : 0);
}

inline Index prefetch_rows(Index row_size) {
  return greater(gpu_tuning::prefetch_elements / row_size, gpu_tuning::least_prefetch_rows);
}

template <int Count, int Axis, class Body>
void launch_tiled(Piece& piece, const Body& body, int count) {
  const Index* extents = body.domain.extents;
  const Index channels = Axis + 2 < Body::rank ? extents[Body::rank - 1] : 1;
  const Index columns = extents[Axis + 1] * channels;
  const Range lines = Axis > 0 ? Range{0, extents[Axis]} : piece.rows;
  const Index size = body.domain.positions.size();
  const Index plane_size = lines.size() * columns;
  const Range planes = Axis > 0 ? Range{body.domain.positions.first / plane_size,
                                        body.domain.positions.last / plane_size}
                                : Range{0, 1};

  constexpr bool volume_stencil = Body::has_edges && Axis > 0 && Count > 1;
  if (volume_stencil && size >= gpu_tuning::large_volume) count *= 2;
  const Index depth = volume_stencil ? threads_for(planes.size(), gpu_tuning::stencil_planes) : 1;

  const Index start =
      detail::first_tile_line(lines.first, body.domain.interior.axes[Axis].first, count);
  const Index groups = divide_up(lines.last - start, Index{count});
  const Index wide = body.domain.crosses ? lesser(columns, gpu_tuning::crossing_columns) : columns;
  const dim3 threads =
      detail::tile_threads(tile_tuning_of<Body>, wide, groups, planes.size(), depth);

  const Index across = divide_up(columns, Index{threads.x});
  const Index down = divide_up(groups, Index{threads.y});
  const Index slabs = divide_up(planes.size(), Index{threads.z});
  Tiling<Axis> tiling{planes,
                      lines,
                      columns,
                      math::Divisor<unsigned>(across),
                      math::Divisor<unsigned>(down),
                      math::Divisor<unsigned>(channels),
                      {math::Divisor<std::uint64_t>()},
                      static_cast<unsigned>(slabs),
                      start,
                      prefetch_rows(size / piece.rows.size()),
                      piece.rows.last};
  for (int axis = 1; axis < Axis; ++axis)
    tiling.plane_extents[axis - 1] = math::Divisor<std::uint64_t>(extents[axis]);
  detail::launch<Start::Early>(piece, tiled_kernel<Count, Axis, Body>, across * down * slabs,
                               threads, 0, body, count, tiling);
}

template <bool HasInnerLoops, class Body>
void cuda_for_each(Piece& piece, const Body& body) {
  constexpr int last = Body::rank - 1;
  constexpr AccessPattern pattern = decltype(body.cursors)::pattern;
  constexpr bool loops_over_table =
      HasInnerLoops && !Body::has_edges && pattern.streams >= any_streams;
  constexpr int most =
      gpu_tuning::elements_per_thread(sizeof(typename Body::Item), Body::has_edges && last > 0,
                                      pattern.has_many_outputs(), loops_over_table);
  const Index size = body.domain.positions.size();
  const int count = size >= gpu_tuning::many_elements ? most : 1;
  if constexpr (Body::flattens) {
    if (body.domain.flat) {
      detail::launch<Start::Early>(piece, flat_kernel<most, Body>,
                                   divide_up(size, Index{loop_threads} * count), loop_threads, 0,
                                   body, count);
      return;
    }
  }
  if constexpr (last > 1) {
    // A warp takes a short last axis together with the one before it, so that its loads coalesce.
    const Index* extents = body.domain.extents;
    const Index columns = extents[last - 1] * extents[last];
    if (extents[last] < warp_size && columns >= warp_size && columns <= INT32_MAX &&
        !body.domain.crosses)
      return detail::launch_tiled<most, last - 2>(piece, body, count);
  }
  if constexpr (last > 0) detail::launch_tiled<most, last - 1>(piece, body, count);
}

}  // namespace trine::detail
