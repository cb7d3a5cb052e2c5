#pragma once

#include <cstdint>
#include <vector>

namespace peers {

// Conjugate gradients on a CSR matrix, with ones on the right-hand side.
struct OpenMpSolver {
  std::vector<double> values;
  std::vector<std::int64_t> columns, offsets;
  std::vector<double> x{}, r{}, p{}, q{};

  // Starts from zero, and gives r . r.
  double run(int steps);
};

}  // namespace peers
