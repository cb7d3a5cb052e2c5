// Calls against plain loops over pointers, with both compiled at -O0.
#include <string>
#include <vector>

#include "support/bench.hpp"

namespace {

using trine::Index;

constexpr auto mode = trine::Mode::SingleCpu;
constexpr Index side = 512;
constexpr Index count = side * side;

struct Triad {
  float operator()(float x, float y) const { return x + 3 * y; }
};

struct Accumulate {
  void operator()(float x, float& y) const { y += x; }
};

struct Laplace {
  float operator()(trine::Window<float, 2> u) const {
    return u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1) - 4 * u(0, 0);
  }
};

void triad_loop(const float* x, const float* y, float* z) {
  for (Index i = 0; i < count; ++i) z[i] = x[i] + 3 * y[i];
}

void accumulate_loop(const float* x, float* y) {
  for (Index i = 0; i < count; ++i) y[i] += x[i];
}

float sum_loop(const float* x) {
  float total = 0;
  for (Index i = 0; i < count; ++i) total += x[i];
  return total;
}

void laplace_loop(const float* u, float* z) {
  for (Index row = 1; row < side - 1; ++row) {
    for (Index i = row * side + 1; i < (row + 1) * side - 1; ++i)
      z[i] = u[i - side] + u[i + side] + u[i - 1] + u[i + 1] - 4 * u[i];
  }
}

bench::Row row(const std::string& work) { return {work + " at -O0", "plain loop at -O0", 0.5}; }

}  // namespace

BENCH("compilers/debug-build") {
  const std::vector<float> x(count, 1);
  std::vector<float> y(count, 2);
  std::vector<float> z(count);
  bench::compare(
      row("transform"), [&] { trine::transform(mode, Triad{}, x, y, trine::out(z)); },
      [&] { triad_loop(x.data(), y.data(), z.data()); });
  bench::compare(
      row("for_each"), [&] { trine::for_each(mode, Accumulate{}, x, trine::inout(y)); },
      [&] { accumulate_loop(x.data(), y.data()); });
  bench::compare(
      row("sum"), [&] { bench::keep(trine::sum(mode, x)); },
      [&] { bench::keep(sum_loop(x.data())); });
  bench::compare(
      row("5-point stencil"),
      [&] {
        trine::transform(mode, Laplace{},
                         trine::around(trine::shaped(x, side, side), 1, trine::Edge::Clamp),
                         trine::out(trine::shaped(z, side, side)));
      },
      [&] { laplace_loop(x.data(), z.data()); });
}
