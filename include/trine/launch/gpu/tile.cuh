// How a single-pass kernel holds its tile. A warp reads and writes rows of 32 neighbouring
// elements, and keeps them in shared memory so that each thread can work on a run of its own.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include <trine/launch/gpu/look_back.cuh>
#include <trine/launch/gpu/loop.cuh>

namespace trine::detail {

// The tile of a kernel whose threads take 2^ItemLevels elements each, and combine values of type T.
template <int ItemLevels, class T>
struct TileShape {
  static constexpr int item_levels = ItemLevels;
  static constexpr int warp_levels = gpu_tuning::scan_warp_levels(sizeof(T));
  static constexpr int level = item_levels + lane_levels + warp_levels;
  static constexpr int items = 1 << item_levels;
  static constexpr int warps = 1 << warp_levels;
  static constexpr int threads = warps * warp_size;
  static constexpr int registers = gpu_tuning::scan_registers(item_levels);
};

// A warp's elements in shared memory. Padding keeps both rows and runs free of bank conflicts.
template <class T, class Shape, int Items = Shape::items>
class WarpBuffer {
 public:
  __device__ __forceinline__ WarpBuffer() {
    constexpr int slots = padded(Items * warp_size);
    __shared__ alignas(T) unsigned char room[Shape::warps * slots * sizeof(T)];
    values_ = reinterpret_cast<T*>(room) + own_warp() * slots;
  }

  __device__ __forceinline__ T& operator[](int i) { return values_[padded(i)]; }
  __device__ __forceinline__ T* own_run() { return std::addressof((*this)[own_lane() * Items]); }
  __device__ __forceinline__ T& in_row(int row) {
    return values_[padded(row * warp_size) + padded(own_lane())];
  }

  // Writes the first `count`. Every lane must call it.
  __device__ __forceinline__ void copy_to(T* to, int count) {
    __syncwarp();
#pragma unroll 4
    for (int i = own_lane(); i < count; i += warp_size) to[i] = (*this)[i];
  }

 private:
  __host__ __device__ static constexpr int padded(int i) {
    return i + static_cast<int>(static_cast<unsigned>(i) / greater(Items, 4));
  }

  T* values_;
};

// With one element for each thread, which may be large, the thread keeps it, and where it belongs.
template <class T, class Shape>
class WarpBuffer<T, Shape, 1> {
 public:
  __device__ __forceinline__ T& operator[](int i) {
    index_ = i;
    return *own_run();
  }
  __device__ __forceinline__ T* own_run() { return room_.values; }
  __device__ __forceinline__ T& in_row(int /*row*/) { return *own_run(); }

  __device__ __forceinline__ void copy_to(T* to, int count) {
    if (index_ < count) to[index_] = *own_run();
  }

 private:
  Uninitialised<T> room_;
  int index_ = warp_size;
};

// Calls visit(row, value) for each of the warp's rows from position `first` on, in every lane. The
// value is what the body gives at the lane's position, or null if that is outside the piece.
template <class Shape, class Body, class Visit>
__device__ __forceinline__ void visit_rows(const Body& body, Index first, const Visit& visit) {
  using T = typename Body::Value;
  const Range all{first, first + Shape::items * warp_size};
  const Index own = first + own_lane();
  if (Shape::items > 1 && body.domain.positions.contains(all) &&
      (!Body::has_edges || (Body::rank == 1 && body.domain.interior.axes[0].contains(all)))) {
    // All rows are inside the piece and away from its edges, so several load at once.
    constexpr int batch =
        detail::lesser(Shape::items, gpu_tuning::rows_loaded_together(Body::rank));
#pragma unroll 1
    for (int row = 0; row < Shape::items; row += batch) {
      Position<Body::rank> positions[batch];
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        positions[k] = body.domain.locate(own + row * warp_size + k * warp_size);
        positions[k].interior = true;
      }
      Uninitialised<T, batch> room;
      detail::run_together(body, positions, room.values, std::make_integer_sequence<int, batch>{});
#pragma unroll
      for (int k = 0; k < batch; ++k) visit(row + k, std::addressof(room.values[k]));
    }
    return;
  }
#pragma unroll 1
  for (int row = 0; row < Shape::items; ++row) {
    const bool inside = body.domain.positions.contains(own + row * warp_size);
    Uninitialised<T> room;
    if (inside) room.values[0] = body(body.domain.locate(own + row * warp_size));
    visit(row, inside ? room.values : nullptr);
  }
}

template <class Shape, class Body, class Buffer>
__device__ __forceinline__ void load_rows(const Body& body, Index first, Buffer& buffer) {
  detail::visit_rows<Shape>(body, first, [&](int row, const typename Body::Value* value) {
    if (value != nullptr) buffer.in_row(row) = *value;
  });
  __syncwarp();
}

}  // namespace trine::detail
