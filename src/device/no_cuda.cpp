// Takes the place of cuda.cpp in a build without CUDA.
#include <trine/core/error.hpp>

#include "device/device.hpp"

namespace trine::detail {

std::string why_no_cuda() { return "parallel-gpu cannot run: Trine was built without CUDA"; }

std::string why_cannot_launch(const void* /*kernel*/) { return why_no_cuda(); }

int cuda_device_count() { throw Error(ErrorCode::ModeUnavailable, why_no_cuda()); }

Device& cuda_device(int /*ordinal*/) { throw Error(ErrorCode::ModeUnavailable, why_no_cuda()); }

}  // namespace trine::detail
