#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <trine/core/requirements.hpp>

namespace trine {

enum class Mode { SingleCpu, ParallelCpu, ParallelGpu };

// Ignores case, '-', '_' and surrounding white space.
Mode parse_mode(std::string_view text);

// "single-cpu", "parallel-cpu" or "parallel-gpu".
std::string to_string(Mode mode);

}  // namespace trine
