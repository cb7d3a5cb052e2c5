// Trine with its sorts. They stand apart because CUB's sort headers are slow to compile.
#pragma once

#include <trine/core/hide_macros.inc>

#include <trine/algorithm/sort.hpp>
#include <trine/trine.hpp>

#if TRINE_NVCC
#include <trine/launch/gpu/sort.cuh>
#endif

namespace trine {

TRINE_NEEDS_MODE(sort);
TRINE_NEEDS_MODE(sort_by_key);

}  // namespace trine

#include <trine/core/restore_macros.inc>
