#pragma once

#include <trine/trine.hpp>

namespace sample {

// c = a b. A block computes one tile of c, from tiles of a and b that its threads load together.
struct TiledProduct {
  static constexpr int tile = 32;
  static constexpr trine::Shape block{tile, tile};

  struct Shared {
    float a[tile][tile];
    float b[tile][tile];
  };

  TRINE_HD void operator()(auto& block, Shared& shared, auto a, auto b, auto c) const {
    const trine::Index row = block.origin(0);
    const trine::Index column = block.origin(1);
    const trine::Index depth = a.extent(1);
    auto sum = block.per_thread(0.0F);
    for (trine::Index first = 0; first < depth; first += tile) {
      const int steps = depth - first < tile ? static_cast<int>(depth - first) : tile;
      block.each_padded([&](int i, int j) {
        shared.a[i][j] = i < block.extent(0) && j < steps ? a(row + i, first + j) : 0.0F;
        shared.b[i][j] = i < steps && j < block.extent(1) ? b(first + i, column + j) : 0.0F;
      });
      block.each_padded(tile, [&](int i, int j, int k) {
        sum(i, j) = trine::math::fma(shared.a[i][k], shared.b[k][j], sum(i, j));
      });
    }
    block.each([&](int i, int j) { c(row + i, column + j) = sum(i, j); });
  }
};

}  // namespace sample
