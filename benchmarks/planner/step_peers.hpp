// Time steps in plain CUDA.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

namespace peers {

// Some kernels on a stream of their own. Every member waits for the device.
class Steps {
 public:
  Steps() = default;
  Steps(const Steps&) = delete;
  Steps& operator=(const Steps&) = delete;
  virtual ~Steps() = default;

  virtual void restart() = 0;
  virtual void launch_each() = 0;
  virtual void launch_graph() = 0;  // of the same kernels
  virtual double result() = 0;
};

// Each call adds the other arrays, which hold ones, to the first, which starts at zero. `arrays` is
// 2 or 14. The result is the first array's last element.
std::unique_ptr<Steps> additions(int arrays, int size, int calls);

// Three kernels a step on a CSR matrix, with ones on the right-hand side. The last block to finish
// adds up each sum, in a fixed order. The result is r . r.
std::unique_ptr<Steps> conjugate_gradient(std::span<const double> values,
                                          std::span<const std::int64_t> columns,
                                          std::span<const std::int64_t> offsets, int steps);

}  // namespace peers
