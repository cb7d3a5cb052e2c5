#pragma once

#include <trine/core/function_ref.hpp>

namespace trine::detail {

// Calls `body` on this thread. The parallel calls that it makes share one set of threads.
void in_one_parallel_region(int threads, FunctionRef<void()> body);

}  // namespace trine::detail
