// Launches go straight to the driver, since the runtime would look the kernel up each time.
#include <limits>

#include <trine/core/error.hpp>
#include <trine/launch/job.hpp>
#include <trine/launch/kernel.hpp>

#include "device/cuda_driver.hpp"

namespace trine::detail {

// Compiled for an older card, await_earlier_kernels does nothing.
constexpr int first_architecture_that_awaits = 90;

void launch_kernel(Piece& piece, Kernel kernel, LastKernel& last, const LaunchShape& shape,
                   void** parameters) {
  constexpr const char* launching = "launching a kernel";
  if (shape.blocks > std::numeric_limits<int>::max())
    fail(ErrorCode::InvalidArgument, "a GPU call is limited to 2^31 - 1 blocks of threads");

  CUcontext context = nullptr;
  driver().current(&context);
  if (last.address != kernel.address || last.context != context) {
    const CurrentBesideCapture current(context);
    LoadedKernel loaded;
    check_cuda(kernel.load(kernel.address, loaded), launching);
    last = {kernel.address, context, loaded};
  }

  CUlaunchAttribute early{};
  early.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
  early.value.programmaticStreamSerializationAllowed = 1;
  const bool is_early =
      shape.start == Start::Early && last.loaded.architecture >= first_architecture_that_awaits;
  const CUlaunchConfig config{.gridDimX = static_cast<unsigned>(shape.blocks),
                              .gridDimY = 1,
                              .gridDimZ = 1,
                              .blockDimX = shape.threads[0],
                              .blockDimY = shape.threads[1],
                              .blockDimZ = shape.threads[2],
                              .sharedMemBytes = static_cast<unsigned>(shape.shared_bytes),
                              .hStream = piece.stream,
                              .attrs = &early,
                              .numAttrs = is_early ? 1U : 0U};
  check_cuda(driver().launch(&config, last.loaded.function, parameters, nullptr), launching);
  ++piece.launches;
}

}  // namespace trine::detail
