// The GPU's loop over elements. A thread loads several elements before it computes any, which is
// what reaches the memory's bandwidth, whatever their type and alignment.
#pragma once

#include <bit>
#include <cstdint>
#include <utility>

#include <trine/backend/body.hpp>
#include <trine/backend/cuda_launch.cuh>

namespace trine::detail {

inline constexpr int loop_threads = 256;

// Runs the body at several positions: all loads, then all calls, then all stores.
template <class Body, int... K>
__device__ __forceinline__ void run_together(const Body& body,
                                             const Position (&positions)[sizeof...(K)],
                                             typename Body::Value* values,
                                             std::integer_sequence<int, K...> /*each*/) {
  typename Body::Item items[] = {body.cursors.load(positions[K])...};
  // Otherwise nvcc sinks each load below the branch of the division or square root before it.
  asm volatile("" ::: "memory");
  if constexpr (std::is_void_v<typename Body::Value>) {
    (body.call(items[K]), ...);
  } else {
    ((values[K] = body.call(items[K])), ...);
  }
  (body.cursors.store(positions[K], items[K]), ...);
}

// Runs `count` positions, `step` apart along an axis, leaving out those at or beyond `limit`.
template <int Count, class Body>
__device__ __forceinline__ void run_strided(const Body& body, Position position, int axis,
                                            Index step, int count, Index limit) {
  Position last = position;
  last.at[axis] += (Count - 1) * step;
  const bool unchecked =
      !Body::has_edges || (body.domain.is_interior(position) && body.domain.is_interior(last));
  if (Count > 1 && count == Count && last.at[axis] < limit && unchecked) {
    Position positions[Count];
#pragma unroll
    for (int k = 0; k < Count; ++k) {
      positions[k] = position;
      positions[k].at[axis] += k * step;
      positions[k].interior = true;
    }
    run_together(body, positions, nullptr, std::make_integer_sequence<int, Count>{});
    return;
  }
#pragma unroll 1
  for (; count > 0 && position.at[axis] < limit; --count, position.at[axis] += step) {
    position.interior = !Body::has_edges || body.domain.is_interior(position);
    body(position);
  }
}

// How many elements a thread takes in a large call.
template <class Body>
inline constexpr int elements_per_thread = sizeof(typename Body::Item) > 256
                                               ? 1
                                               : (Body::has_edges&& Body::rank > 1 ? 8 : 4);

template <class Body>
__global__ void __launch_bounds__(loop_threads)
    flat_kernel(const __grid_constant__ Body body, int count) {
  Position position;
  position.at[Body::rank - 1] =
      body.domain.positions.first + Index{blockIdx.x} * (loop_threads * count) + threadIdx.x;
  run_strided<elements_per_thread<Body>>(body, position, Body::rank - 1, loop_threads, count,
                                         body.domain.positions.last);
}

// The piece as planes of lines of columns, and how many tiles cover each plane.
struct Tiling {
  Range planes;
  Range lines;
  unsigned across;
  unsigned down;
};

// A thread takes one column of neighbouring lines, so that a stencil's loads are shared.
template <class Body>
__global__ void __launch_bounds__(loop_threads)
    tiled_kernel(const __grid_constant__ Body body, int count, Tiling tiling) {
  constexpr int last_axis = Body::rank - 1;
  const unsigned row_of_tiles = blockIdx.x / tiling.across;
  const unsigned slab = Body::rank == 3 ? row_of_tiles / tiling.down : 0;
  Position position;
  position.at[last_axis] = Index{blockIdx.x % tiling.across} * blockDim.x + threadIdx.x;
  position.at[last_axis - 1] =
      tiling.lines.first +
      (Index{row_of_tiles - slab * tiling.down} * blockDim.y + threadIdx.y) * count;
  if constexpr (Body::rank == 3) {
    position.at[0] = tiling.planes.first + Index{slab} * blockDim.z + threadIdx.z;
    if (position.at[0] >= tiling.planes.last) return;
  }
  if (position.at[last_axis] >= body.domain.extents[last_axis]) return;
  run_strided<elements_per_thread<Body>>(body, position, last_axis - 1, 1, count,
                                         tiling.lines.last);
}

// The least power of two that covers `wanted`, up to `most`.
inline Index threads_for(Index wanted, Index most) {
  return static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(lesser(wanted, most))));
}

template <class Body>
void launch_tiled(Piece& piece, const Body& body, int count) {
  const Index columns = body.domain.extents[Body::rank - 1];
  const Range planes = Body::rank == 3 ? piece.rows : Range{0, 1};
  const Range lines = Body::rank == 3 ? Range{0, body.domain.extents[1]} : piece.rows;
  const Index groups = divide_up(lines.size(), Index{count});
  const Index x = threads_for(columns, groups > 1 ? loop_threads / 2 : loop_threads);
  const Index y = threads_for(groups, loop_threads / x);
  const Index z = threads_for(planes.size(), lesser(loop_threads / (x * y), Index{64}));
  const Index across = divide_up(columns, x);
  const Index down = divide_up(groups, y);
  launch(piece, tiled_kernel<Body>, across * down * divide_up(planes.size(), z),
         dim3(static_cast<unsigned>(x), static_cast<unsigned>(y), static_cast<unsigned>(z)), 0,
         body, count,
         Tiling{planes, lines, static_cast<unsigned>(across), static_cast<unsigned>(down)});
}

template <class Body>
void cuda_for_each(Piece& piece, const Body& body) {
  const Index size = body.domain.positions.size();
  const int count = size >= many_elements ? elements_per_thread<Body> : 1;
  if constexpr (Body::rank == 1 || Body::flattens) {
    if (body.domain.flat) {
      launch(piece, flat_kernel<Body>, divide_up(size, Index{loop_threads} * count), loop_threads,
             0, body, count);
      return;
    }
  }
  if constexpr (Body::rank > 1) launch_tiled(piece, body, count);
}

}  // namespace trine::detail
