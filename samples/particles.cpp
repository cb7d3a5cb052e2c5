// Particles in cells: gather a field, push, bounce at the walls and add up the energy. The energy
// must be conserved until a source and the walls add and take particles, and every particle must
// end where a single core puts it.
#include "particles.hpp"

#include <cinttypes>
#include <cmath>
#include <cstdio>

#include "options.hpp"

namespace {

bool simulate(const sample::Options& options) {
  constexpr int cells = 256;
  constexpr trine::Mode single = trine::Mode::SingleCpu;
  const trine::Mode mode = options.mode();
  const trine::Index count = options.count("--particles", 100000);
  const trine::Index steps = options.count("--steps", 500);

  particles::Box box(mode, count, cells), twin(single, count, cells);
  const double before = box.energy(mode);
  for (trine::Index step = 0; step < steps; ++step) {
    box.push(mode);
    twin.push(single);
  }
  const double after = box.energy(mode);

  std::printf("%" PRId64 " bounces\n", trine::sum(mode, box.bounces));
  std::printf("energy: %.6f before, %.6f after (%a)\n", before, after, after);

  const auto open_step = [&](particles::Box& each, trine::Mode where) {
    each.gain(where, count / 100);
    each.push(where);
    each.lose(where, 2);
  };
  for (trine::Index step = 0; step < steps / 10; ++step) {
    open_step(box, mode);
    open_step(twin, single);
  }
  std::printf("then %" PRId64 " particles gained, and %" PRId64 " lost\n", box.born - count,
              box.born - box.x.size());

  const bool same = box.energy(mode) == twin.energy(single) &&
                    box.x.to_vector() == twin.x.to_vector() &&
                    box.y.to_vector() == twin.y.to_vector();
  return same && std::abs(after - before) <= 1e-3 * static_cast<double>(count);
}

}  // namespace

int main(int argc, char** argv) {
  return sample::run(argc, argv, "[--mode MODE] [--particles N] [--steps N]", simulate);
}
