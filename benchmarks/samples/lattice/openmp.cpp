#include "peers.hpp"

void peers::step_in_openmp(const float* old, float* next, int size, float rate, bool parallel) {
  const std::int64_t layer = std::int64_t{size} * size;
#pragma omp parallel for collapse(2) if (parallel)
  for (int z = 0; z < size; ++z) {
    for (int y = 0; y < size; ++y) {
      const Neighbours planes = periodic(z, size, 19 * layer);
      const Neighbours lines = periodic(y, size, size);
      update(old, next, layer, rate, planes, lines, periodic(0, size, 1));
      // `omp simd` would keep the local array in memory, and the loop scalar.
#if !defined(__clang__)
#pragma GCC ivdep
#endif
      for (std::int64_t x = 1; x < size - 1; ++x)
        update(old, next, layer, rate, planes, lines, {{x - 1, x, x + 1}});
      update(old, next, layer, rate, planes, lines, periodic(size - 1, size, 1));
    }
  }
}
