#include "hydro.hpp"

#include <chrono>
#include <cmath>
#include <cstddef>
#include <stdexcept>
#include <string>

#include "peers.hpp"
#include "support/bench.hpp"

namespace {

using trine::Mode;

constexpr int small_rows = 87, large_rows = 418;  // 30,276 and 698,896 cells

// Steps so short that no run reaches the end. Their work is that of any other step.
constexpr double courant = 0.002;

struct Peer {
  const char* name;
  std::unique_ptr<peers::Simulation> (*start)(const hydro::Mesh&, double);
  std::chrono::milliseconds pause;
};

// The peers may fuse a multiplication with an addition.
void require_same_flow(const hydro::Flow& own, const hydro::Flow& other) {
  for (const auto field :
       {&hydro::Flow::u, &hydro::Flow::v, &hydro::Flow::density, &hydro::Flow::energy}) {
    for (std::size_t i = 0; i < (own.*field).size(); ++i) {
      if (!(std::abs((own.*field)[i] - (other.*field)[i]) < 1e-9))
        throw std::runtime_error("the peer's gas has another flow");
    }
  }
}

void compare_steps(Mode mode, int rows, const Peer& peer, double plain_target,
                   double replay_target) {
  const int steps = rows == small_rows ? 20 : 4;
  const hydro::Mesh mesh(rows);
  hydro::Simulation simulation(mode, mesh, courant);
  const auto other = peer.start(mesh, courant);

  const auto plain = [&] {
    for (int step = 0; step < steps; ++step) simulation.step(mode);
    trine::wait(mode);
  };
  const auto by_peer = [&] { other->advance(steps); };
  const trine::Recording recording = trine::record(mode, [&] { simulation.step(mode); });
  const auto replayed = [&] {
    recording.replay(steps);
    trine::wait(mode);
  };
  plain();
  replayed();
  other->advance(2 * steps);
  require_same_flow(simulation.flow(), other->flow());

  const std::string work = "Hydrodynamics, " + std::to_string(mesh.cell_count) + " cells, " +
                           (mode == Mode::ParallelGpu ? "GPU" : "all cores");
  bench::compare({work, peer.name, plain_target, 1, peer.pause}, plain, by_peer);
  bench::compare({work + ", replayed", peer.name, replay_target, 1, peer.pause}, replayed, by_peer);
}

}  // namespace

BENCH("hydro/cpu") {
  peers::keep_freed_pages();
  const Peer peer{"OpenMP", peers::on_openmp, bench::after_openmp};
  for (const int rows : {small_rows, large_rows})
    compare_steps(Mode::ParallelCpu, rows, peer, 0.95, 1.2);
}

BENCH_GPU("hydro/gpu") {
  const Peer peer{"raw kernels", peers::in_cuda, std::chrono::milliseconds(0)};
  compare_steps(Mode::ParallelGpu, small_rows, peer, 0.85, 2);
  compare_steps(Mode::ParallelGpu, large_rows, peer, 0.85, 1);
}
