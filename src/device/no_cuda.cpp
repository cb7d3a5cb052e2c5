// Takes the place of the cuda*.cpp files in a build without CUDA.
#include <trine/core/error.hpp>

#include "device/graph.hpp"

namespace trine::detail {

std::string why_no_cuda() { return "parallel-gpu cannot run: Trine was built without CUDA"; }

std::string why_cannot_launch(Kernel /*kernel*/) { return why_no_cuda(); }

int cuda_device_count() { throw Error(ErrorCode::ModeUnavailable, why_no_cuda()); }

Device& cuda_device(int /*ordinal*/) { throw Error(ErrorCode::ModeUnavailable, why_no_cuda()); }

std::unique_ptr<Graph> create_cuda_graph(Device& /*device*/, const GraphSource& /*source*/) {
  throw Error(ErrorCode::ModeUnavailable, why_no_cuda());
}

void queue_zeros(Stream /*stream*/, std::span<std::byte> /*bytes*/) {
  throw Error(ErrorCode::ModeUnavailable, why_no_cuda());
}

}  // namespace trine::detail
