// Hand-written MPI programs on MPI_COMM_WORLD.
#pragma once

#include <cstdint>
#include <vector>

namespace peers {

// A rank's rows of a plate, with a ghost cell all around.
class Heat {
 public:
  Heat(std::int64_t rows, std::int64_t columns);
  void step();

 private:
  std::int64_t rows_;
  std::int64_t pitch_;
  std::vector<double> now_;
  std::vector<double> next_;
};

// The size must be a multiple of 64.
float sum_over_ranks(const std::vector<float>& x);

}  // namespace peers
