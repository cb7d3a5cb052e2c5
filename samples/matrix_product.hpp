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
    // Coordinates fit in 32 bits, which the GPU works on more quickly.
    const auto row = static_cast<int>(block.origin(0)), column = static_cast<int>(block.origin(1));
    const auto padded = [](auto matrix, int i, int j) {
      return i < static_cast<int>(matrix.extent(0)) && j < static_cast<int>(matrix.extent(1))
                 ? matrix(i, j)
                 : 0.0F;
    };
    auto sum = block.per_thread(0.0F);
    for (int first = 0; first < static_cast<int>(a.extent(1)); first += tile) {
      block.each_padded([&](int i, int j) {
        shared.a[i][j] = padded(a, row + i, first + j);
        shared.b[i][j] = padded(b, first + i, column + j);
      });
      block.each_padded(tile, [&](int i, int j, int k) {
        sum(i, j) = trine::math::fma(shared.a[i][k], shared.b[k][j], sum(i, j));
      });
    }
    block.each([&](int i, int j) { c(row + i, column + j) = sum(i, j); });
  }
};

}  // namespace sample
