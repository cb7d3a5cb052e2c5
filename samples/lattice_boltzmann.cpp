// A fluid on a rank-4 Array. A shear wave keeps its shape, and decays at a rate that is known.
#include "lattice_boltzmann.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <trine/trine.hpp>
#include <utility>

#include "options.hpp"

namespace {

using trine::Index;

constexpr float speed = 0.02F;

// The crests run along a diagonal of the box, so that every axis takes part.
struct ShearWave {
  float wave_number;

  [[nodiscard]] TRINE_HD float height(Index z, Index y, Index x) const {
    return trine::math::sin(wave_number * static_cast<float>(z + y + x));
  }

  template <int... Q>
  [[nodiscard]] TRINE_HD static float population(const lattice::Fluid& fluid, Index q,
                                                 std::integer_sequence<int, Q...> /*all*/) {
    return (... + (q == Q ? fluid.equilibrium<Q>() : 0.0F));
  }

  TRINE_HD float operator()(Index z, Index q, Index y, Index x) const {
    const float flow = speed * height(z, y, x);
    return population({1, 0, -flow, flow}, q,
                      std::make_integer_sequence<int, lattice::velocity_count>{});
  }
};

// One population's share in the wave's amplitude.
struct Projection {
  ShearWave wave;

  TRINE_HD double operator()(Index z, Index q, Index y, Index x, float f) const {
    return f * static_cast<float>(lattice::velocity(static_cast<int>(q)).x) * wave.height(z, y, x);
  }
};

bool flow(const sample::Options& options) {
  const trine::Mode mode = options.mode();
  const Index size = options.count("--size", 64);
  const Index steps = options.count("--steps", 200);
  if (size < 24) throw sample::UsageError("--size must be at least 24, to resolve the wave");
  constexpr float rate = 1.25F;
  constexpr double viscosity = (1 / rate - 0.5) / 3;
  const ShearWave wave{2 * std::numbers::pi_v<float> / static_cast<float>(size)};

  lattice::Populations now(size, lattice::velocity_count, size, size, "now");
  lattice::Populations next(now.shape(), "next");
  const auto everywhere = trine::indices(size, lattice::velocity_count, size, size);
  trine::transform(mode, wave, everywhere, trine::out(now));
  const auto advance = [&](Index count) {
    for (Index step = 0; step < count; ++step, std::swap(now, next))
      lattice::step(mode, rate, now, next);
    return trine::sum(mode, Projection{wave}, everywhere, now);
  };

  // The first steps build up the stress. The wave is followed no further than rounding allows.
  const double decay = viscosity * 3 * wave.wave_number * wave.wave_number;
  const Index followed = std::min(steps, static_cast<Index>(4 / decay));
  const double before = advance(10);
  const double after = advance(followed);
  const double measured =
      viscosity * std::log(before / after) / (decay * static_cast<double>(followed));
  std::printf("viscosity from the decay over %lld steps: %.5f; in theory: %.5f\n",
              static_cast<long long>(followed), measured, viscosity);
  return std::abs(measured / viscosity - 1) < 0.02;
}

}  // namespace

int main(int argc, char** argv) {
  return sample::run(argc, argv, "[--mode MODE] [--size N] [--steps N]", flow);
}
