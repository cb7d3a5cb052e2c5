// Trine with its sorts and order statistics. They stand apart because CUB's sort headers are slow
// to compile.
#pragma once

#include <trine/core/hide_macros.inc>

#include <trine/algorithm/quantiles.hpp>
#include <trine/algorithm/sort.hpp>
#include <trine/algorithm/top_k.hpp>
#include <trine/trine.hpp>

#if TRINE_NVCC
#include <trine/launch/gpu/row_sort.cuh>
#include <trine/launch/gpu/sort.cuh>
#endif

namespace trine {

TRINE_NEEDS_MODE(argsort);
TRINE_NEEDS_MODE(quantiles);
TRINE_NEEDS_MODE(sort);
TRINE_NEEDS_MODE(sort_by_key);
TRINE_NEEDS_MODE(top_k);

}  // namespace trine

#include <trine/core/restore_macros.inc>
