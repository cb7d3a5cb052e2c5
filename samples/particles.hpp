// Charged particles in a unit box with reflecting walls, in a field given at the corners of cells.
#pragma once

#include <numbers>
#include <trine/trine.hpp>

namespace particles {

using trine::Index;
using Grid = trine::View<const double, 2>;

inline constexpr double time_step = 0.002;

// The cell that holds a point, and how far into the cell it lies.
struct Cell {
  int i, j;
  double u, v;

  TRINE_HD Cell(double x, double y, int cells)
      : i(trine::math::min(static_cast<int>(x * cells), cells - 1)),
        j(trine::math::min(static_cast<int>(y * cells), cells - 1)),
        u(x * cells - i),
        v(y * cells - j) {}

  [[nodiscard]] TRINE_HD double interpolate(Grid grid) const {
    const double low = grid(i, j) + v * (grid(i, j + 1) - grid(i, j));
    const double high = grid(i + 1, j) + v * (grid(i + 1, j + 1) - grid(i + 1, j));
    return low + u * (high - low);
  }
};

// Half a step along one axis.
TRINE_HD inline void drift(double& place, double& speed, int& bounces) {
  place += speed * (time_step / 2);
  if (place < 0 || place > 1) {
    place = place < 0 ? -place : 2 - place;
    speed = -speed;
    ++bounces;
  }
}

struct Push {
  int cells;

  TRINE_HD void operator()(double& x, double& y, double& vx, double& vy, int& bounces,
                           double charge, double mass, Grid field_x, Grid field_y) const {
    drift(x, vx, bounces);
    drift(y, vy, bounces);
    const Cell cell(x, y, cells);
    const double kick = time_step * charge / mass;
    vx += kick * cell.interpolate(field_x);
    vy += kick * cell.interpolate(field_y);
    drift(x, vx, bounces);
    drift(y, vy, bounces);
  }
};

struct Energy {
  int cells;

  TRINE_HD double operator()(double x, double y, double vx, double vy, double charge, double mass,
                             Grid potential) const {
    return mass * (vx * vx + vy * vy) / 2 + charge * Cell(x, y, cells).interpolate(potential);
  }
};

// A standing wave, whose field runs along the walls.
struct Wave {
  int cells;

  TRINE_HD void operator()(Index i, Index j, double& potential, double& field_x,
                           double& field_y) const {
    namespace m = trine::math;
    constexpr double k = 2 * std::numbers::pi;
    const double a = k * static_cast<double>(i) / cells, b = k * static_cast<double>(j) / cells;
    potential = m::cos(a) * m::cos(b);
    field_x = k * m::sin(a) * m::cos(b);
    field_y = k * m::cos(a) * m::sin(b);
  }
};

// Light negative particles and heavy positive ones, at one temperature.
struct Scatter {
  Index born_before;

  TRINE_HD void operator()(Index nth, double& x, double& y, double& vx, double& vy, double& charge,
                           double& mass) const {
    const Index i = born_before + nth;
    trine::Random random{2024, i};
    charge = i % 2 == 0 ? -1 : 1;
    mass = i % 2 == 0 ? 1 : 4;
    x = random.uniform<double>();
    y = random.uniform<double>();
    vx = random.normal<double>() / trine::math::sqrt(mass);
    vy = random.normal<double>() / trine::math::sqrt(mass);
  }
};

// A wall absorbs a particle that has hit it this often.
struct IsWorn {
  int most_bounces;

  TRINE_HD bool operator()(int bounces, const auto&... /*rest*/) const {
    return bounces >= most_bounces;
  }
};

// The Arrays stay where the calls run.
struct Box {
  int cells;
  trine::Array<double, 2> potential{cells + 1, cells + 1};
  trine::Array<double, 2> field_x{cells + 1, cells + 1}, field_y{cells + 1, cells + 1};
  trine::Array<double> x, y, vx, vy, charge, mass;
  trine::Array<int> bounces;
  Index born = 0;

  Box(trine::Where where, Index particle_count, int cells_per_side) : cells(cells_per_side) {
    using trine::out;
    trine::for_each(where, Wave{cells}, trine::indices(cells + 1, cells + 1), out(potential),
                    out(field_x), out(field_y));
    gain(where, particle_count);
  }

  void gain(trine::Where where, Index count) {
    const Index first = bounces.size();
    const auto grown = [&](auto& array) {
      array.resize(first + count);
      return trine::out(trine::slice(array, first, count));
    };
    bounces.resize(first + count);  // with zeros
    trine::for_each(where, Scatter{born}, trine::indices(count), grown(x), grown(y), grown(vx),
                    grown(vy), grown(charge), grown(mass));
    born += count;
  }

  void lose(trine::Where where, int most_bounces) {
    using trine::inout;
    trine::erase_if(where, IsWorn{most_bounces}, inout(bounces), inout(x), inout(y), inout(vx),
                    inout(vy), inout(charge), inout(mass));
  }

  void push(trine::Where where) {
    using trine::inout;
    trine::for_each(where, Push{cells}, inout(x), inout(y), inout(vx), inout(vy), inout(bounces),
                    charge, mass, trine::whole(field_x), trine::whole(field_y));
  }

  [[nodiscard]] double energy(trine::Where where) const {
    return trine::sum(where, Energy{cells}, x, y, vx, vy, charge, mass, trine::whole(potential));
  }
};

}  // namespace particles
