// Sod's shock tube with two gases, on a 2-D mesh that moves with them. The flow must match the
// exact solution, and have the bits that plain calls give on a single core.
#include "hydro.hpp"

#include <cstdio>
#include <cstring>
#include <span>
#include <string>

#include "hydro_exact.hpp"
#include "hydro_picture.hpp"
#include "options.hpp"

namespace {

using trine::Index;
using trine::Mode;

struct Outcome {
  Index steps;
  hydro::Flow flow;
};

bool same_bits(const Outcome& a, const Outcome& b) {
  using hydro::Flow;
  for (const auto field : {&Flow::x, &Flow::y, &Flow::u, &Flow::v, &Flow::density, &Flow::energy}) {
    const auto bytes = std::as_bytes(std::span(a.flow.*field));
    if (std::memcmp(bytes.data(), (b.flow.*field).data(), bytes.size()) != 0) return false;
  }
  return a.steps == b.steps;
}

Outcome evolve(Mode mode, const hydro::Mesh& mesh, bool recorded) {
  // Several times what a sound run takes, so that a tangled mesh ends too.
  const Index most_steps = Index{20} * mesh.columns;
  hydro::Simulation simulation(mode, mesh);
  Index steps = 0;
  if (recorded) {
    const trine::Recording step = trine::record(mode, [&] { simulation.step(mode); });
    steps = step.replay_while(simulation.running(), most_steps);
  } else {
    for (; steps < most_steps && simulation.running().read()[0] != 0; ++steps)
      simulation.step(mode);
  }
  return {steps, simulation.flow()};
}

bool simulate(const sample::Options& options) {
  const Mode mode = options.mode();
  const hydro::Mesh mesh(options.count<int>("--rows", 64));
  const std::string calls = options.text("--calls", "recorded");
  if (calls != "recorded" && calls != "plain")
    throw sample::UsageError("--calls needs recorded or plain, not '" + calls + "'");

  const Outcome outcome = evolve(mode, mesh, calls == "recorded");
  std::printf("%d cells, %lld steps\n", mesh.cell_count, static_cast<long long>(outcome.steps));
  hydro::draw(options.text("--out", "hydro.ppm"), mesh, outcome.flow);
  return hydro::matches_exact_solution(mesh, outcome.flow) &&
         same_bits(outcome, evolve(Mode::SingleCpu, mesh, false));
}

}  // namespace

int main(int argc, char** argv) {
  return sample::run(argc, argv, "[--mode MODE] [--rows N] [--calls recorded|plain] [--out FILE]",
                     simulate);
}
