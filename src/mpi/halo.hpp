#pragma once

#include <span>

#include "mpi/ranks.hpp"

namespace trine::detail {

// Agrees, and then gives each window the rows around its parent. The parents of all ranks, in
// order, are one array. `cuts` divides the rows of the call.
void exchange_halos(Ranks& ranks, const CallSummary& summary, std::span<const Index> cuts,
                    std::span<HaloRequest> windows);

}  // namespace trine::detail
