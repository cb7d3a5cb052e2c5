// Fills and adds two 51 x 51 matrices. They are Arrays, so they stay where the work runs.
#include <cstdio>
#include <trine/trine.hpp>

#include "options.hpp"

using trine::Index;

struct Fill {
  TRINE_HD void operator()(Index row, Index column, int& a, int& b) const {
    a = static_cast<int>(100 * row);
    b = static_cast<int>(column);
  }
};

bool add_matrices(const sample::Options& options) {
  constexpr Index size = 51;
  const trine::Mode mode = options.mode();
  trine::Array<int, 2> a(size, size), b(size, size), c(size, size);

  trine::for_each(mode, Fill{}, trine::indices(size, size), trine::out(a), trine::out(b));
  trine::transform(mode, trine::Plus{}, a, b, trine::out(c));

  const auto result = c.read();
  std::printf("c(0, 1) = %d, c(50, 50) = %d\n", result(0, 1), result(50, 50));
  for (Index row = 0; row < size; ++row) {
    for (Index column = 0; column < size; ++column) {
      if (result(row, column) != 100 * row + column) return false;
    }
  }
  return true;
}

int main(int argc, char** argv) { return sample::run(argc, argv, "[--mode MODE]", add_matrices); }
