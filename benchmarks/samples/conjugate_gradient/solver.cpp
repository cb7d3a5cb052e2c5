// The sample on the CPU. The GPU's rows are among the time steps of the planner's benchmarks.
#include <cmath>
#include <stdexcept>
#include <string>

#include "conjugate_gradient.hpp"
#include "peers.hpp"
#include "support/bench.hpp"

BENCH("conjugate-gradient/cpu") {
  constexpr trine::Mode mode = trine::Mode::ParallelCpu;
  constexpr int steps = 20;
  for (const int side : {256, 1024}) {
    const sample::cg::Matrix a = sample::cg::laplacian(side);
    sample::cg::Solver solver(mode, a);
    peers::OpenMpSolver peer{a.values.to_vector(), a.columns.to_vector(), a.offsets.to_vector()};
    const auto by_trine = [&] {
      solver.restart(mode);
      for (int step = 0; step < steps; step += 2) solver.two_steps(mode);
    };
    by_trine();
    // The peer adds in another order, and fuses.
    if (!(std::abs(solver.squared_residual().read()[0] / peer.run(steps) - 1) < 1e-6))
      throw std::runtime_error("the peer has another residual");
    const std::string work =
        "20 steps of conjugate gradients at " + std::to_string(side) + "^2, all cores";
    bench::compare({work, "OpenMP", 0.95, 1, bench::after_openmp}, by_trine,
                   [&] { peer.run(steps); });
  }
}
