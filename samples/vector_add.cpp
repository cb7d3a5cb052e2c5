// Adds two vectors that stay in the program's own memory.
#include <cstdio>
#include <numeric>
#include <trine/trine.hpp>
#include <vector>

#include "options.hpp"

bool add_vectors(const sample::Options& options) {
  const auto size = options.count<std::size_t>("--size", 1'000'000);
  std::vector<double> a(size), b(size), c(size);
  std::iota(a.begin(), a.end(), 0.0);
  std::iota(b.rbegin(), b.rend(), 1.0);

  const auto add = TRINE_LAMBDA((double x, double y) { return x + y; });
  trine::transform(options.mode(), add, a, b, trine::out(c));

  std::printf("c[0] = %.0f, c[%zu] = %.0f\n", c.front(), size - 1, c.back());
  return c == std::vector<double>(size, static_cast<double>(size));
}

int main(int argc, char** argv) {
  return sample::run(argc, argv, "[--mode MODE] [--size N]", add_vectors);
}
