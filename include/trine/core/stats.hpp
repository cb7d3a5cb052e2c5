#pragma once

#include <cstdint>

#include <trine/core/requirements.hpp>

namespace trine {

// Process-wide counters.
struct Stats {
  std::uint64_t bytes_to_device = 0;  // array data, here and in the next two
  std::uint64_t bytes_to_host = 0;
  std::uint64_t bytes_between_devices = 0;
  std::uint64_t device_bytes_allocated = 0;  // held now, with the blocks kept for reuse
  std::uint64_t kernel_launches = 0;
  bool cuda_initialized = false;  // whether Trine has made any CUDA call
};

Stats stats();

}  // namespace trine
