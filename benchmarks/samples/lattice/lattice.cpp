#include <stdexcept>
#include <utility>

#include "lattice_boltzmann.hpp"
#include "peers.hpp"
#include "support/bench.hpp"

namespace {

using trine::Mode;

constexpr int size = 128;
constexpr float rate = 1.25F;

struct Noise {
  TRINE_HD float operator()(trine::Index i) const {
    return 0.05F + 0.005F * trine::math::Random(1, i).uniform();
  }
};

struct Distance {
  TRINE_HD float operator()(float a, float b) const { return trine::math::abs(a - b); }
};

struct Box {
  lattice::Populations now{size, lattice::velocity_count, size, size};
  lattice::Populations next{now.shape()};

  explicit Box(Mode mode) {
    trine::transform(mode, Noise{}, trine::indices(now.size()),
                     trine::out(trine::shaped(now, now.size())));
  }
};

// `by_peer` makes an even number of steps.
template <class Peer>
void compare_steps(Mode mode, const bench::Row& row, int steps, const Peer& by_peer) {
  Box own(mode);
  Box other(mode);
  const auto by_trine = [&] {
    for (int step = 0; step < steps; ++step, std::swap(own.now, own.next))
      lattice::step(mode, rate, own.now, own.next);
    trine::wait(mode);
  };
  by_trine();
  by_peer(other);
  // The peers may fuse a multiplication with an addition.
  if (!(trine::max(mode, Distance{}, own.now, other.now) < 1e-5F))
    throw std::runtime_error("the peer's fluid has another flow");
  bench::compare(row, by_trine, [&] { by_peer(other); });
}

}  // namespace

BENCH("lattice/cpu") {
  for (const bool parallel : {false, true}) {
    const char* work =
        parallel ? "Lattice Boltzmann, 128^3, all cores" : "Lattice Boltzmann, 128^3, one core";
    compare_steps(parallel ? Mode::ParallelCpu : Mode::SingleCpu,
                  {work, "OpenMP", 1.2, 1, bench::after_openmp}, 2, [&](Box& box) {
                    const auto now = box.now.write();
                    const auto next = box.next.write();
                    peers::step_in_openmp(now.data(), next.data(), size, rate, parallel);
                    peers::step_in_openmp(next.data(), now.data(), size, rate, parallel);
                  });
  }
}

BENCH_GPU("lattice/gpu") {
  constexpr Mode gpu = Mode::ParallelGpu;
  constexpr int steps = 20;
  compare_steps(gpu, {"Lattice Boltzmann, 128^3, GPU", "hand-written kernel", 0.9}, steps,
                [](Box& box) {
                  const auto now = box.now.device_write(gpu);
                  const auto next = box.next.device_write(gpu);
                  trine::wait(gpu);
                  peers::steps_in_cuda(now.data(), next.data(), size, rate, steps);
                });
}
