// Sod's shock tube at time 0: a dense gas and a thin one, at rest on either side of x = 1/2.
#pragma once

#include <array>
#include <cmath>
#include <stdexcept>
#include <vector>

#include "hydro_routines.hpp"

namespace hydro {

struct Gas {
  double gamma, density, pressure;

  [[nodiscard]] double sound() const { return std::sqrt(gamma * pressure / density); }
};

inline constexpr Gas dense_gas{1.4, 1, 1}, thin_gas{5.0 / 3, 0.125, 0.1};
inline constexpr double tube_height = 0.25;  // its length is 1
inline constexpr double end_time = 0.2;

// Cells with consecutive numbers and one material.
struct Region {
  int first, count;
  Gas gas;
};

// The state of the gas in the cells, and the positions and velocities of the nodes.
struct Flow {
  std::vector<double> x, y, u, v, density, energy;
};

// Its lines are bent, so that no cell is a rectangle and a flat wave is a real test.
struct Mesh {
  int rows, columns, cell_count, node_count;
  std::array<Region, 2> regions;
  std::vector<Links> nodes, neighbours;  // of each cell, which is its own neighbour at a wall
  std::vector<Links> corners;            // of each node
  std::vector<int> walls;
  std::vector<double> mass, node_mass;
  Flow start;

  // There are four times as many columns as rows.
  explicit Mesh(int row_count)
      : rows(checked(row_count)),
        columns(4 * rows),
        cell_count(rows * columns),
        node_count((rows + 1) * (columns + 1)),
        regions{{{0, cell_count / 2, dense_gas}, {cell_count / 2, cell_count / 2, thin_gas}}},
        nodes(cell_count),
        neighbours(cell_count),
        corners(node_count, {{no_corner, no_corner, no_corner, no_corner}}),
        walls(node_count),
        mass(cell_count),
        node_mass(node_count),
        start{node_mass, node_mass, node_mass, node_mass, mass, mass} {
    place_nodes();
    link_cells();
    for (const Region& region : regions) fill(region);
  }

  [[nodiscard]] double total_energy(const Flow& flow) const {
    double total = 0;
    for (int c = 0; c < cell_count; ++c) total += mass[c] * flow.energy[c];
    for (int n = 0; n < node_count; ++n)
      total += node_mass[n] * (flow.u[n] * flow.u[n] + flow.v[n] * flow.v[n]) / 2;
    return total;
  }

 private:
  // The corners are numbered with an int.
  static int checked(int row_count) {
    if (row_count < 1 || row_count > 10000)
      throw std::invalid_argument("a mesh has 1 to 10000 rows");
    return row_count;
  }

  void place_nodes() {
    // Zero at 0, 1/2 and 1, so that the walls and the diaphragm are straight.
    const auto wave = [](double s) { return 20 * s * (s - 0.5) * (s - 1); };
    for (int i = 0, n = 0; i <= columns; ++i) {
      for (int j = 0; j <= rows; ++j, ++n) {
        const double s = static_cast<double>(i) / columns, t = static_cast<double>(j) / rows;
        start.x[n] = s + 0.015 * wave(s) * wave(t);
        start.y[n] = tube_height * (t + 0.03 * wave(s) * wave(t));
        walls[n] = (i % columns == 0 ? end_wall : 0) | (j % rows == 0 ? side_wall : 0);
      }
    }
  }

  void link_cells() {
    for (int i = 0, c = 0; i < columns; ++i) {
      for (int j = 0; j < rows; ++j, ++c) {
        const int n = c + i;
        nodes[c] = {{n, n + rows + 1, n + rows + 2, n + 1}};
        neighbours[c] = {{i > 0 ? c - rows : c, i + 1 < columns ? c + rows : c, j > 0 ? c - 1 : c,
                          j + 1 < rows ? c + 1 : c}};
        for (int k = 0; k < 4; ++k) corners[nodes[c].at[k]].at[k] = 4 * c + k;
      }
    }
  }

  void fill(const Region& region) {
    const Gas& gas = region.gas;
    for (int c = region.first; c < region.first + region.count; ++c) {
      double area = 0;
      Area{}(nodes[c], start.x.data(), start.y.data(), area);
      mass[c] = gas.density * area;
      start.density[c] = gas.density;
      start.energy[c] = gas.pressure / ((gas.gamma - 1) * gas.density);
      for (const int n : nodes[c].at) node_mass[n] += mass[c] / 4;
    }
  }
};

}  // namespace hydro
