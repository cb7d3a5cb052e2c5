// A kernel of the user's file, as the compiled library sees it.
#pragma once

#include <cstddef>

#include <trine/core/config.hpp>
#include <trine/core/shape.hpp>

struct CUctx_st;
struct CUfunc_st;

namespace trine::detail {

// A kernel in one context.
struct LoadedKernel {
  CUfunc_st* function = nullptr;
  int architecture = 0;  // that its source was compiled for, such as 90
};

// A shared Trine has a CUDA runtime of its own, to which the kernel is unknown. So `load` comes
// from the kernel's file. It works in the current context, and returns a cudaError_t.
struct Kernel {
  const void* address = nullptr;
  int (*load)(const void* address, LoadedKernel& loaded) = nullptr;
};

// An early kernel is started while those before it still run, which hides the time of its launch.
enum class Start { InTurn, Early };

struct LaunchShape {
  Index blocks;
  unsigned threads[3];
  std::size_t shared_bytes;
  Start start;
};

// What a thread last launched from one place in the code, so that it is not looked up again.
struct LastKernel {
  const void* address = nullptr;
  CUctx_st* context = nullptr;
  LoadedKernel loaded;
};

struct Piece;

// Queues the kernel on the piece's stream, in the current context, and counts it.
void launch_kernel(Piece& piece, Kernel kernel, LastKernel& last, const LaunchShape& shape,
                   void** parameters);

#if TRINE_NVCC
static inline int load_kernel(const void* address, LoadedKernel& loaded) {
  ::cudaFuncAttributes attributes{};
  ::cudaError_t status = ::cudaFuncGetAttributes(&attributes, address);
  if (status == ::cudaSuccess) status = ::cudaGetFuncBySymbol(&loaded.function, address);
  if (status != ::cudaSuccess) ::cudaGetLastError();  // the user must not find it there
  loaded.architecture = attributes.ptxVersion;
  return status;
}
#endif

}  // namespace trine::detail
