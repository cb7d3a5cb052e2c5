// The exact solution of the shock tube, and how far a computed flow is from it.
#pragma once

#include <cmath>
#include <cstdio>

#include "hydro_mesh.hpp"

namespace hydro {

// A rarefaction runs into the gas on the left, and a shock into the gas on the right. Between
// them, both gases have one pressure and one speed.
class ExactSolution {
 public:
  struct State {
    double density, speed;
  };

  ExactSolution(const Gas& left, const Gas& right) : left_(left), right_(right) {
    double low = right.pressure, high = left.pressure;
    for (int halving = 0; halving < 64; ++halving) {
      pressure_ = (low + high) / 2;
      (speed_after_rarefaction() > speed_after_shock() ? low : high) = pressure_;
    }
  }

  [[nodiscard]] State at(double x, double time) const {
    const double ray = (x - 0.5) / time, speed = speed_after_shock();
    if (ray > speed) {
      const double shock = (pressure_ - right_.pressure) / (right_.density * speed);
      if (ray > shock) return {right_.density, 0};
      return {right_.density * shock / (shock - speed), speed};
    }
    const double gamma = left_.gamma;
    const double in_fan = greater(0, lesser(speed, 2 * (left_.sound() + ray) / (gamma + 1)));
    const double sound_ratio = 1 - (gamma - 1) / 2 * in_fan / left_.sound();
    return {left_.density * std::pow(sound_ratio, 2 / (gamma - 1)), in_fan};
  }

 private:
  [[nodiscard]] double speed_after_rarefaction() const {
    const double gamma = left_.gamma;
    const double sound_ratio = std::pow(pressure_ / left_.pressure, (gamma - 1) / (2 * gamma));
    return 2 * left_.sound() / (gamma - 1) * (1 - sound_ratio);
  }

  [[nodiscard]] double speed_after_shock() const {
    const double gamma = right_.gamma;
    const double flux_squared =
        right_.density * ((gamma + 1) * pressure_ + (gamma - 1) * right_.pressure) / 2;
    return (pressure_ - right_.pressure) / std::sqrt(flux_squared);
  }

  Gas left_, right_;
  double pressure_ = 0;
};

// Prints the mean errors at end_time, and says whether they are those of a first-order scheme.
inline bool matches_exact_solution(const Mesh& mesh, const Flow& flow) {
  const ExactSolution exact(dense_gas, thin_gas);
  const Corners quarters{{0.25, 0.25, 0.25, 0.25}};
  double density_error = 0, velocity_error = 0;
  for (int c = 0; c < mesh.cell_count; ++c) {
    const auto mean = [&](const auto& values) {
      return dot(quarters, gather(mesh.nodes[c], values));
    };
    const auto [density, speed] = exact.at(mean(flow.x), end_time);
    const double share = mesh.mass[c] / flow.density[c] / tube_height;
    density_error += share * std::abs(flow.density[c] - density);
    velocity_error += share * (std::abs(mean(flow.u) - speed) + std::abs(mean(flow.v)));
  }
  const double drift = mesh.total_energy(flow) / mesh.total_energy(mesh.start) - 1;
  std::printf("mean error %.6f in density, %.6f in velocity; the energy changed by %.1e\n",
              density_error, velocity_error, drift);
  return density_error < 0.8 / mesh.columns && velocity_error < 2.4 / mesh.columns &&
         std::abs(drift) < 1e-9;
}

}  // namespace hydro
