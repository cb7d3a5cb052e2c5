#include <cmath>

#include "peers.hpp"

namespace peers {

void openmp_triad(std::span<double> a, std::span<const double> b, std::span<const double> c) {
#pragma omp parallel for simd
  for (std::size_t i = 0; i < a.size(); ++i) a[i] = b[i] + 3 * c[i];
}

void openmp_pressure(std::span<double> p, std::span<const double> e, std::span<const double> v) {
#pragma omp parallel for simd
  for (std::size_t i = 0; i < p.size(); ++i) p[i] = std::sqrt(e[i]) / v[i];
}

double openmp_dot(std::span<const double> a, std::span<const double> b) {
  double total = 0;
#pragma omp parallel for simd reduction(+ : total)
  for (std::size_t i = 0; i < a.size(); ++i) total += a[i] * b[i];
  return total;
}

}  // namespace peers
