// The heat sample across MPI ranks. The routines are the same, and so is every bit of the result.
#include <cstdio>
#include <trine/mpi.hpp>
#include <utility>

#include "heat.hpp"
#include "options.hpp"
#include "picture.hpp"

static bool solve(const sample::Options& options) {
  const trine::mpi::Executor ranks(MPI_COMM_WORLD, options.mode());
  const trine::Index size = options.count("--size", 512);
  const trine::Index steps = options.count("--steps", 500);
  const trine::mpi::Partition rows(ranks, size);
  const bool is_root = ranks.rank() == 0;

  trine::Array<double, 2> now(rows.count(), size);
  trine::Array<double, 2> next(rows.count(), size);
  trine::transform(rows, heat::Exact{size, 0}, trine::indices(size, size), trine::out(now));

  sample::Progress progress(steps);
  for (trine::Index step = 1; step <= steps; ++step) {
    trine::transform(rows, heat::Step{}, trine::around(now, 1, trine::Edge::constant(0.0)),
                     trine::out(next));
    std::swap(now, next);
    if (is_root) progress.reach(step);
  }

  const double error =
      trine::max(rows, heat::Deviation{{size, steps}}, trine::indices(size, size), now);
  if (is_root) std::printf("largest error against the exact solution: %.3g\n", error);
  if (options.has("--out")) {
    trine::Array<double, 2> plate(is_root ? size : 0, size);
    rows.gather(now, trine::out(plate));
    if (is_root) heat::draw(options.text("--out"), plate.to_vector(), size);
  }
  return error < 1e-9;
}

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  const int status =
      sample::run(argc, argv, "[--mode MODE] [--size N] [--steps N] [--out FILE]", solve);
  MPI_Finalize();
  return status;
}
