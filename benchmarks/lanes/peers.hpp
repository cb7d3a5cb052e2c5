// The same work without Trine. Each CPU function runs on one thread, or on all under OpenMP.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>

namespace peers {

using In = std::span<const float>;
using Out = std::span<float>;

struct Site {
  float x, y, z, radius, charge;
  int kind;
};

struct PairSum {
  In x, y, z;
  std::span<const Site> sites;
  Out energy;
};

// With the elements innermost, as an expert would write them.
void pair_sum(const PairSum& work, bool parallel);
void blur(In image, int side, In weights, Out across, Out result, bool parallel);

// The same, built with -Ofast and with --use_fast_math.
namespace fast {
void pair_sum(const PairSum& work, bool parallel);
void pair_sum_in_cuda(const PairSum& work);
}  // namespace fast

// One element after another, as anyone would write them.
void escape_time(In real, In imaginary, int limit, std::span<int> counts, bool parallel);
void decay(In start, int steps, Out end, bool parallel);
void newton(std::span<const double> a, std::span<double> roots, bool parallel);
void look_up(In wanted, In grid, In values, Out found, bool parallel);

// Each vector is three floats. Neighbour k of atom i is lists[k * k_stride + i * i_stride].
struct Atoms {
  int size;
  float side, cutoff, time_step;
  float *places, *velocities, *forces;
  const int *counts, *lists;
  std::int64_t k_stride, i_stride;
};

void step_atoms(const Atoms& atoms, bool parallel);
void step_atoms_in_cuda(const Atoms& atoms, int steps);

#if defined(__CUDACC__)
#define PEERS_HD __host__ __device__
#else
#define PEERS_HD
#endif

PEERS_HD inline void drift(const Atoms& a, int word) {
  a.velocities[word] += a.forces[word] * (a.time_step / 2);
  a.places[word] += a.velocities[word] * a.time_step;
}

PEERS_HD inline void kick(const Atoms& a, std::int64_t i) {
  const float* own = a.places + 3 * i;
  const float x = own[0], y = own[1], z = own[2], inverse_side = 1 / a.side;
  float fx = 0, fy = 0, fz = 0;
  for (int k = 0, count = a.counts[i]; k < count; ++k) {
    const float* other = a.places + 3 * std::int64_t{a.lists[k * a.k_stride + i * a.i_stride]};
    float dx = x - other[0], dy = y - other[1], dz = z - other[2];
    dx -= a.side * rintf(dx * inverse_side);
    dy -= a.side * rintf(dy * inverse_side);
    dz -= a.side * rintf(dz * inverse_side);
    const float square = dx * dx + dy * dy + dz * dz;
    if (square < a.cutoff * a.cutoff) {
      const float inverse = 1 / square, sixth = inverse * inverse * inverse;
      const float strength = 48 * sixth * (sixth - 0.5F) * inverse;
      fx += dx * strength;
      fy += dy * strength;
      fz += dz * strength;
    }
  }
  const float force[] = {fx, fy, fz};
  for (int axis = 0; axis < 3; ++axis) {
    a.forces[3 * i + axis] = force[axis];
    a.velocities[3 * i + axis] += force[axis] * (a.time_step / 2);
  }
}

struct Pull {
  float range, strength;
};

PEERS_HD inline Pull pull_of(const Site& s) {
  return {s.kind == 0 ? 4.0F : 2.0F, s.kind == 2 ? -s.charge : s.charge};
}

// What one site adds to the energy at a point. Each file builds it with its own flags.
PEERS_HD static inline float pair_term(const Site& s, Pull pull, float x, float y, float z) {
  const float dx = x - s.x, dy = y - s.y, dz = z - s.z;
  const float d = sqrtf(dx * dx + dy * dy + dz * dz);
  const float field = (d < pull.range ? pull.strength : 0.0F) / d;
  return d < s.radius ? 70 * (s.radius - d) : field;
}

}  // namespace peers
