// Lennard-Jones atoms in a periodic box, in reduced units, with neighbour lists.
#pragma once

#include <cmath>
#include <stdexcept>
#include <trine/sort.hpp>
#include <trine/trine.hpp>

namespace molecules {

using trine::Index;

inline constexpr float density = 0.8442F, temperature = 0.72F, time_step = 0.004F;
inline constexpr float cutoff = 2.5F;
// A list holds the atoms within `reach`, and so lasts for some steps.
inline constexpr float reach = 2.8F;
inline constexpr int steps_per_list = 10, most_neighbours = 112;

template <class F>
struct Vec3 {
  F x, y, z;

  friend TRINE_HD Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend TRINE_HD Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend TRINE_HD Vec3 operator*(Vec3 a, F s) { return {a.x * s, a.y * s, a.z * s}; }
  friend bool operator==(const Vec3&, const Vec3&) = default;
  [[nodiscard]] TRINE_HD F squared() const {
    return trine::math::fma(x, x, trine::math::fma(y, y, z * z));
  }
};

using Vector = Vec3<float>;
using Vectors = trine::View<const Vector>;
// Entry (k, i) is atom i's k-th neighbour, so that neighbouring atoms read neighbouring memory.
using Lists = trine::View<const int, 2>;

struct Box {
  float side;
  float inverse_side = 1 / side;

  // The shortest of the periodic images of a difference.
  template <class F>
  [[nodiscard]] TRINE_HD TRINE_INLINE Vec3<F> nearest(Vec3<F> d) const {
    namespace m = trine::math;
    const Vec3<F> turns = d * inverse_side;
    return {m::fma(m::rint(turns.x), -side, d.x), m::fma(m::rint(turns.y), -side, d.y),
            m::fma(m::rint(turns.z), -side, d.z)};
  }

  // Cubic cells, in which neighbours lie at most one cell apart.
  [[nodiscard]] TRINE_HD int cells() const { return static_cast<int>(side / reach); }
  [[nodiscard]] TRINE_HD int cell(float place, int shift) const {
    const auto own =
        static_cast<int>(trine::math::floor(place / side * static_cast<float>(cells())));
    return ((own + shift) % cells() + cells()) % cells();
  }
  [[nodiscard]] TRINE_HD int cell(Vector p, int dx = 0, int dy = 0, int dz = 0) const {
    return (cell(p.x, dx) * cells() + cell(p.y, dy)) * cells() + cell(p.z, dz);
  }
};

// Adds up term(difference, 1 / r^2) over the neighbours within the cutoff. A lane whose list has
// ended reads entries that are stale but valid, and adds nothing.
template <class Term, class Indices, class F, class Count>
TRINE_HD TRINE_INLINE auto sum_over_pairs(Term term, Box box, Indices i, Vec3<F> own, Count count,
                                          Vectors places, Lists lists) {
  decltype(term(own, own.x)) sum{};
  for (int k = 0; trine::any(k < count); ++k) {
    const Vec3<F> d = box.nearest(own - places[lists(k, i)]);
    const F square = d.squared();
    sum = trine::select(k < count && square < cutoff * cutoff, sum + term(d, 1 / square), sum);
  }
  return sum;
}

struct PairForce {
  template <class F>
  TRINE_HD Vec3<F> operator()(Vec3<F> d, F inverse) const {
    const F sixth = inverse * inverse * inverse;
    return d * (48 * sixth * (sixth - 0.5F) * inverse);
  }
};

// Each atom's half, shifted to 0 at the cutoff.
struct PairEnergy {
  TRINE_HD static auto half(auto inverse) {
    const auto sixth = inverse * inverse * inverse;
    return 2 * sixth * (sixth - 1);
  }

  template <class F>
  TRINE_HD F operator()(Vec3<F> /*d*/, F inverse) const {
    return half(inverse) - half(1 / (cutoff * cutoff));
  }
};

// The first half of a velocity Verlet step.
struct Drift {
  TRINE_HD void operator()(Vector& place, Vector& velocity, Vector force) const {
    velocity = velocity + force * (time_step / 2);
    place = place + velocity * time_step;
  }
};

// The second half, which lasts `time`.
struct Kick {
  Box box;
  float time;

  template <class F>
  TRINE_HD void operator()(auto i, Vec3<F> own, auto count, Vectors places, Lists lists,
                           Vec3<F>& velocity, Vec3<F>& force) const {
    force = sum_over_pairs(PairForce{}, box, i, own, count, places, lists);
    velocity = velocity + force * time;
  }
};

struct Energy {
  Box box;

  template <class F>
  TRINE_HD auto operator()(auto i, Vec3<F> own, auto count, Vectors places, Lists lists,
                           Vec3<F> velocity) const {
    const F potential = sum_over_pairs(PairEnergy{}, box, i, own, count, places, lists);
    return trine::cast<double>(potential + velocity.squared() / 2);
  }
};

// A face-centred cubic lattice of `cells` cubed cells, each with four atoms.
struct Start {
  Index cells;
  float spacing;

  TRINE_HD void operator()(Index i, Vector& place, Vector& velocity) const {
    const Index cell = i / 4, corner = i % 4;
    const auto along = [&](Index whole, Index flat) {
      return static_cast<float>(whole) + (corner == 0 || corner == flat ? 0.25F : 0.75F);
    };
    place = Vector{along(cell / cells / cells, 1), along(cell / cells % cells, 2),
                   along(cell % cells, 3)} *
            spacing;
    trine::Random random{1924, i};
    velocity =
        Vector{random.normal(), random.normal(), random.normal()} * trine::math::sqrt(temperature);
  }
};

struct FindCell {
  Box box;

  TRINE_HD void operator()(Index i, Vector place, int& cell, int& atom) const {
    cell = box.cell(place);
    atom = static_cast<int>(i);
  }
};

// Returns how many neighbours there are, even if the list has no room for them.
struct ListNeighbours {
  Box box;

  TRINE_HD int operator()(Index i, Vectors places, trine::View<const int> atoms,
                          trine::View<const int> starts, trine::View<int, 2> lists) const {
    const Vector own = places[i];
    int count = 0;
    for (int near = 0; near < 27; ++near) {
      const int cell = box.cell(own, near / 9 - 1, near / 3 % 3 - 1, near % 3 - 1);
      for (int slot = starts[cell]; slot < starts[cell + 1]; ++slot) {
        const int other = atoms[slot];
        if (other == i || box.nearest(own - places[other]).squared() >= reach * reach) continue;
        if (count < most_neighbours) lists(count, i) = other;
        ++count;
      }
    }
    return count;
  }
};

// The Arrays stay where the calls run.
struct Liquid {
  trine::Executor where;
  Box box;
  Index size;
  trine::Array<Vector> places{size}, velocities{size}, forces{size};
  trine::Array<int> counts{size};
  trine::Array<int, 2> lists{most_neighbours, size};

  Liquid(trine::Mode mode, Index cells)
      : where(mode),
        box{static_cast<float>(cells) * std::cbrt(4 / density)},
        size(4 * cells * cells * cells) {
    if (box.cells() < 3) throw std::runtime_error("the box needs at least 6 cells a side");
    trine::for_each(where, Start{cells, box.side / static_cast<float>(cells)}, trine::indices(size),
                    trine::out(places), trine::out(velocities));
    list_neighbours();
    kick(0);
  }

  void list_neighbours() {
    using trine::inout, trine::out, trine::whole;
    const int cell_count = box.cells() * box.cells() * box.cells();
    trine::Array<int> cells(size), atoms(size), numbers(cell_count + 1), starts(cell_count + 1);
    trine::for_each(where, FindCell{box}, trine::indices(size), places, out(cells), out(atoms));
    trine::sort_by_key(where, inout(cells), inout(atoms));
    trine::iota(where, out(numbers));
    trine::lower_bound(where, cells, numbers, out(starts));
    trine::transform(where, ListNeighbours{box}, trine::indices(size), whole(places), whole(atoms),
                     whole(starts), inout(whole(lists)), out(counts));
    if (trine::max(where, counts) > most_neighbours)
      throw std::runtime_error("an atom has too many neighbours");
  }

  void kick(float time) {
    trine::for_each(where, trine::in_lanes(Kick{box, time}), trine::indices(size), places, counts,
                    trine::whole(places), trine::whole(lists), trine::inout(velocities),
                    trine::out(forces));
  }

  void step() {
    trine::for_each(where, Drift{}, trine::inout(places), trine::inout(velocities), forces);
    kick(time_step / 2);
  }

  [[nodiscard]] double energy_per_atom() const {
    const double total =
        trine::sum(where, trine::in_lanes(Energy{box}), trine::indices(size), places, counts,
                   trine::whole(places), trine::whole(lists), velocities);
    return total / static_cast<double>(size);
  }
};

}  // namespace molecules
