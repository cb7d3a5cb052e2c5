#include <algorithm>
#include <vector>

#include "cpu/openmp_team.hpp"
#include "support/modes.hpp"
#include "support/routines.hpp"

using machine::Cell;
using machine::Mix;
using trine::Index;

TEST_MODES("OpenMP threads write disjoint slices of one Array") {
  constexpr int threads = 4;
  constexpr Index each = 100'003;
  std::vector<Cell> expected = support::random_vector(threads * each, Cell{0}, ~Cell{0});
  const trine::Array<Cell> x(expected);
  trine::Array<Cell> y(x.size());
  CHECK(threads == run_in_openmp_team(threads, [&](int i) {
          trine::transform(mode, Mix{1}, trine::slice(x, i * each, each),
                           trine::out(trine::slice(y, i * each, each)));
        }));
  std::ranges::transform(expected, expected.begin(), Mix{1});
  CHECK(y.to_vector() == expected);
}
