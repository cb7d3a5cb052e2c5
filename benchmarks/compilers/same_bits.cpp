// What it costs to work around the faults of g++.
#include "calls.inc"
#include "support/bench.hpp"

BENCH("compilers/cost") {
  const auto ours = calls(), theirs = calls_with_different_bits();
  for (std::size_t i = 0; i < ours.size(); ++i) {
    bench::compare({ours[i].name + ", 128^2, one core", "TRINE_ALLOW_DIFFERENT_BITS"}, ours[i].run,
                   theirs[i].run);
  }
}
