// At -Ofast, which calls glibc's vector math, assumes that there are no NaNs and reorders sums.
#include <array>
#include <cmath>
#include <numeric>

#include "peers.hpp"

namespace peers {

void fast_level(Cores cores, std::span<const float> x, std::span<float> y) {
  const float* from = x.data();
  float* to = y.data();
#pragma omp parallel for simd if (parallel : cores == Cores::All)
  for (std::size_t i = 0; i < x.size(); ++i) to[i] = std::log10(std::sqrt(std::abs(from[i])));
}

// Several vectors of partial sums hide the latency of an addition. The size is a multiple of 64.
float fast_sum(std::span<const float> x) {
  std::array<float, 64> lanes{};
  for (std::size_t i = 0; i < x.size(); i += lanes.size()) {
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) lanes[lane] += x[i + lane];
  }
  return std::accumulate(lanes.begin(), lanes.end(), 0.F);
}

}  // namespace peers
