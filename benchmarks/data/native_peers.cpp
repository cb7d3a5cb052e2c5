#include <tbb/parallel_for.h>

#include "peers.hpp"

namespace peers {
namespace {

using Index = std::int64_t;

template <bool Parallel, class Row>
void each_row(Index count, const Row& row) {
  if constexpr (Parallel) {
    tbb::parallel_for(Index{0}, count, row);
  } else {
    for (Index i = 0; i < count; ++i) row(i);
  }
}

template <bool Parallel, class Value>
void fill(float* y, Index n, const Value& value) {
  each_row<Parallel>(n, [=](Index i) {
    float* __restrict row = y + i * n;
    for (Index j = 0; j < n; ++j) row[j] = value(i, j);
  });
}

// The quickest of twelve shapes from 8 x 8 to 1024 x 16, on an EPYC.
constexpr Index tile_rows = 256;
constexpr Index tile_columns = 8;

template <bool Parallel>
void transpose(const float* x, float* y, Index n) {
  each_row<Parallel>(n / tile_rows, [=](Index band) {
    for (Index first = 0; first < n; first += tile_columns) {
      for (Index i = band * tile_rows; i < (band + 1) * tile_rows; ++i) {
        for (Index j = first; j < first + tile_columns; ++j) y[i * n + j] = x[j * n + i];
      }
    }
  });
}

template <bool Parallel>
Loops loops() {
  return {[](const float* x, float* y, Index n) {
            fill<Parallel>(y, n, [=](Index i, Index j) { return 2 * x[2 * (i * n + j)] + 1; });
          },
          [](const Particle* x, float* y, Index n) {
            fill<Parallel>(y, n, [=](Index i, Index j) { return 2 * x[i * n + j].mass + 1; });
          },
          [](const float* x, const float* row, float* y, Index n) {
            fill<Parallel>(y, n, [=](Index i, Index j) { return x[i * n + j] + row[j]; });
          },
          [](const float* x, Index pitch, float* y, Index n) {
            fill<Parallel>(y, n, [=](Index i, Index j) { return 2 * x[i * pitch + j] + 1; });
          },
          transpose<Parallel>};
}

}  // namespace

Loops on_one_core() { return loops<false>(); }
Loops on_all_cores() { return loops<true>(); }

}  // namespace peers
