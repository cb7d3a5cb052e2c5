// The physics of the hydro sample, for one cell or one node. Positions and velocities live on the
// nodes of a mesh of quadrilaterals, which moves with the gas; the rest lives in its cells.
// A parameter declared `auto` is a whole array: a View here, and a pointer in the benchmark's
// peers.
#pragma once

#include <cmath>

// The peers include this file without Trine.
#if !defined(TRINE_HD)
#include <trine/core/config.hpp>
#endif

namespace hydro {

// A cell's nodes, anticlockwise; or its neighbours; or the corners that meet at a node.
struct Links {
  int at[4];
};

// A value for each corner of a cell. Corner k of cell c has the number 4c + k.
struct Corners {
  double at[4];
};

inline constexpr int no_corner = -1;

// The bits of a node's walls.
inline constexpr int end_wall = 1, side_wall = 2;

TRINE_HD inline double lesser(double a, double b) { return b < a ? b : a; }
TRINE_HD inline double greater(double a, double b) { return b > a ? b : a; }

TRINE_HD inline Corners gather(const Links& nodes, const auto& values) {
  return {{values[nodes.at[0]], values[nodes.at[1]], values[nodes.at[2]], values[nodes.at[3]]}};
}

TRINE_HD inline double dot(const Corners& a, const Corners& b) {
  return (a.at[0] * b.at[0] + a.at[1] * b.at[1]) + (a.at[2] * b.at[2] + a.at[3] * b.at[3]);
}

// Geometry

struct Area {
  TRINE_HD void operator()(Links nodes, auto all_x, auto all_y, double& area) const {
    const Corners x = gather(nodes, all_x), y = gather(nodes, all_y);
    area =
        ((x.at[2] - x.at[0]) * (y.at[3] - y.at[1]) - (x.at[3] - x.at[1]) * (y.at[2] - y.at[0])) / 2;
  }
};

// How the area changes as each corner moves.
struct Normals {
  TRINE_HD void operator()(Links nodes, auto all_x, auto all_y, Corners& nx, Corners& ny) const {
    const Corners x = gather(nodes, all_x), y = gather(nodes, all_y);
    const double a = (y.at[1] - y.at[3]) / 2, b = (y.at[2] - y.at[0]) / 2;
    const double c = (x.at[3] - x.at[1]) / 2, d = (x.at[0] - x.at[2]) / 2;
    nx = {{a, b, -a, -b}};
    ny = {{c, d, -c, -d}};
  }
};

// Close to the shorter side of a long cell.
struct Width {
  TRINE_HD void operator()(Corners nx, Corners ny, double area, double& width) const {
    width = area / std::sqrt(dot(nx, nx) + dot(ny, ny));
  }
};

struct Divergence {
  TRINE_HD void operator()(Links nodes, auto u, auto v, Corners nx, Corners ny, double area,
                           double& divergence) const {
    divergence = (dot(gather(nodes, u), nx) + dot(gather(nodes, v), ny)) / area;
  }
};

// Shocks

// 1 where a cell is squeezed alone, and 0 where all of its neighbours are squeezed as much.
struct Sharpness {
  TRINE_HD void operator()(Links neighbours, auto all, double divergence, double& sharpness) const {
    const Corners near = gather(neighbours, all);
    const double mildest =
        greater(greater(near.at[0], near.at[1]), greater(near.at[2], near.at[3]));
    sharpness = divergence < 0 ? 1 - greater(0, lesser(1, mildest / divergence)) : 0;
  }
};

// An artificial pressure, which spreads a shock over a few cells.
struct Viscosity {
  TRINE_HD void operator()(double density, double sound, double area, double divergence,
                           double sharpness, double& viscosity) const {
    const double jump = std::sqrt(area) * greater(0, -divergence);
    viscosity = sharpness * density * jump * (0.5 * sound + 0.75 * jump);
  }
};

// The time step

struct SoundLimit {
  TRINE_HD double operator()(double width, double sound, double viscosity, double density) const {
    return width / std::sqrt(sound * sound + 2 * viscosity / density);
  }
};

// No area may change by more than a fifth.
struct StrainLimit {
  TRINE_HD double operator()(double divergence) const {
    return 0.2 / greater(std::abs(divergence), 1e-30);
  }
};

// Chooses the next step, of which the last lands on the end exactly.
struct Tick {
  double end;
  double courant;  // the share of the limits that a step takes

  TRINE_HD void operator()(double sound_limit, double strain_limit, double& time, double& dt,
                           int& running) const {
    const double step = courant * lesser(sound_limit, strain_limit), left = end - time;
    running = step < left ? 1 : 0;
    dt = lesser(step, left);
    time = step < left ? time + step : end;
  }
};

// The middle of the step

struct Drift {
  TRINE_HD void operator()(auto dt, double x, double y, double u, double v, double& mid_x,
                           double& mid_y) const {
    const double half = dt[0] / 2;
    mid_x = x + half * u;
    mid_y = y + half * v;
  }
};

struct Compress {
  TRINE_HD void operator()(double energy, double pressure, double viscosity, double mass,
                           double area, double mid_area, double& mid_energy) const {
    mid_energy = energy - (pressure + viscosity) * (mid_area - area) / mass;
  }
};

// Materials

struct Density {
  TRINE_HD void operator()(double mass, double area, double& density) const {
    density = mass / area;
  }
};

struct Pressure {
  double gamma;

  TRINE_HD void operator()(double density, double energy, double& pressure) const {
    pressure = (gamma - 1) * density * greater(energy, 0);
  }
};

struct SoundSpeed {
  double gamma;

  TRINE_HD void operator()(double density, double pressure, double& sound) const {
    sound = std::sqrt(gamma * pressure / density);
  }
};

// Forces

struct Stress {
  TRINE_HD void operator()(double pressure, double viscosity, Corners nx, Corners ny, Corners& fx,
                           Corners& fy) const {
    for (int k = 0; k < 4; ++k) {
      fx.at[k] = (pressure + viscosity) * nx.at[k];
      fy.at[k] = (pressure + viscosity) * ny.at[k];
    }
  }
};

// The one motion of a cell's corners that is not linear, which no pressure resists.
struct HourglassShape {
  TRINE_HD void operator()(Links nodes, auto x, auto y, Corners nx, Corners ny, double area,
                           Corners& shape) const {
    const Corners zigzag{{1, -1, 1, -1}};
    const double in_x = dot(zigzag, gather(nodes, x)) / area;
    const double in_y = dot(zigzag, gather(nodes, y)) / area;
    for (int k = 0; k < 4; ++k) shape.at[k] = zigzag.at[k] - in_x * nx.at[k] - in_y * ny.at[k];
  }
};

struct HourglassDrag {
  TRINE_HD void operator()(Links nodes, auto u, auto v, Corners shape, double density, double sound,
                           double width, Corners& fx, Corners& fy) const {
    const double drag = 0.05 * density * sound * width;
    const double in_x = drag * dot(shape, gather(nodes, u));
    const double in_y = drag * dot(shape, gather(nodes, v));
    for (int k = 0; k < 4; ++k) {
      fx.at[k] -= in_x * shape.at[k];
      fy.at[k] -= in_y * shape.at[k];
    }
  }
};

// Each node collects from its cells in a fixed order, where atomics would leave the order open.
struct Assemble {
  TRINE_HD void operator()(Links corners, auto fx, auto fy, double& force_x,
                           double& force_y) const {
    double total_x = 0, total_y = 0;
    for (const int corner : corners.at) {
      if (corner == no_corner) continue;
      total_x += fx[corner >> 2].at[corner & 3];
      total_y += fy[corner >> 2].at[corner & 3];
    }
    force_x = total_x;
    force_y = total_y;
  }
};

// Motion

struct Accelerate {
  TRINE_HD void operator()(double force_x, double force_y, double mass, double& ax,
                           double& ay) const {
    ax = force_x / mass;
    ay = force_y / mass;
  }
};

struct Walls {
  TRINE_HD void operator()(int walls, double& ax, double& ay) const {
    ax = (walls & end_wall) != 0 ? 0 : ax;
    ay = (walls & side_wall) != 0 ? 0 : ay;
  }
};

struct Kick {
  TRINE_HD void operator()(auto dt, double ax, double ay, double& u, double& v, double& mean_u,
                           double& mean_v) const {
    const double step = dt[0];
    mean_u = u + step / 2 * ax;
    mean_v = v + step / 2 * ay;
    u += step * ax;
    v += step * ay;
  }
};

struct Move {
  TRINE_HD void operator()(auto dt, double mean_u, double mean_v, double& x, double& y) const {
    const double step = dt[0];
    x += step * mean_u;
    y += step * mean_v;
  }
};

// A cell loses just what its forces give to the nodes, so the total energy changes by rounding
// only.
struct Work {
  TRINE_HD void operator()(auto dt, Links nodes, auto mean_u, auto mean_v, Corners fx, Corners fy,
                           double mass, double& energy) const {
    energy -= dt[0] * (dot(fx, gather(nodes, mean_u)) + dot(fy, gather(nodes, mean_v))) / mass;
  }
};

}  // namespace hydro
