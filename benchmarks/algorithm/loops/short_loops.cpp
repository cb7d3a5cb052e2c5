// What a time step is made of: loops of a few microseconds, and temporaries.
#include <chrono>
#include <string>
#include <vector>

#include "inputs.hpp"
#include "peers.hpp"
#include "support/bench.hpp"

using trine::Index;
using trine::out;

namespace {

struct Triad {
  TRINE_HD double operator()(double b, double c) const { return b + 3 * c; }
};

struct Pressure {
  TRINE_HD double operator()(double e, double v) const { return trine::math::sqrt(e) / v; }
};

struct Product {
  TRINE_HD double operator()(double a, double b) const { return a * b; }
};

template <class Ours, class Theirs>
void against_openmp(const std::string& work, const Ours& ours, const Theirs& theirs) {
  bench::compare({work + ", all cores", "OpenMP", 0.95, 1, bench::after_openmp}, ours, theirs);
}

}  // namespace

BENCH("core/short-loops") {
  std::vector<double> a(10'000);
  const std::vector<double> b(a.size(), 2.0);
  const std::vector<double> c(a.size(), 3.0);
  against_openmp(
      "Root and quotient of 10,000 doubles",
      [&] { trine::transform(parallel_cpu, Pressure{}, b, c, out(a)); },
      [&] { peers::openmp_pressure(a, b, c); });
  against_openmp(
      "Triad of 10,000 doubles", [&] { trine::transform(parallel_cpu, Triad{}, b, c, out(a)); },
      [&] { peers::openmp_triad(a, b, c); });
  against_openmp(
      "Dot of 10,000 doubles", [&] { bench::keep(trine::sum(parallel_cpu, Product{}, b, c)); },
      [&] { bench::keep(peers::openmp_dot(b, c)); });
}

BENCH("core/new-array") {
  constexpr Index size = 729'000;
  trine::Array<double> kept(size);
  bench::compare(
      {"Make an Array of 729,000 doubles and fill it, all cores", "fill a kept one", 0.85},
      [&] {
        trine::Array<double> made(size);
        trine::fill(parallel_cpu, 1.0, out(made));
      },
      [&] { trine::fill(parallel_cpu, 1.0, out(kept)); });
}
