#pragma once

#include <cstddef>

#include <trine/core/shape.hpp>

namespace trine::detail {

// A memcpy for part of a copy that is too large for the caches. The C library sees only the part.
void streaming_copy(std::byte* to, const std::byte* from, Index bytes);

}  // namespace trine::detail
