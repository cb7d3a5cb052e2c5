// Which modes can run. The answer depends on the compiler of the file that asks.
#pragma once

#include <string>
#include <vector>

#include <trine/core/config.hpp>
#include <trine/core/mode.hpp>

namespace trine {
namespace detail {

// `has_kernels` tells whether nvcc compiled the file that asks.
std::string why_unavailable(Mode mode, bool has_kernels);
std::vector<Mode> available_modes(bool has_kernels);
Mode default_mode(bool has_kernels);

extern const char* const not_compiled_by_nvcc;

}  // namespace detail

inline namespace TRINE_COMPILER_NAMESPACE {

// Empty if the mode can run. Asking about ParallelGpu loads the CUDA driver.
inline std::string why_unavailable(Mode mode) {
  return detail::why_unavailable(mode, TRINE_NVCC != 0);
}

inline bool available(Mode mode) { return why_unavailable(mode).empty(); }

// Slowest first.
inline std::vector<Mode> available_modes() { return detail::available_modes(TRINE_NVCC != 0); }

// TRINE_MODE if it is set, else the fastest available mode.
inline Mode default_mode() { return detail::default_mode(TRINE_NVCC != 0); }

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine
