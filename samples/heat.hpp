// Heat flow on a square plate whose rim is held at zero, for the heat and heat_mpi samples.
#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <string>
#include <trine/trine.hpp>
#include <vector>

#include "picture.hpp"

namespace heat {

inline constexpr double diffusion = 0.2;

struct Step {
  TRINE_HD double operator()(trine::Window<double, 2> u) const {
    return u(0, 0) + diffusion * (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1) - 4 * u(0, 0));
  }
};

// The exact temperature after some steps. It is two standing waves, each of which a step scales.
struct Exact {
  trine::Index size;
  trine::Index steps;

  [[nodiscard]] TRINE_HD double wave(double crests, trine::Index i, trine::Index j) const {
    namespace m = trine::math;
    const double angle = crests * std::numbers::pi / static_cast<double>(size + 1);
    const double decay =
        m::pow(1 - 4 * diffusion * (1 - m::cos(angle)), static_cast<double>(steps));
    return decay * m::sin(angle * static_cast<double>(i + 1)) *
           m::sin(angle * static_cast<double>(j + 1));
  }

  TRINE_HD double operator()(trine::Index i, trine::Index j) const {
    return 0.7 * wave(1, i, j) + 0.3 * wave(9, i, j);
  }
};

struct Deviation {
  Exact exact;

  TRINE_HD double operator()(trine::Index i, trine::Index j, double u) const {
    return trine::math::abs(u - exact(i, j));
  }
};

inline void draw(const std::string& path, const std::vector<double>& plate, trine::Index size) {
  std::vector<sample::Colour> pixels;
  pixels.reserve(plate.size());
  for (const double u : plate) {
    const auto glow = [&](double from) {
      return trine::math::saturate_cast<std::uint8_t>(255 * (3 * u - from));
    };
    pixels.push_back({glow(0), glow(1), glow(2)});
  }
  sample::write_picture(path, pixels, size);
}

}  // namespace heat
