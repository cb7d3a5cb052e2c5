// A few host buffers kept from the results and temporaries of earlier calls. Fresh pages would
// cost a filter as much as its work.
#pragma once

#include <cstddef>

#include "runtime/platform.hpp"

namespace trine::detail {

// One whose contents are unspecified.
HostBuffer take_spare_buffer(std::size_t bytes, std::size_t alignment);
void keep_spare_buffer(HostBuffer buffer);
void release_spare_buffers();

}  // namespace trine::detail
