// A block on the GPU: a thread block, rounded up to whole warps so that every shuffle has 32 lanes.
#pragma once

#include <bit>
#include <cstddef>
#include <string>

#include <trine/core/error.hpp>
#include <trine/launch/block_grid.hpp>
#include <trine/launch/gpu/launch.cuh>
#include <trine/math/number.hpp>

namespace trine::detail {

template <class Threads>
inline constexpr int launched_threads = detail::divide_up(Threads::threads, warp_size) * warp_size;

// The shared memory of the collectives. A kernel that uses none of them does not pay for it.
__device__ __forceinline__ unsigned* exchange_room() {
  __shared__ unsigned room[gpu_tuning::exchange_words];
  return room;
}

// Every thread leaves its value in slot `to`, unless that is negative, and gets what slot `from`
// holds, or keeps its own if that is negative.
template <int SlotCount, class T>
__device__ __forceinline__ T block_exchange(T value, int to, int from) {
  constexpr int count = Words<T>::count;
  constexpr int at_once = lesser(count, gpu_tuning::exchange_words / SlotCount);
  unsigned* room = exchange_room();
  Words<T> words(value);
#pragma unroll(Words<T>::unrolled)
  for (int first = 0; first < count; first += at_once) {
    for (int i = 0; i < at_once && first + i < count; ++i) {
      if (to >= 0) room[i * SlotCount + to] = words.at[first + i];
    }
    __syncthreads();
    for (int i = 0; i < at_once && first + i < count; ++i) {
      if (from >= 0) words.at[first + i] = room[i * SlotCount + from];
    }
    __syncthreads();
  }
  words.copy_to(value);
  return value;
}

// jobs/thread_block.hpp says what each member must do.
template <class Threads>
class CudaTeam {
 public:
  template <class T>
  struct Slots {
    T value;

    __device__ __forceinline__ T& operator[](int /*thread*/) { return value; }
    __device__ __forceinline__ const T& operator[](int /*thread*/) const { return value; }
  };

  template <class F>
  __device__ __forceinline__ static void phase(const BlockBounds& box, const F& body) {
    enter();
    if (is_in(box)) body(self());
    __syncthreads();
  }

  template <class F>
  __device__ __forceinline__ static void stepped_phase(const BlockBounds& box, int steps,
                                                       const F& body) {
    phase(box, [&](Thread thread) {
      for (int step = 0; step < steps; ++step) body(thread, step);
    });
  }

  template <class T>
  __device__ __forceinline__ static void fill(Slots<T>& slots, const T& value) {
    slots.value = value;
  }

  template <class T, class Op, class F>
  __device__ __forceinline__ static T reduce(const BlockBounds& box, const Op& op, const F& value) {
    T own = gather<T>(box, value);
    return block_tree<false>(op, box.size(), own);
  }

  template <bool Exclusive, class T, class Op, class F, class Result>
  __device__ __forceinline__ static void scan(const BlockBounds& box, const Op& op,
                                              const T& initial, const F& value,
                                              Slots<Result>& result) {
    T prefix = gather<T>(box, value);
    block_tree<true>(op, box.size(), prefix);
    const int source = is_in(box) ? self().number_in(box.extents) - (Exclusive ? 1 : 0) : -1;
    if (Exclusive || has_gaps(box))
      prefix = detail::block_exchange<launched>(prefix, number(), source);
    if (source < 0) return;
    result.value =
        detail::convert<Result>(Exclusive ? static_cast<T>(op(initial, prefix)) : prefix);
  }

  template <class T, class F>
  __device__ __forceinline__ static T broadcast(Thread source, const F& value) {
    enter();
    const bool sends = number() == Threads::number(source);
    return detail::block_exchange<1>(sends ? static_cast<T>(value(source)) : T{}, sends ? 0 : -1,
                                     0);
  }

  template <class F>
  __device__ __forceinline__ static bool any(const BlockBounds& box, const F& flag) {
    enter();
    return __syncthreads_or(is_in(box) && flag(self())) != 0;
  }

  template <class F>
  __device__ __forceinline__ static Ballot<Threads::threads> ballot(const BlockBounds& box,
                                                                    const F& flag) {
    enter();
    const unsigned own = __ballot_sync(all_lanes, is_in(box) && flag(self()));
    const unsigned word =
        detail::block_exchange<warps>(own, own_lane() == 0 ? own_warp() : -1, own_lane() % warps);
    Ballot<Threads::threads> result;
#pragma unroll
    for (int i = 0; i < warps; ++i) result.words[i] = shuffle(word, i);
    return result;
  }

 private:
  static constexpr int launched = launched_threads<Threads>;
  static constexpr int warps = launched / warp_size;

  __device__ __forceinline__ static int number() { return static_cast<int>(threadIdx.x); }

  __device__ __forceinline__ static Thread self() {
    __builtin_assume(threadIdx.x < launched);
    return Threads::thread(threadIdx.x);
  }

  __device__ __forceinline__ static bool is_in(const BlockBounds& box) {
    return self().within(box.extents);
  }

  // The code before a phase may read what the phase overwrites, so every thread must be past it.
  __device__ __forceinline__ static void enter() { __syncthreads(); }

  // Whether the box's threads are not simply the block's first.
  __device__ __forceinline__ static bool has_gaps(const BlockBounds& box) {
    return Threads::rank > 1 &&
           (box.extents[1] != Threads::extent(1) || box.extents[2] != Threads::extent(2));
  }

  // Gives the block's first threads the values of the box's, in row-major order.
  template <class T, class F>
  __device__ __forceinline__ static T gather(const BlockBounds& box, const F& value) {
    enter();
    const T own = is_in(box) ? detail::convert<T>(value(self())) : T{};
    if (!has_gaps(box)) return own;
    return detail::block_exchange<launched>(own, is_in(box) ? self().number_in(box.extents) : -1,
                                            number() < box.size() ? number() : -1);
  }

  // Returns the tree of order/tree.hpp over the first `count` threads' values. With `Prefixes`,
  // each value becomes the tree over those up to it.
  template <bool Prefixes, class T, class Op>
  __device__ __forceinline__ static T block_tree(const Op& op, int count, T& value) {
    constexpr int thread_levels = std::bit_width(unsigned{Threads::threads} - 1);
    const bool present = number() < count;
    detail::warp_scan(op, value, 0, lesser(thread_levels, lane_levels), present);

    // Every warp gets the totals of all, one for each lane.
    const int last_warp = (count - 1) / warp_size;
    const bool has_total = own_lane() <= last_warp;
    const bool ends_warp = present && (own_lane() == last_lane || number() == count - 1);
    T totals = detail::block_exchange<warps>(value, ends_warp ? own_warp() : -1,
                                             has_total ? own_lane() : -1);

    // It scans them, and on the way its own values take in the nodes to their left.
    detail::warp_tree(op, totals, 0, thread_levels - lane_levels,
                      [&](int level, const T& /*left*/, [[maybe_unused]] const T& nodes) {
                        if constexpr (Prefixes) {
                          const T left =
                              detail::shuffle(nodes, end_of_left_half(own_warp(), level));
                          if (present && in_right_half(own_warp(), level)) value = op(left, value);
                        }
                        return has_total && in_right_half(own_lane(), level);
                      });
    return detail::shuffle(totals, last_warp);
  }
};

template <class Body>
__global__ void __launch_bounds__(launched_threads<typename Body::Threads>)
    block_kernel(const __grid_constant__ Body body) {
  extern __shared__ __align__(128) unsigned char block_room[];
  body(body.grid.locate(blockIdx.x), *reinterpret_cast<typename Body::Shared*>(block_room));
}

// A kernel must ask for more than 48 KiB, on each device.
inline void allow_shared_memory(const void* kernel, std::size_t bytes) {
  constexpr const char* action = "asking for shared memory";
  int device = 0;
  int most = 0;
  cudaFuncAttributes attributes{};
  check_cuda(cudaGetDevice(&device), action);
  check_cuda(cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, device),
             action);
  check_cuda(cudaFuncGetAttributes(&attributes, kernel), action);
  const std::size_t allowed = static_cast<std::size_t>(most) - attributes.sharedSizeBytes;
  if (bytes > allowed) {
    throw Error(ErrorCode::InvalidArgument,
                "for_each_block: Shared takes " + std::to_string(bytes) + " bytes, but GPU " +
                    std::to_string(device) + " has " + std::to_string(allowed) + " for a block");
  }
  check_cuda(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                  static_cast<int>(bytes)),
             action);
}

template <class Body>
void cuda_for_each_block(Piece& piece, const Body& body) {
  constexpr std::size_t bytes = sizeof(typename Body::Shared);
  if constexpr (bytes + gpu_tuning::exchange_words * sizeof(unsigned) > 48 * 1024) {
    allow_shared_memory(reinterpret_cast<const void*>(block_kernel<Body>), bytes);
  }
  detail::launch(piece, block_kernel<Body>, body.grid.size(),
                 launched_threads<typename Body::Threads>, bytes, body);
}

}  // namespace trine::detail
