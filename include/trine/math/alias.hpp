// Walker's alias method, by which Random::discrete draws from weights in constant time.
#pragma once

#include <cstdint>
#include <span>

#include <trine/core/shape.hpp>

namespace trine {

// An element of what alias_table makes. A draw picks one evenly, and keeps its position if 64
// random bits lie below the threshold. Otherwise it takes the alias.
struct AliasEntry {
  std::uint64_t threshold;
  Index alias;
};

namespace detail {

// Fills one entry for each weight, and uses up the weights. Throws for bad ones. Its results are
// frozen.
void build_alias_table(std::span<double> weights, AliasEntry* table);

}  // namespace detail
}  // namespace trine
