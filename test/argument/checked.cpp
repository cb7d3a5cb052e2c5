// Built with TRINE_CHECKED.
#include <cmath>
#include <vector>

#include "support/modes.hpp"

using trine::Array;
using trine::Index;
using trine::indices;
using trine::out;
using trine::View;

namespace {

struct Read {
  Index column;
  TRINE_HD float operator()(Index i, View<const float, 2> grid) const { return grid(i, column); }
};

struct ReadLast {
  Index last;
  TRINE_HD auto operator()(auto i, View<const float> t) const {
    return t[trine::select(i == 36, last, 0)];
  }
};

struct StoreIfPositive {
  TRINE_HD void operator()(float x, float& y) const {
    if (x > 0) y = 2 * x;
  }
};

}  // namespace

TEST_MODES("an index outside a view names the label, the index and the extent") {
  const Array<float, 2> grid(4, 5, "grid");
  Array<float> y(4);
  const auto read = [&](Index column) {
    trine::transform(mode, Read{column}, indices(4), trine::whole(grid), out(y));
    trine::wait(mode);
  };
  CHECK_ERROR(OutOfRange, "index 5 is outside Array \"grid\", whose extent is 5", read(5));
  CHECK_ERROR(OutOfRange, "index -1", read(-1));
  read(4);
  CHECK(y.to_vector() == std::vector(4, 0.F));
  CHECK_ERROR(OutOfRange, "index 20 is outside Array \"grid\"", grid.read()[20]);
}

TEST_MODES("a missed store shows as poison, unless the output is also an input") {
  std::vector<float> x{1, -1};
  std::vector<float> y{7, 7};
  trine::for_each(mode, StoreIfPositive{}, x, out(y));
  CHECK((y[0] == 2 && std::isnan(y[1])));
  trine::for_each(mode, StoreIfPositive{}, x, out(x));
  CHECK(x == std::vector<float>{2, -1});
}

TEST_MODES("a gather is checked in each lane") {
  const Array<float> table(5, "table");
  Array<float> y(37);
  const auto gather = [&](Index last) {
    trine::transform(mode, trine::in_lanes(ReadLast{last}), indices(37), trine::whole(table),
                     out(y));
    trine::wait(mode);
  };
  CHECK_ERROR(OutOfRange, "index 5 is outside Array \"table\"", gather(5));
  gather(4);
}
