// Draws the density, with every other block of cells a little darker to show how the mesh has
// moved.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "hydro_mesh.hpp"
#include "picture.hpp"

namespace hydro {

inline bool holds(const Corners& x, const Corners& y, double point_x, double point_y) {
  for (int k = 0; k < 4; ++k) {
    const int next = (k + 1) % 4;
    if ((x.at[next] - x.at[k]) * (point_y - y.at[k]) < (y.at[next] - y.at[k]) * (point_x - x.at[k]))
      return false;
  }
  return true;
}

inline sample::Colour colour_of(double density, bool darker) {
  const double t = greater(0, lesser(1, density)), light = darker ? 225 : 255;
  const auto byte = [&](double share) { return static_cast<std::uint8_t>(light * share); };
  return {byte(lesser(1, 2 * t)), byte(t * t), byte(2.5 * t * (1 - t))};
}

inline void draw(const std::string& path, const Mesh& mesh, const Flow& flow) {
  constexpr int width = 1024, height = static_cast<int>(width * tube_height);
  const auto pixel = [](double place, int count) {
    return static_cast<int>(greater(0, lesser(count - 1, place * width)));
  };
  const int block = std::max(1, mesh.rows / 8);
  std::vector<sample::Colour> pixels(width * height);
  for (int c = 0; c < mesh.cell_count; ++c) {
    const Corners x = gather(mesh.nodes[c], flow.x), y = gather(mesh.nodes[c], flow.y);
    const auto [left, right] = std::minmax_element(x.at, x.at + 4);
    const auto [bottom, top] = std::minmax_element(y.at, y.at + 4);
    const bool darker = (c / mesh.rows / block + c % mesh.rows / block) % 2 == 1;
    for (int j = pixel(*bottom, height); j <= pixel(*top, height); ++j) {
      for (int i = pixel(*left, width); i <= pixel(*right, width); ++i) {
        if (holds(x, y, (i + 0.5) / width, (j + 0.5) / width))
          pixels[(height - 1 - j) * width + i] = colour_of(flow.density[c], darker);
      }
    }
  }
  sample::write_picture(path, pixels, width);
}

}  // namespace hydro
