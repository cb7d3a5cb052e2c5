// Copies within host memory. None waits for threads that another call has.
#pragma once

#include <cstddef>

#include <trine/core/layout.hpp>

namespace trine::detail {

// A memcpy for part of a copy that is too large for the caches. The C library sees only the part.
void streaming_copy(std::byte* to, const std::byte* from, Index bytes);

// Copies the elements of two layouts that have one shape, and nothing between them.
void copy_elements(std::byte* to_base, const Layout& to, const std::byte* from_base,
                   const Layout& from, int threads);

}  // namespace trine::detail
