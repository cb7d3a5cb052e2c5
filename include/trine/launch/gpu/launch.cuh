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
#include <trine/launch/kernel.hpp>

namespace trine::detail {

// Throws an Error for a cudaError_t that is not cudaSuccess.
void check_cuda(int status, const char* action);

// A kernel that begins with this may be launched with Start::Early. Every thread must call it
// before it reaches any memory.
__device__ __forceinline__ void await_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

template <Start When = Start::InTurn, class... Parameters>
void launch(Piece& piece, void (*kernel)(Parameters...), Index blocks, dim3 threads,
            std::size_t shared_bytes, const std::type_identity_t<Parameters>&... parameters) {
  static thread_local LastKernel last;
  void* addresses[] = {const_cast<Parameters*>(std::addressof(parameters))...};
  detail::launch_kernel(piece, {reinterpret_cast<const void*>(kernel), load_kernel}, last,
                        {blocks, {threads.x, threads.y, threads.z}, shared_bytes, When}, addresses);
}

}  // namespace trine::detail
