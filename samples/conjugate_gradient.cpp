// Solves Poisson's equation by conjugate gradients. Some steps and the test for convergence are
// recorded once, and replayed until the test says to stop, so the host waits only for the end.
#include "conjugate_gradient.hpp"

#include <cstdio>
#include <trine/trine.hpp>

#include "options.hpp"

using sample::cg::Matrix;
using trine::Index;

namespace {

constexpr double tolerance = 1e-10;
constexpr int steps_between_looks = 8;

TRINE_HD int exceeds(double value, double limit) { return value > limit ? 1 : 0; }

struct Solution {
  Index iterations = 0;
  double residual = 0;  // |b - A x| / |b|

  bool operator==(const Solution&) const = default;
};

Solution conjugate_gradient(trine::Mode mode, const Matrix& a) {
  sample::cg::Solver solver(mode, a);
  const double limit = tolerance * tolerance * static_cast<double>(solver.size());
  trine::Array<int> go(1, "go");
  const auto look = [&] {
    trine::transform(mode, trine::fn<exceeds>, solver.squared_residual(), limit, trine::out(go));
  };
  const trine::Recording steps = trine::record(mode, [&] {
    for (int step = 0; step < steps_between_looks; step += 2) solver.two_steps(mode);
    look();
  });

  look();
  const Index most_runs = (solver.size() + steps_between_looks - 1) / steps_between_looks;
  const Index runs = steps.replay_while(go, most_runs);
  return {runs * steps_between_looks, solver.true_residual(mode)};
}

bool solve(const sample::Options& options) {
  const Matrix a = sample::cg::laplacian(options.count("--size", 256));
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
