#include <algorithm>
#include <cmath>

#include "algorithm/blocks/peers.hpp"

void peers::product_ikj(const float* __restrict a, const float* __restrict b, float* __restrict c,
                        int n) {
  for (long i = 0; i < n; ++i) {
    std::fill_n(c + i * n, n, 0.0F);
    for (long k = 0; k < n; ++k) {
      const float scale = a[i * n + k];
      for (long j = 0; j < n; ++j) c[i * n + j] = std::fma(scale, b[k * n + j], c[i * n + j]);
    }
  }
}

void peers::kick_lanes(const float* bodies, float* velocities, int n, float time) {
  constexpr int lanes = 256;
  for (long first = 0; first < n; first += lanes) {
    alignas(64) float own[3][lanes];
    alignas(64) float sums[3][lanes] = {};
    for (int i = 0; i < lanes; ++i) {
      for (int axis = 0; axis < 3; ++axis) own[axis][i] = bodies[4 * (first + i) + axis];
    }
    for (const float* other = bodies; other != bodies + 4L * n; other += 4) {
      for (int i = 0; i < lanes; ++i) {
        const float dx = other[0] - own[0][i], dy = other[1] - own[1][i], dz = other[2] - own[2][i];
        const float square = std::fma(dx, dx, std::fma(dy, dy, std::fma(dz, dz, softening)));
        const float pull = other[3] / (square * std::sqrt(square));
        sums[0][i] = std::fma(pull, dx, sums[0][i]);
        sums[1][i] = std::fma(pull, dy, sums[1][i]);
        sums[2][i] = std::fma(pull, dz, sums[2][i]);
      }
    }
    for (int i = 0; i < 3 * lanes; ++i) {
      velocities[3 * first + i] = std::fma(time, sums[i % 3][i / 3], velocities[3 * first + i]);
    }
  }
}
