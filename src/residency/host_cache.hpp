// A few host buffers kept from the results and temporaries of earlier calls. Fresh pages would
// cost a filter as much as its work.
#pragma once

#include <cstddef>

#include "runtime/platform.hpp"

namespace trine::detail {

// One whose contents are unspecified.
HostBuffer take_cached_buffer(std::size_t bytes, std::size_t alignment);
void cache_buffer(HostBuffer buffer);
void release_cached_buffers();

}  // namespace trine::detail
