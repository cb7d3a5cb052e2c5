// Host buffers kept from Arrays that have ended. Fresh pages would cost a temporary many times as
// much as the loop that fills it.
#pragma once

#include <cstddef>

#include "runtime/platform.hpp"

namespace trine::detail {

// The bounds that docs/data.md states.
inline constexpr std::size_t most_cached_buffers = 256;
inline constexpr std::size_t most_cached_buffer_bytes = std::size_t{256} << 20;
inline constexpr std::size_t most_cached_host_bytes = std::size_t{1} << 30;

// Its data is null if the host has no room. Any zeroing runs on the threads.
HostBuffer take_buffer(std::size_t bytes, std::size_t alignment, Contents contents, int threads);
void cache_buffer(HostBuffer buffer);
void release_cached_buffers();
std::size_t cached_host_bytes();

}  // namespace trine::detail
