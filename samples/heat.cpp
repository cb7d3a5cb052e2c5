// Heat flow on a plate: a 5-point stencil on Arrays that stay where they are computed.
#include "heat.hpp"

#include <cstdio>
#include <trine/trine.hpp>
#include <utility>

#include "options.hpp"
#include "picture.hpp"

static bool solve(const sample::Options& options) {
  const trine::Mode mode = options.mode();
  const trine::Index size = options.count("--size", 512);
  const trine::Index steps = options.count("--steps", 500);

  trine::Array<double, 2> now(size, size);
  trine::Array<double, 2> next(size, size);
  trine::transform(mode, heat::Exact{size, 0}, trine::indices(size, size), trine::out(now));

  sample::Progress progress(steps);
  for (trine::Index step = 1; step <= steps; ++step) {
    trine::transform(mode, heat::Step{}, trine::around(now, 1, trine::Edge::constant(0.0)),
                     trine::out(next));
    std::swap(now, next);
    if (step % 64 == 0) trine::wait(mode);  // so that progress is the GPU's and not the queue's
    progress.reach(step);
  }

  const double error =
      trine::max(mode, heat::Deviation{{size, steps}}, trine::indices(size, size), now);
  std::printf("largest error against the exact solution: %.3g\n", error);
  if (options.has("--out")) heat::draw(options.text("--out"), now.to_vector(), size);
  return error < 1e-9;
}

int main(int argc, char** argv) {
  return sample::run(argc, argv, "[--mode MODE] [--size N] [--steps N] [--out FILE]", solve);
}
