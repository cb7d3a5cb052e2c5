// Launching a kernel for a piece, and moving values between the lanes of a warp.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstring>
#include <type_traits>

#include <trine/core/error.hpp>
#include <trine/core/uninitialised.hpp>
#include <trine/launch/job.hpp>

namespace trine::detail {

// Throws an Error for a cudaError_t that is not cudaSuccess.
void check_cuda(int status, const char* action);

inline constexpr int warp_size = 32;
inline constexpr unsigned all_lanes = 0xffffffffU;

inline constexpr int lane_levels = 5;

__device__ __forceinline__ int own_lane() { return static_cast<int>(threadIdx.x) % warp_size; }
__device__ __forceinline__ int own_warp() { return static_cast<int>(threadIdx.x) / warp_size; }

// Below this many elements a thread takes just one, so that costly elements fill the card.
inline constexpr Index many_elements = Index{1} << 19;

template <class... Parameters>
void launch(Piece& piece, void (*kernel)(Parameters...), Index blocks, dim3 threads,
            std::size_t shared_bytes, const std::type_identity_t<Parameters>&... parameters) {
  if (blocks > 0x7fffffff) {
    fail(ErrorCode::InvalidArgument, "a GPU call is limited to 2^31 - 1 blocks of threads");
  }
  void* addresses[] = {const_cast<Parameters*>(&parameters)...};
  check_cuda(
      cudaLaunchKernel(reinterpret_cast<const void*>(kernel), dim3(static_cast<unsigned>(blocks)),
                       threads, addresses, shared_bytes, piece.stream),
      "launching a kernel");
  ++piece.launches;
}

// The value that lane `source` holds. Every lane of the warp must call it.
template <class T>
__device__ __forceinline__ T shuffle(const T& value, int source) {
  constexpr int count = static_cast<int>((sizeof(T) + 3) / 4);
  unsigned words[count];
  words[count - 1] = 0;
  memcpy(words, &value, sizeof(T));
#pragma unroll(count <= 16 ? count : 1)
  for (int i = 0; i < count; ++i) words[i] = __shfl_sync(all_lanes, words[i], source);
  T result = value;
  memcpy(&result, words, sizeof(T));
  return result;
}

}  // namespace trine::detail
