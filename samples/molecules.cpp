// Molecular dynamics, whose loop over neighbours runs in lanes. The energy must be conserved, and
// every atom must end where a single core puts it.
#include "molecules.hpp"

#include <cmath>
#include <cstdio>

#include "options.hpp"

namespace {

void advance(molecules::Liquid& liquid, trine::Index steps) {
  for (trine::Index step = 1; step <= steps; ++step) {
    liquid.step();
    if (step % molecules::steps_per_list == 0) liquid.list_neighbours();
  }
}

bool simulate(const sample::Options& options) {
  const trine::Index cells = options.count<short>("--cells", 12);
  const trine::Index steps = options.count("--steps", 200);

  molecules::Liquid liquid(options.mode(), cells), twin(trine::Mode::SingleCpu, cells);
  const double before = liquid.energy_per_atom();
  advance(liquid, steps);
  advance(twin, steps);
  const double after = liquid.energy_per_atom();

  std::printf("energy per atom: %.5f before, %.5f after (%a)\n", before, after, after);
  const bool same =
      after == twin.energy_per_atom() && liquid.places.to_vector() == twin.places.to_vector();
  return same && std::abs(after - before) < 2e-3;
}

}  // namespace

int main(int argc, char** argv) {
  return sample::run(argc, argv, "[--mode MODE] [--cells N] [--steps N]", simulate);
}
