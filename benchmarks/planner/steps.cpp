// Time steps of many small calls on the GPU, plain and replayed, against plain CUDA.
#include <array>
#include <cmath>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

#include "algorithm/loops/inputs.hpp"
#include "conjugate_gradient.hpp"
#include "step_peers.hpp"
#include "support/bench.hpp"

namespace {

using trine::Array;

struct Add {
  template <class... Terms>
  TRINE_HD void operator()(double& total, Terms... terms) const {
    total += (... + terms);
  }
};

struct Work {
  std::string name;
  bench::Action restart;
  bench::Action queue;
  std::function<double()> result;
};

struct Targets {
  double plain;
  double replayed_against_launches;
  double replayed_against_graph;
};

[[maybe_unused]] void compare_steps(const Work& work, peers::Steps& peer, Targets targets) {
  const auto restart = [&] {
    work.restart();
    trine::wait(gpu);
    peer.restart();
  };
  const auto compare = [&](const bench::Row& row, const bench::Action& queue,
                           const bench::Action& theirs) {
    const auto ours = [&] {
      queue();
      trine::wait(gpu);
    };
    restart();
    ours();
    theirs();
    // The peer adds in another order, and fuses.
    if (!(std::abs(work.result() / peer.result() - 1) < 1e-6))
      throw std::runtime_error(row.work + ": the result differs from that of " + row.peer);
    bench::compare(row, ours, theirs, restart);
  };
  const auto launches = [&] { peer.launch_each(); };
  compare({work.name + ", GPU", "raw launches", targets.plain}, work.queue, launches);

  const trine::Recording recording = trine::record(gpu, work.queue);
  const auto replay = [&] { recording.replay(); };
  const std::string replayed = work.name + ", replayed, GPU";
  compare({replayed, "raw launches", targets.replayed_against_launches}, replay, launches);
  compare({replayed, "hand-built graph", targets.replayed_against_graph}, replay,
          [&] { peer.launch_graph(); });
}

template <int Arrays>
void compare_additions(double plain_target) {
  constexpr int size = 2500;
  constexpr int calls = 500;
  Array<double> total(size);
  std::array<Array<double>, Arrays - 1> terms;
  for (Array<double>& term : terms) term = Array<double>(std::vector(size, 1.0));
  const auto add_all = [&](const auto&... each) {
    for (int call = 0; call < calls; ++call)
      trine::for_each(gpu, Add{}, trine::inout(total), each...);
  };
  compare_steps({"500 calls on " + std::to_string(Arrays) + " Arrays of 2,500 doubles",
                 [&] { trine::fill(gpu, 0, trine::out(total)); },
                 [&] { std::apply(add_all, terms); }, [&] { return total.read()[size - 1]; }},
                *peers::additions(Arrays, size, calls), {plain_target, 2.5, 0.9});
}

}  // namespace

BENCH_GPU("machine/steps/calls") {
  compare_additions<2>(0.87);
  compare_additions<14>(0.75);
}

BENCH_GPU("machine/steps/conjugate-gradient") {
  constexpr int steps = 100;
  for (const int side : {256, 1024}) {
    const sample::cg::Matrix a = sample::cg::laplacian(side);
    sample::cg::Solver solver(gpu, a);
    const auto queue = [&] {
      for (int step = 0; step < steps; step += 2) solver.two_steps(gpu);
    };
    const auto peer = peers::conjugate_gradient(a.values.to_vector(), a.columns.to_vector(),
                                                a.offsets.to_vector(), steps);
    compare_steps(
        {"100 steps of conjugate gradients at " + std::to_string(side) + "^2",
         [&] { solver.restart(gpu); }, queue, [&] { return solver.squared_residual().read()[0]; }},
        *peer, {0.8, 0, 0.9});
  }
}
