// How a single-pass kernel holds its tile. A warp reads and writes rows of 32 neighbouring
// elements, and keeps them in shared memory so that each thread can work on a run of its own.
#pragma once

#include <cstddef>
#include <utility>

#include <trine/launch/gpu/look_back.cuh>
#include <trine/launch/gpu/loop.cuh>

namespace trine::detail {

// The tile of a kernel whose threads take 2^ItemLevels elements each, and combine values of type T.
template <int ItemLevels, class T>
struct TileShape {
  static constexpr int item_levels = ItemLevels;
  static constexpr int warp_levels = sizeof(T) <= 2048 ? 3 : 0;  // bounded by shared memory
  static constexpr int level = item_levels + lane_levels + warp_levels;
  static constexpr int items = 1 << item_levels;
  static constexpr int warps = 1 << warp_levels;
  static constexpr int threads = warps * warp_size;
  // A tile spends most of its life waiting, so speed comes from how many are under way. With 40
  // registers, shared memory sets that number.
  static constexpr int registers =
      item_levels == 5 ? 40 : (item_levels == 4 ? 48 : (item_levels > 0 ? 80 : 255));
};

// How many lower lanes have their bit set.
__device__ __forceinline__ int marks_below(unsigned marks) {
  return __popc(marks & ((1U << own_lane()) - 1));
}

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
  __device__ __forceinline__ T* own_run() { return &(*this)[own_lane() * Items]; }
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
  static_assert(Body::rank == 1 || !Body::has_edges);
  const Range all{first, first + Shape::items * warp_size};
  const Index own = first + own_lane();
  if (Shape::items > 1 && body.domain.positions.contains(all) &&
      (!Body::has_edges || body.domain.interior.axes[0].contains(all))) {
    // Locating a position of a higher rank takes much code.
    constexpr int batch = lesser(Shape::items, Body::rank == 1 ? 16 : 4);
#pragma unroll 1
    for (int row = 0; row < Shape::items; row += batch) {
      Position positions[batch];
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        positions[k] = body.domain.locate(own + row * warp_size + k * warp_size);
        positions[k].interior = true;
      }
      Uninitialised<T, batch> room;
      run_together(body, positions, room.values, std::make_integer_sequence<int, batch>{});
#pragma unroll
      for (int k = 0; k < batch; ++k) visit(row + k, &room.values[k]);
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
  visit_rows<Shape>(body, first, [&](int row, const typename Body::Value* value) {
    if (value != nullptr) buffer.in_row(row) = *value;
  });
  __syncwarp();
}

}  // namespace trine::detail
