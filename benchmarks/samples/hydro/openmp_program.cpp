// The whole sample on OpenMP, whose time to compile is compared with the sample's.
#include "openmp.hpp"

#include <cstdio>
#include <cstdlib>
#include <exception>

#include "hydro_exact.hpp"
#include "hydro_picture.hpp"

int main(int argc, char** argv) try {
  const hydro::Mesh mesh(argc > 1 ? std::atoi(argv[1]) : 64);
  peers::SimulationOn<peers::OpenMp> simulation(mesh, 0.7);
  int steps = 0;
  for (; steps < 20 * mesh.columns && simulation.running(); ++steps) simulation.advance(1);
  std::printf("%d cells, %d steps\n", mesh.cell_count, steps);
  const hydro::Flow flow = simulation.flow();
  hydro::draw(argc > 2 ? argv[2] : "hydro.ppm", mesh, flow);
  return hydro::matches_exact_solution(mesh, flow) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
  return 1;
}
