// Whether strided data overlaps, which is whether a bounded linear equation has a whole solution.
#pragma once

#include <trine/core/layout.hpp>

namespace trine::detail {

// Unknown is for strides so entangled that the search gave up.
enum class Sharing { No, Yes, Unknown };

// The offsets count from one base.
Sharing shared_bytes(const Layout& a, const Layout& b);

// Between two elements of one layout.
Sharing shared_bytes(const Layout& layout);

}  // namespace trine::detail
