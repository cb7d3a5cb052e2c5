// A cloud of bodies falls together. The motion is chaotic, so one different bit would soon show;
// yet every mode follows the trajectory of a single core.
#include "nbody.hpp"

#include <cmath>
#include <cstdio>
#include <cstring>
#include <random>
#include <vector>

#include "options.hpp"

namespace {

using sample::Body;
using sample::Velocity;

struct Cloud {
  std::vector<Body> bodies;
  std::vector<Velocity> velocities;

  [[nodiscard]] double energy() const {
    double total = 0;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      const Body& a = bodies[i];
      const Velocity& v = velocities[i];
      total += a.mass * (v.x * v.x + v.y * v.y + v.z * v.z) / 2;
      for (const Body& b : std::span(bodies).first(i)) {
        const float apart = std::hypot(a.x - b.x, a.y - b.y, a.z - b.z);
        total -= a.mass * b.mass / std::sqrt(apart * apart + sample::softening);
      }
    }
    return total;
  }
};

// Leapfrog steps. The Arrays stay where the mode works until the end.
Cloud evolve(trine::Mode mode, const Cloud& start, trine::Index steps) {
  constexpr float time = 0.002F;
  trine::Array<Body> bodies(start.bodies);
  trine::Array<Velocity> velocities(start.velocities);
  const auto half_drift = TRINE_LAMBDA((Body& body, const Velocity& v) {
    body = {body.x + v.x * time / 2, body.y + v.y * time / 2, body.z + v.z * time / 2, body.mass};
  });
  for (trine::Index step = 0; step < steps; ++step) {
    trine::for_each(mode, half_drift, trine::inout(bodies), velocities);
    trine::for_each_block(mode, sample::Kick{time}, trine::whole(bodies), trine::inout(velocities));
    trine::for_each(mode, half_drift, trine::inout(bodies), velocities);
  }
  return {bodies.to_vector(), velocities.to_vector()};
}

bool simulate(const sample::Options& options) {
  const std::size_t n = options.count<std::size_t>("--bodies", 1000);
  const trine::Index steps = options.count("--steps", 1000);
  Cloud start{std::vector<Body>(n), std::vector<Velocity>(n)};
  std::minstd_rand random;  // NOLINT: the same cloud in every run
  const auto place = [&] { return static_cast<float>(random() % 4096) / 2048 - 1; };
  for (Body& body : start.bodies) body = {place(), place(), place(), 1 / static_cast<float>(n)};

  const Cloud end = evolve(options.mode(), start, steps);
  const Cloud single = evolve(trine::Mode::SingleCpu, start, steps);
  const bool same = std::memcmp(end.bodies.data(), single.bodies.data(), n * sizeof(Body)) == 0;
  const double before = start.energy(), after = end.energy();
  std::printf("the first body ends at %a, %a, %a\n", end.bodies[0].x, end.bodies[0].y,
              end.bodies[0].z);
  std::printf("energy: %.6f before, %.6f after\n", before, after);
  return same && std::abs(after - before) <= 1e-3 * std::abs(before);
}

}  // namespace

int main(int argc, char** argv) {
  return sample::run(argc, argv, "[--mode MODE] [--bodies N] [--steps N]", simulate);
}
