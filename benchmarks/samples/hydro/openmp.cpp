#include "openmp.hpp"

#include <malloc.h>

#include <limits>
#include <stdexcept>

void peers::keep_freed_pages() {
  if (mallopt(M_MMAP_MAX, 0) == 0 ||
      mallopt(M_TRIM_THRESHOLD, std::numeric_limits<int>::max()) == 0)
    throw std::runtime_error("mallopt failed");
}

std::unique_ptr<peers::Simulation> peers::on_openmp(const hydro::Mesh& mesh, double courant) {
  return std::make_unique<SimulationOn<OpenMp>>(mesh, courant);
}
