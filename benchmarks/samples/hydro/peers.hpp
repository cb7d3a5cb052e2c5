// The hydro sample without Trine's calls: the same routines in the same order.
#pragma once

#include <memory>

#if defined(__CUDACC__)
#define TRINE_HD __host__ __device__
#else
#define TRINE_HD
#endif

#include "hydro_mesh.hpp"

namespace peers {

class Simulation {
 public:
  virtual ~Simulation() = default;

  // Returns when the steps have run.
  virtual void advance(int steps) = 0;
  [[nodiscard]] virtual bool running() const = 0;
  [[nodiscard]] virtual hydro::Flow flow() const = 0;
};

// From here on, malloc keeps the pages that are freed, so a temporary costs no page faults.
void keep_freed_pages();

std::unique_ptr<Simulation> on_openmp(const hydro::Mesh& mesh, double courant);
std::unique_ptr<Simulation> in_cuda(const hydro::Mesh& mesh, double courant);

}  // namespace peers
