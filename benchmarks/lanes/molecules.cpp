#include "molecules.hpp"

#include <vector>

#include "lanes/peers.hpp"
#include "support/bench.hpp"

namespace {

using molecules::Liquid;
using trine::Mode;

constexpr int steps = molecules::steps_per_list;

// Out of its lattice, so that the lists are uneven.
Liquid melted(Mode mode, int cells) {
  Liquid liquid(mode, cells);
  for (int step = 1; step <= 50; ++step) {
    liquid.step();
    if (step % steps == 0) liquid.list_neighbours();
  }
  return liquid;
}

// `address` says where an Array lies.
template <class Address>
peers::Atoms atoms_of(Liquid& liquid, Address address) {
  return {static_cast<int>(liquid.size),
          liquid.box.side,
          molecules::cutoff,
          molecules::time_step,
          &address(liquid.places)->x,
          &address(liquid.velocities)->x,
          &address(liquid.forces)->x,
          address(liquid.counts),
          address(liquid.lists),
          liquid.size,
          1};
}

// Both sides take the steps between two lists on the same Arrays, from the same state each time.
template <class Peer>
void compare_steps(const bench::Row& row, Liquid& liquid, const Peer& peer_steps) {
  trine::Array<molecules::Vector>* state[] = {&liquid.places, &liquid.velocities, &liquid.forces};
  std::vector<trine::Array<molecules::Vector>> saved;
  for (const auto* array : state)
    trine::copy(liquid.where, *array, trine::out(saved.emplace_back(liquid.size)));
  bench::compare(
      row,
      [&] {
        for (int k = 0; k < steps; ++k) liquid.step();
        trine::wait(liquid.where);
      },
      peer_steps,
      [&] {
        for (int k = 0; k < 3; ++k) trine::copy(liquid.where, saved[k], trine::out(*state[k]));
        trine::wait(liquid.where);
      });
}

void compare_on_cpu(Mode mode, int cells, const char* work) {
  Liquid liquid = melted(mode, cells);
  peers::Atoms atoms = atoms_of(liquid, [](auto& array) { return array.write().data(); });
  // A loop over one atom is faster with its list in one piece.
  std::vector<int> lists(static_cast<std::size_t>(liquid.lists.size()));
  for (trine::Index i = 0; i < liquid.size; ++i) {
    for (int k = 0; k < molecules::most_neighbours; ++k)
      lists[i * molecules::most_neighbours + k] = atoms.lists[k * liquid.size + i];
  }
  atoms.lists = lists.data();
  atoms.k_stride = 1;
  atoms.i_stride = molecules::most_neighbours;
  compare_steps({work, "the same loops under OpenMP", 1.5, 1, bench::after_openmp}, liquid, [&] {
    for (int k = 0; k < steps; ++k) peers::step_atoms(atoms, mode == Mode::ParallelCpu);
  });
}

}  // namespace

BENCH("lanes/one core/molecules") {
  compare_on_cpu(Mode::SingleCpu, 10, "Molecular dynamics, 4,000 atoms, one core");
}

BENCH("lanes/all cores/molecules") {
  compare_on_cpu(Mode::ParallelCpu, 20, "Molecular dynamics, 32,000 atoms, all cores");
}

BENCH_GPU("lanes/gpu/molecules") {
  Liquid liquid = melted(Mode::ParallelGpu, 60);
  const peers::Atoms atoms =
      atoms_of(liquid, [](auto& array) { return array.device_write(Mode::ParallelGpu).data(); });
  compare_steps({"Molecular dynamics, 864,000 atoms, GPU", "hand-written CUDA", 0.95}, liquid,
                [&] { peers::step_atoms_in_cuda(atoms, steps); });
}
