// Built twice: at -O3, and at -Ofast.
#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "lanes/peers.hpp"

#if defined(__FAST_MATH__)
namespace peers::fast {
#else
namespace peers {
#endif

void pair_sum(const PairSum& work, bool parallel) {
  constexpr int width = 64;
#pragma omp parallel for if (parallel)
  for (std::size_t first = 0; first < work.x.size(); first += width) {
    const float *x = &work.x[first], *y = &work.y[first], *z = &work.z[first];
    float total[width] = {};
    for (const Site s : work.sites) {
      const Pull pull = pull_of(s);
#pragma omp simd simdlen(16)
      for (int i = 0; i < width; ++i) total[i] += pair_term(s, pull, x[i], y[i], z[i]);
    }
    std::copy_n(total, width, &work.energy[first]);
  }
}

#if !defined(__FAST_MATH__)

namespace {

#if defined(__AVX512F__)
constexpr int lanes = 16;
#else
constexpr int lanes = 8;
#endif
using Vector = float __attribute__((vector_size(lanes * sizeof(float))));

// y[j] is the weighted sum of tap(k)[j], four vectors at a time.
template <class Tap>
void convolve(In weights, int side, const Tap& tap, float* y) {
  for (int first = 0; first < side; first += 4 * lanes) {
    Vector total[4] = {};
    for (int k = 0; k < static_cast<int>(weights.size()); ++k) {
      const float* from = tap(k) + first;
      for (Vector& sum : total) {
        Vector x;
        std::memcpy(&x, std::exchange(from, from + lanes), sizeof x);
        sum += weights[k] * x;
      }
    }
    for (int v = 0; v < 4; ++v) std::memcpy(y + first + v * lanes, &total[v], sizeof(Vector));
  }
}

}  // namespace

void blur(In image, int side, In weights, Out across, Out result, bool parallel) {
  const int radius = static_cast<int>(weights.size() / 2);
  const auto row = [=](auto data, int i) { return data.data() + std::int64_t{i} * side; };
#pragma omp parallel if (parallel)
  {
    std::vector<float> padded(side + 2 * radius);
#pragma omp for
    for (int i = 0; i < side; ++i) {
      std::fill_n(padded.begin(), radius, row(image, i)[0]);
      std::copy_n(row(image, i), side, padded.begin() + radius);
      std::fill_n(padded.end() - radius, radius, row(image, i)[side - 1]);
      convolve(
          weights, side, [&](int k) { return &padded[k]; }, row(across, i));
    }
#pragma omp for
    for (int i = 0; i < side; ++i) {
      const auto tap = [&](int k) { return row(across, std::clamp(i + k - radius, 0, side - 1)); };
      convolve(weights, side, tap, row(result, i));
    }
  }
}

#endif

}  // namespace peers
