// The mistakes that only a real GPU shows to TRINE_COMPARE=1.
#include <algorithm>
#include <array>
#include <cmath>

#include "support/modes.hpp"

namespace {

enum class Mistake { None, LibraryMath, FastDivision, LibrarySort };

struct Result {
  char tag;
  float value;
  double not_a_number;
};

struct Compute {
  Mistake mistake;

  TRINE_HD Result operator()(float x) const {
    float value = trine::math::exp(x) / 3;
    if (mistake == Mistake::LibraryMath) value = std::exp(x);
#if TRINE_DEVICE_PASS
    // What --use_fast_math makes of the division.
    if (mistake == Mistake::FastDivision) value = __fdividef(trine::math::exp(x), 3);
#endif
    if (mistake == Mistake::LibrarySort) {
      std::array<float, 9> values{x, 8, -x, 6, 5, -4, 3, 2, 1};
      std::sort(values.begin(), values.end());
      value = values[4];
    }
    return {'a', x < 0 ? trine::math::sqrt(x) : value, trine::math::sqrt(-1.0 - x * x)};
  }
};

}  // namespace

TEST_GPU("functions that differ on the GPU are found, and its NaNs and padding are not") {
  const auto x = support::random_vector(5000, -1.F, 9.F);
  trine::Array<Result> y(5000, "y");
  trine::transform(mode, Compute{Mistake::None}, x, trine::out(y));
  for (const Mistake mistake :
       {Mistake::LibraryMath, Mistake::FastDivision, Mistake::LibrarySort}) {
    CHECK_ERROR(DifferentBits, "Compute differs between parallel-gpu",
                trine::transform(mode, Compute{mistake}, x, trine::out(y)));
  }
}
