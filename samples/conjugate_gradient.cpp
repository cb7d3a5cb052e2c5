// Solves Poisson's equation on a square grid by conjugate gradients, with the matrix in CSR form.
// The solver's scalars stay in an Array, so the host waits only to look at the residual.
#include <cmath>
#include <cstdio>
#include <trine/trine.hpp>
#include <utility>
#include <vector>

#include "options.hpp"

using trine::Array;
using trine::Index;
using trine::inout;
using trine::into;
using trine::out;
using trine::View;
using trine::whole;

namespace {

constexpr double tolerance = 1e-10;
constexpr int steps_between_looks = 8;

struct MatrixRow {
  View<const double> values;
  View<const Index> columns;

  [[nodiscard]] TRINE_HD double times(View<const double> x) const {
    double total = 0;
    for (Index k = 0; k < values.size(); ++k) total += values[k] * x[columns[k]];
    return total;
  }
};

struct Matrix {
  Array<double> values;
  Array<Index> columns;
  Array<Index> offsets;

  [[nodiscard]] auto rows() const {
    return trine::bundle<MatrixRow>(trine::rows(values, offsets), trine::rows(columns, offsets));
  }
};

Matrix laplacian(Index side) {
  std::vector<double> values;
  std::vector<Index> columns;
  std::vector<Index> offsets{0};
  for (Index i = 0; i < side; ++i) {
    for (Index j = 0; j < side; ++j) {
      for (const auto& [k, l] : {std::pair{i - 1, j}, {i, j - 1}, {i, j}, {i, j + 1}, {i + 1, j}}) {
        if (k < 0 || k == side || l < 0 || l == side) continue;
        values.push_back(k == i && l == j ? 4 : -1);
        columns.push_back(k * side + l);
      }
      offsets.push_back(std::ssize(values));
    }
  }
  return {Array(values, "values"), Array(columns, "columns"), Array(offsets, "offsets")};
}

// Both are 0 once the solution is exact.
TRINE_HD double ratio(View<const double> above, View<const double> below) {
  return below[0] == 0 ? 0 : above[0] / below[0];
}

// q = A p. Returns a term of p . q.
TRINE_HD double multiply(MatrixRow row, View<const double> all_p, double p, double& q) {
  q = row.times(all_p);
  return p * q;
}

// Moves along p. Returns a term of r . r.
TRINE_HD double advance(View<const double> rr, View<const double> pq, double p, double q, double& x,
                        double& r) {
  const double alpha = ratio(rr, pq);
  x += alpha * p;
  r -= alpha * q;
  return r * r;
}

TRINE_HD void turn(View<const double> next_rr, View<const double> rr, double r, double& p) {
  p = r + ratio(next_rr, rr) * p;
}

// A term of |b - A x|^2, where b is 1 everywhere.
TRINE_HD double misfit(MatrixRow row, View<const double> x) {
  const double difference = 1 - row.times(x);
  return difference * difference;
}

struct Solution {
  Index iterations = 0;
  double residual = 0;  // |b - A x| / |b|

  bool operator==(const Solution&) const = default;
};

Solution conjugate_gradient(trine::Mode mode, const Matrix& a) {
  const Index n = a.offsets.size() - 1;
  const auto bb = static_cast<double>(n);
  Array<double> x(n, "x"), r(n, "r"), p(n, "p"), q(n, "q");
  Array<double> rr(1), next_rr(1), pq(1);
  trine::fill(mode, 1, out(r));
  trine::copy(mode, r, out(p));
  trine::fill(mode, bb, out(rr));

  Index iterations = 0;
  while (iterations < n && rr.read()[0] > tolerance * tolerance * bb) {
    for (int step = 0; step < steps_between_looks; ++step, ++iterations) {
      trine::sum(mode, trine::fn<multiply>, a.rows(), whole(p), p, out(q), into(pq));
      trine::sum(mode, trine::fn<advance>, whole(rr), whole(pq), p, q, inout(x), inout(r),
                 into(next_rr));
      trine::for_each(mode, trine::fn<turn>, whole(next_rr), whole(rr), r, inout(p));
      std::swap(rr, next_rr);
    }
  }
  return {iterations, std::sqrt(trine::sum(mode, trine::fn<misfit>, a.rows(), whole(x)) / bb)};
}

bool solve(const sample::Options& options) {
  const Matrix a = laplacian(options.count("--size", 256));
  const Solution solution = conjugate_gradient(options.mode(), a);
  std::printf("%lld iterations, residual %.17g\n", static_cast<long long>(solution.iterations),
              solution.residual);
  // Rounding lets the true residual drift from the one that the solver updates.
  return solution.residual < 1000 * tolerance &&
         (options.mode() == trine::Mode::SingleCpu ||
          solution == conjugate_gradient(trine::Mode::SingleCpu, a));
}

}  // namespace

int main(int argc, char** argv) {
  return sample::run(argc, argv, "[--mode MODE] [--size N]", solve);
}
