// Launching a kernel for a piece.
#pragma once

#include <cuda_runtime.h>
#include <memory>

#include <cstddef>
#include <type_traits>

#include <trine/core/error.hpp>
#include <trine/launch/gpu/tuning.cuh>
#include <trine/launch/gpu/warp.cuh>
#include <trine/launch/job.hpp>

namespace trine::detail {

// Throws an Error for a cudaError_t that is not cudaSuccess.
void check_cuda(int status, const char* action);

// In a graph, a kernel that begins with this is started while those before it still run, which
// hides the time of its launch. Every thread must call it before it reaches any memory.
__device__ __forceinline__ void await_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

template <class... Parameters>
void launch(Piece& piece, void (*kernel)(Parameters...), Index blocks, dim3 threads,
            std::size_t shared_bytes, const std::type_identity_t<Parameters>&... parameters) {
  if (blocks > 0x7fffffff) {
    fail(ErrorCode::InvalidArgument, "a GPU call is limited to 2^31 - 1 blocks of threads");
  }
  void* addresses[] = {const_cast<Parameters*>(std::addressof(parameters))...};
  detail::check_cuda(
      ::cudaLaunchKernel(reinterpret_cast<const void*>(kernel), dim3(static_cast<unsigned>(blocks)),
                         threads, addresses, shared_bytes, piece.stream),
      "launching a kernel");
  ++piece.launches;
}

}  // namespace trine::detail
