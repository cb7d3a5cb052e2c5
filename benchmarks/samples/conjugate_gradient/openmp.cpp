#include "peers.hpp"

namespace peers {

double OpenMpSolver::run(int steps) {
  const std::int64_t size = std::ssize(offsets) - 1;
  for (std::vector<double>* vector : {&x, &r, &p, &q}) vector->resize(size);
#pragma omp parallel for simd schedule(static)
  for (std::int64_t i = 0; i < size; ++i) {
    x[i] = 0;
    r[i] = p[i] = 1;
  }
  auto rr = static_cast<double>(size);
  for (int step = 0; step < steps; ++step) {
    double pq = 0;
    double next_rr = 0;
#pragma omp parallel
    {
#pragma omp for schedule(static) reduction(+ : pq)
      for (std::int64_t i = 0; i < size; ++i) {
        double total = 0;
        for (std::int64_t k = offsets[i]; k < offsets[i + 1]; ++k)
          total += values[k] * p[columns[k]];
        q[i] = total;
        pq += p[i] * total;
      }
      const double alpha = rr / pq;
#pragma omp for simd schedule(static) reduction(+ : next_rr)
      for (std::int64_t i = 0; i < size; ++i) {
        x[i] += alpha * p[i];
        r[i] -= alpha * q[i];
        next_rr += r[i] * r[i];
      }
      const double beta = next_rr / rr;
#pragma omp for simd schedule(static) nowait
      for (std::int64_t i = 0; i < size; ++i) p[i] = r[i] + beta * p[i];
    }
    rr = next_rr;
  }
  return rr;
}

}  // namespace peers
