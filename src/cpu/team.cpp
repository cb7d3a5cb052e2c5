#include "cpu/team.hpp"

namespace trine::detail {

void in_one_parallel_region(int /*threads*/, FunctionRef<void()> body) { body(); }

}  // namespace trine::detail
