#pragma once

#include <trine/trine.hpp>

namespace sample {

struct alignas(16) Body {
  float x, y, z, mass;
};

struct Velocity {
  float x, y, z;
};

inline constexpr float softening = 0.01F;  // added to each squared distance

// Adds to each velocity what gravity gives it in `time`. A block goes through all bodies, a tile
// at a time.
struct Kick {
  static constexpr int tile = 256;
  static constexpr trine::Shape block{tile};

  struct Shared {
    Body others[tile];
  };

  float time;

  TRINE_HD void operator()(auto& block, Shared& shared, auto bodies, auto velocities) const {
    using trine::math::fma;
    auto x = block.per_thread(0.0F), y = x, z = x, ax = x, ay = x, az = x;
    block.each([&](int i) {
      const Body own = bodies(block.origin(0) + i);
      x(i) = own.x, y(i) = own.y, z(i) = own.z;
    });
    for (trine::Index first = 0; first < bodies.size(); first += tile) {
      block.each_padded([&](int i) {
        shared.others[i] = first + i < bodies.size() ? bodies(first + i) : Body{};
      });
      block.each_padded(tile, [&](int i, int k) {
        const Body& other = shared.others[k];
        const float dx = other.x - x(i), dy = other.y - y(i), dz = other.z - z(i);
        const float square = fma(dx, dx, fma(dy, dy, fma(dz, dz, softening)));
        const float pull = other.mass / (square * trine::math::sqrt(square));
        ax(i) = fma(pull, dx, ax(i)), ay(i) = fma(pull, dy, ay(i)), az(i) = fma(pull, dz, az(i));
      });
    }
    block.each([&](int i) {
      Velocity& v = velocities(block.origin(0) + i);
      v = {fma(time, ax(i), v.x), fma(time, ay(i), v.y), fma(time, az(i), v.z)};
    });
  }
};

}  // namespace sample
