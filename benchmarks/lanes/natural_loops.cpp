#include <cmath>

#include "lanes/peers.hpp"

namespace peers {

void escape_time(In real, In imaginary, int limit, std::span<int> counts, bool parallel) {
#pragma omp parallel for schedule(dynamic, 256) if (parallel)
  for (std::size_t i = 0; i < counts.size(); ++i) {
    int count = 0;
    for (float x = 0, y = 0; count < limit && x * x + y * y <= 4; ++count) {
      const float next_x = x * x - y * y + real[i];
      y = 2 * x * y + imaginary[i];
      x = next_x;
    }
    counts[i] = count;
  }
}

void decay(In start, int steps, Out end, bool parallel) {
#pragma omp parallel for if (parallel)
  for (std::size_t i = 0; i < end.size(); ++i) {
    float y = start[i];
    for (int step = 0; step < steps; ++step) y += 0.01F * (std::exp(-y) - y);
    end[i] = y;
  }
}

void newton(std::span<const double> a, std::span<double> roots, bool parallel) {
#pragma omp parallel for if (parallel)
  for (std::size_t i = 0; i < roots.size(); ++i) {
    double x = a[i], step = 0;
    do {
      step = (x * x * x + x - a[i]) / (3 * x * x + 1);
      x -= step;
    } while (std::abs(step) > 1e-12 * x);
    roots[i] = x;
  }
}

void look_up(In wanted, In grid, In values, Out found, bool parallel) {
#pragma omp parallel for if (parallel)
  for (std::size_t i = 0; i < found.size(); ++i) {
    int low = 0, high = static_cast<int>(grid.size()) - 1;
    while (high - low > 1) {
      const int middle = (low + high) / 2;
      if (grid[middle] <= wanted[i]) {
        low = middle;
      } else {
        high = middle;
      }
    }
    const float share = (wanted[i] - grid[low]) / (grid[high] - grid[low]);
    found[i] = values[low] + share * (values[high] - values[low]);
  }
}

void step_atoms(const Atoms& atoms, bool parallel) {
  const Atoms a = atoms;
#pragma omp parallel if (parallel) firstprivate(a)
  {
#pragma omp for
    for (int word = 0; word < 3 * a.size; ++word) drift(a, word);
#pragma omp for
    for (int i = 0; i < a.size; ++i) kick(a, i);
  }
}

}  // namespace peers
