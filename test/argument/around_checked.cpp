// Built with TRINE_CHECKED.
#include "support/modes.hpp"

TEST_MODES("an offset beyond the radius names the array, the offset and the radius") {
  const trine::Array<int, 2> x(9, 9, "field");
  trine::Array<int, 2> y(9, 9);
  const auto peek = [&](int down, int across) {
    trine::transform(mode, TRINE_LAMBDA((trine::Window<int, 2> u) { return u(down, across); }),
                     trine::around(x, {1, 2}, 7), trine::out(y));
    trine::wait(mode);
  };
  CHECK_ERROR(OutOfRange, "offset 2 is outside the window on Array \"field\", whose radius is 1",
              peek(2, 0));
  CHECK_ERROR(OutOfRange, "offset -3", peek(0, -3));
  peek(-1, 2);
  CHECK(y.read()(0, 0) == 7);
  CHECK(y.read()(1, 6) == 0);
}
