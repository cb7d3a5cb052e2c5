// Conjugate gradients for Poisson's equation on a square grid, with the matrix in CSR form. The
// solver's scalars stay in Arrays, so a step asks nothing of the host.
#pragma once

#include <cmath>
#include <trine/trine.hpp>
#include <vector>

namespace sample::cg {

using trine::Array;
using trine::Index;
using trine::inout;
using trine::into;
using trine::out;
using trine::View;
using trine::whole;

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

inline Matrix laplacian(Index side) {
  std::vector<double> values;
  std::vector<Index> columns;
  std::vector<Index> offsets{0};
  for (Index i = 0; i < side; ++i) {
    for (Index j = 0; j < side; ++j) {
      const Index points[][2] = {{i - 1, j}, {i, j - 1}, {i, j}, {i, j + 1}, {i + 1, j}};
      for (const auto& [k, l] : points) {
        if (k < 0 || k == side || l < 0 || l == side) continue;
        values.push_back(k == i && l == j ? 4 : -1);
        columns.push_back(k * side + l);
      }
      offsets.push_back(std::ssize(values));
    }
  }
  return {Array(values, "values"), Array(columns, "columns"), Array(offsets, "offsets")};
}

// Both are 0 once the solution is exact. A read under the condition would keep clang's loop scalar.
TRINE_HD inline double ratio(View<const double> above, View<const double> below) {
  const double dividend = above[0];
  return below[0] == 0 ? 0 : dividend / below[0];
}

// q = A p. Returns a term of p . q.
TRINE_HD inline double multiply(MatrixRow row, View<const double> all_p, double p, double& q) {
  q = row.times(all_p);
  return p * q;
}

// Moves along p. Returns a term of r . r.
TRINE_HD inline double advance(View<const double> rr, View<const double> pq, double p, double q,
                               double& x, double& r) {
  const double alpha = ratio(rr, pq);
  x += alpha * p;
  r -= alpha * q;
  return r * r;
}

TRINE_HD inline void turn(View<const double> next_rr, View<const double> rr, double r, double& p) {
  p = r + ratio(next_rr, rr) * p;
}

// A term of |b - A x|^2, where b is 1 everywhere.
TRINE_HD inline double misfit(MatrixRow row, View<const double> x) {
  const double difference = 1 - row.times(x);
  return difference * difference;
}

// Solves A x = b, where b is 1 everywhere. The matrix must outlive it.
class Solver {
 public:
  Solver(trine::Where where, const Matrix& a) : a_(a) { restart(where); }

  [[nodiscard]] Index size() const { return a_.offsets.size() - 1; }

  // r . r, as the solver updates it.
  [[nodiscard]] const Array<double>& squared_residual() const { return rr_; }

  void restart(trine::Where where) {
    trine::fill(where, 0, out(x_));
    trine::fill(where, 1, out(r_));
    trine::copy(where, r_, out(p_));
    trine::fill(where, static_cast<double>(size()), out(rr_));
  }

  // A recording may not leave Arrays swapped, so the second step puts r . r back where it was.
  void two_steps(trine::Where where) {
    step(where, rr_, other_rr_);
    step(where, other_rr_, rr_);
  }

  // |b - A x| / |b|
  [[nodiscard]] double true_residual(trine::Where where) const {
    return std::sqrt(trine::sum(where, trine::fn<misfit>, a_.rows(), whole(x_)) /
                     static_cast<double>(size()));
  }

 private:
  void step(trine::Where where, const Array<double>& rr, Array<double>& next_rr) {
    trine::sum(where, trine::fn<multiply>, a_.rows(), whole(p_), p_, out(q_), into(pq_));
    trine::sum(where, trine::fn<advance>, whole(rr), whole(pq_), p_, q_, inout(x_), inout(r_),
               into(next_rr));
    trine::for_each(where, trine::fn<turn>, whole(next_rr), whole(rr), r_, inout(p_));
  }

  const Matrix& a_;
  Array<double> x_ = Array<double>(size(), "x");
  Array<double> r_ = Array<double>(size(), "r");
  Array<double> p_ = Array<double>(size(), "p");
  Array<double> q_ = Array<double>(size(), "q");
  Array<double> rr_ = Array<double>(1);
  Array<double> other_rr_ = Array<double>(1);
  Array<double> pq_ = Array<double>(1);
};

}  // namespace sample::cg
