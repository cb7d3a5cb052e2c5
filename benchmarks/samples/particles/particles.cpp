#include "particles.hpp"

#include <cmath>
#include <stdexcept>
#include <string>

#include "peers.hpp"
#include "support/bench.hpp"

namespace {

using trine::Mode;

constexpr int cells = 256;

// The peer works on the Arrays of a box of its own. `address` says where one of them lies.
template <class Address>
void compare_steps(Mode mode, int log_count, bench::Row row, double (*peer_step)(const peers::Box&),
                   Address address) {
  const trine::Index count = trine::Index{1} << log_count;
  particles::Box box(mode, count, cells), other(mode, count, cells);
  const peers::Box plain{count,
                         cells,
                         particles::time_step,
                         address(other.x),
                         address(other.y),
                         address(other.vx),
                         address(other.vy),
                         address(other.bounces),
                         address(other.charge),
                         address(other.mass),
                         address(other.potential),
                         address(other.field_x),
                         address(other.field_y)};
  trine::wait(mode);

  const auto step = [&] {
    box.push(mode);
    return box.energy(mode);
  };
  if (!(std::abs(step() / peer_step(plain) - 1) < 1e-10))
    throw std::runtime_error("the peer's particles have another energy");
  row.work = "Particles in cells, 2^" + std::to_string(log_count) + ", " + row.work;
  bench::compare(
      row, [&] { bench::keep(step()); }, [&] { bench::keep(peer_step(plain)); });
}

}  // namespace

BENCH("particles/cpu") {
  for (const int log_count : {16, 21}) {
    compare_steps(Mode::ParallelCpu, log_count, {"all cores", "the same loops on TBB", 1.0},
                  peers::step_on_tbb, [](auto& array) { return array.write().data(); });
  }
}

BENCH_GPU("particles/gpu") {
  compare_steps(Mode::ParallelGpu, 25, {"GPU", "hand-written CUDA", 0.9}, peers::step_in_cuda,
                [](auto& array) { return array.device_write(Mode::ParallelGpu).data(); });
}
