#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

#include <functional>

#include "peers.hpp"

double peers::step_on_tbb(const Box& box) {
  using Range = tbb::blocked_range<std::int64_t>;
  const Range all(0, box.count, 1024);
  tbb::parallel_for(all, [&](const Range& some) {
    const Box local = box;
#if !defined(__clang__)
#pragma GCC ivdep  // without it, g++ does not vectorise the loop
#endif
    for (std::int64_t p = some.begin(); p < some.end(); ++p) push(local, p);
  });
  const auto add_energies = [&](const Range& some, double total) {
    const Box local = box;
    for (std::int64_t p = some.begin(); p < some.end(); ++p) total += energy(local, p);
    return total;
  };
  return tbb::parallel_reduce(all, 0.0, add_energies, std::plus<>{});
}
