// Routines with inner loops, written as a user of in_lanes would.
#pragma once

#include <trine/trine.hpp>

#include "lanes/peers.hpp"

namespace routines {

using trine::Like, trine::select, trine::View;
namespace m = trine::math;

template <bool Approximate>
struct PairSum {
  template <class F>
  TRINE_HD F operator()(F x, F y, F z, View<const peers::Site> sites) const {
    F total = 0.0F;
    for (const peers::Site s : sites) {
      const F dx = x - s.x, dy = y - s.y, dz = z - s.z;
      const auto [range, strength] = peers::pull_of(s);
      F d, field;
      if constexpr (Approximate) {
        const F square = m::fma(dx, dx, m::fma(dy, dy, dz * dz));
        const F inverse = trine::approx::rsqrt(square);
        d = square * inverse;
        field = strength * inverse;
      } else {
        d = m::sqrt(dx * dx + dy * dy + dz * dz);
        field = strength / d;
      }
      total += select(d < s.radius, 70 * (s.radius - d), select(d < range, field, 0.0F));
    }
    return total;
  }
};

struct EscapeTime {
  int limit;

  template <class F>
  TRINE_HD auto operator()(F real, F imaginary) const {
    F x = 0, y = 0;
    Like<F, int> count = 0;
    for (int step = 0; step < limit; ++step) {
      const auto inside = x * x + y * y <= 4;
      if (!trine::any(inside)) break;
      count += inside;
      const F next_x = x * x - y * y + real;
      y = 2 * x * y + imaginary;
      x = next_x;
    }
    return count;
  }
};

// Euler's method for y' = exp(-y) - y.
struct Decay {
  int steps;

  TRINE_HD auto operator()(auto y) const {
    for (int step = 0; step < steps; ++step) y += 0.01F * (m::exp(-y) - y);
    return y;
  }
};

// The root of x^3 + x = a.
struct Newton {
  template <class D>
  TRINE_HD D operator()(D a) const {
    D x = a;
    Like<D, bool> active = true;
    while (trine::any(active)) {
      const D step = (x * x * x + x - a) / (3 * x * x + 1);
      x = select(active, x - step, x);
      active = active && m::abs(step) > 1e-12 * x;
    }
    return x;
  }
};

// Interpolates in a table with an uneven grid.
struct LookUp {
  template <class F>
  TRINE_HD F operator()(F wanted, View<const float> grid, View<const float> values) const {
    Like<F, int> low = 0;
    for (auto size = static_cast<int>(grid.size()) - 1; size > 1; size -= size / 2) {
      const auto middle = low + size / 2;
      low = select(grid[middle] <= wanted, middle, low);
    }
    const F left = grid[low], first = values[low];
    return first + (wanted - left) / (grid[low + 1] - left) * (values[low + 1] - first);
  }
};

template <int Axis>
struct Blur {
  template <class F>
  TRINE_HD F operator()(trine::Window<F, 2> u, View<const float> weights) const {
    const trine::Index radius = u.radius(Axis);
    F total = 0.0F;
    for (trine::Index k = -radius; k <= radius; ++k)
      total += weights[k + radius] * (Axis == 0 ? u(k, 0) : u(0, k));
    return total;
  }
};

}  // namespace routines
