// The lattice-Boltzmann method with 19 velocities in three dimensions (D3Q19), in a periodic box.
#pragma once

#include <trine/trine.hpp>
#include <utility>

namespace lattice {

inline constexpr int velocity_count = 19;
inline constexpr int middle = velocity_count / 2;

// Indexed by z, velocity, y and x. With z first, a call can be cut into slabs.
using Populations = trine::Array<float, 4>;

struct Velocity {
  int z, y, x;
  float weight;
};

// The steps to the cell itself, and to the neighbours with which it shares a face or an edge.
TRINE_HD constexpr Velocity velocity(int number) {
  constexpr float weights[] = {1.0F / 3, 1.0F / 18, 1.0F / 36};
  for (int code = 0;; ++code) {
    const int z = code / 9 - 1, y = code / 3 % 3 - 1, x = code % 3 - 1;
    const int square = z * z + y * y + x * x;
    if (square < 3 && number-- == 0) return {z, y, x, weights[square]};
  }
}

template <int Q>
struct Direction {
  static constexpr int z = velocity(Q).z, y = velocity(Q).y, x = velocity(Q).x;
  static constexpr float weight = velocity(Q).weight;
};

// Adding -0 changes no bit, so the compiler drops it. It must keep a product with zero.
template <int Sign>
TRINE_HD float times(float value) {
  return Sign == 0 ? -0.0F : (Sign > 0 ? value : -value);
}

struct Fluid {
  float density;
  float z, y, x;  // its velocity

  template <int Q>
  [[nodiscard]] TRINE_HD float equilibrium() const {
    using D = Direction<Q>;
    const float along = times<D::z>(z) + times<D::y>(y) + times<D::x>(x);
    const float at_rest = 1 - 1.5F * (z * z + y * y + x * x);
    return D::weight * density * (at_rest + along * (3 + 4.5F * along));
  }
};

template <int... Q>
TRINE_HD TRINE_INLINE Fluid fluid_of(const float (&f)[velocity_count],
                                     std::integer_sequence<int, Q...> /*all*/) {
  const float density = (... + f[Q]);
  const float volume = 1 / density;
  return {density, volume * (... + times<Direction<Q>::z>(f[Q])),
          volume * (... + times<Direction<Q>::y>(f[Q])),
          volume * (... + times<Direction<Q>::x>(f[Q]))};
}

inline constexpr std::make_integer_sequence<int, velocity_count> all_velocities;

// Pulls each population from the neighbour that sent it, and relaxes it toward equilibrium.
struct StreamAndCollide {
  float rate;

  template <class... Floats>
  TRINE_HD void operator()(trine::Window<float, 4> old, Floats&... next) const {
    step(old, std::make_integer_sequence<int, velocity_count>{}, next...);
  }

  template <int... Q, class... Floats>
  TRINE_HD TRINE_INLINE void step(const trine::Window<float, 4>& old,
                                  std::integer_sequence<int, Q...> all, Floats&... next) const {
    const float f[] = {old(-Direction<Q>::z, Q - middle, -Direction<Q>::y, -Direction<Q>::x)...};
    const Fluid fluid = fluid_of(f, all);
    (void(next = f[Q] + rate * (fluid.equilibrium<Q>() - f[Q])), ...);
  }
};

// The populations of one velocity.
template <class Data>
auto layer(Data& f, int q) {
  return trine::slice(f, {0, q, 0, 0}, {f.extent(0), 1, f.extent(2), f.extent(3)});
}

// From the middle layer, it reaches all the others, and one cell on along each axis of space.
inline auto window_on(const Populations& f) {
  using trine::Edge;
  return trine::around(layer(f, middle), {1, middle, 1, 1},
                       {Edge::Wrap, Edge::Clamp, Edge::Wrap, Edge::Wrap});
}

inline void step(trine::Where where, float rate, const Populations& old, Populations& next) {
  [&]<int... Q>(std::integer_sequence<int, Q...> /*all*/) {
    trine::for_each(where, StreamAndCollide{rate}, window_on(old), trine::out(layer(next, Q))...);
  }(all_velocities);
}

}  // namespace lattice
