// Which modes can run. The answer depends on the compiler of the file that asks.
#pragma once

#include <string>
#include <vector>

#include <trine/core/config.hpp>
#include <trine/core/mode.hpp>
#include <trine/launch/kernel.hpp>

namespace trine {
namespace detail {

// `has_kernels` tells whether nvcc compiled the file that asks, and `kernel` is one of that file's.
std::string why_unavailable(Mode mode, bool has_kernels, Kernel kernel = {});
std::vector<Mode> available_modes(bool has_kernels, Kernel kernel);
Mode default_mode(bool has_kernels, Kernel kernel = {});

extern const char* const not_compiled_by_nvcc;

// Files may be compiled for different GPUs, so each has its own copy of what follows.
#if TRINE_NVCC
[[maybe_unused]] static __global__ void empty_kernel() {}
static inline Kernel kernel_of_this_file() {
  return {reinterpret_cast<const void*>(empty_kernel), load_kernel};
}
#else
static inline Kernel kernel_of_this_file() { return {}; }
#endif

}  // namespace detail

// Empty if the mode can run. Asking about ParallelGpu loads the CUDA driver and starts device 0.
[[maybe_unused]] static inline std::string why_unavailable(Mode mode) {
  return detail::why_unavailable(mode, TRINE_NVCC != 0, detail::kernel_of_this_file());
}

[[maybe_unused]] static inline bool available(Mode mode) {
  return trine::why_unavailable(mode).empty();
}

// Slowest first.
[[maybe_unused]] static inline std::vector<Mode> available_modes() {
  return detail::available_modes(TRINE_NVCC != 0, detail::kernel_of_this_file());
}

// TRINE_MODE if it is set, else the fastest available mode.
[[maybe_unused]] static inline Mode default_mode() {
  return detail::default_mode(TRINE_NVCC != 0, detail::kernel_of_this_file());
}

}  // namespace trine
