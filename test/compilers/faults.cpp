// Expressions that some compiler has changed, with their values worked out by hand.
#include <cfenv>
#include <cmath>
#include <limits>
#include <vector>

#include "support/modes.hpp"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace {

namespace m = trine::math;
using trine::Index;

struct Point {
  double x;
  double y;
};

// A value that the compiler has had to round and store.
template <class T>
T stored(T value) {
  const volatile T copy = value;
  return copy;
}

// Checks a routine of one number, in a vector loop and in its scalar end.
template <class Routine, class T = float>
void check_all(trine::Mode mode, float input, float expected) {
  const std::vector<T> x(99, input);
  std::vector<T> y(x.size());
  trine::transform(mode, Routine{}, x, trine::out(y));
  CHECK(support::same_bits(y, std::vector<T>(x.size(), expected)));
}

struct Rotate {
  TRINE_HD Point operator()(Point p) const {
    return {p.x * 0.6 - p.y * 0.8, p.y * 0.6 + p.x * 0.8};
  }
};

struct Narrow {
  TRINE_HD Point operator()(Point p) const { return {float(p.x), float(p.y)}; }
};

struct NarrowSum {
  TRINE_HD Point operator()(Point a, Point b) const { return Narrow{}({a.x + b.x, a.y + b.y}); }
};

struct SecondFirst {
  TRINE_HD double operator()(trine::View<const double> row) const {
    double sum = 0;
    for (Index i = 0; i < row.size(); i += 2) {
      sum += row[i + 1];
      sum += row[i];
    }
    return sum;
  }
};

#define ROUTINE(Name, expression)                                   \
  struct Name {                                                     \
    TRINE_HD float operator()(float x) const { return expression; } \
  }
ROUTINE(ThroughInt, float(int(x)));
ROUTINE(NegatedFma, -m::fma(x, x, x));
ROUTINE(NegatedLog, x >= 1 && x < 2 ? -m::log(x) : x);
ROUTINE(MaxOfMin, m::max(0.F, m::min(1.F, x)));
ROUTINE(MinOfMax, m::min(1.F, m::max(-0.F, x)));
ROUTINE(MaxOfChoice, m::max(0.F, x < 1 ? x : 1));
ROUTINE(ClampBelowZero, m::clamp(x, -1.F, -0.F));
ROUTINE(Third, x / 3);

struct MaxOfMinInDoubles {
  TRINE_HD double operator()(double x) const { return m::max(0.0, m::min(1.0, x)); }
};

// Rounds upward and flushes subnormals while it lives.
class OddEnvironment {
 public:
  OddEnvironment() {
    std::fesetround(FE_UPWARD);
#if defined(__x86_64__)
    _mm_setcsr(_mm_getcsr() | 0x8040);
#endif
  }

  // MinGW-w64's fesetenv would leave the flushing on.
  ~OddEnvironment() {
    std::fesetround(FE_TONEAREST);
#if defined(__x86_64__)
    _mm_setcsr(_mm_getcsr() & ~0x8040U);
#endif
  }

  [[nodiscard]] static bool holds() {
#if defined(__x86_64__)
    if ((_mm_getcsr() & 0xe040) != 0xc040) return false;
#endif
    return std::fegetround() == FE_UPWARD;
  }
};

}  // namespace

TEST_MODES("products in neighbouring members are not fused") {
  std::vector<Point> points, rotated(1000);
  for (int i = 0; i < 1000; ++i) points.push_back({i / 7.0, i / 11.0});
  trine::transform(mode, Rotate{}, points, trine::out(rotated));
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto [x, y] = points[i];
    CHECK(rotated[i].x == stored(x * 0.6) - stored(y * 0.8));
    CHECK(rotated[i].y == stored(y * 0.6) + stored(x * 0.8));
  }
}

TEST_MODES("an inner loop adds in the written order") {
  // 2^53 + 1 is lost, unless -2^53 comes first.
  std::vector<double> values, sums(5);
  for (int i = 0; i < 5 * 8; ++i) values.insert(values.end(), {0, 0x1p53, 1, -0x1p53});
  trine::transform(mode, SecondFirst{}, trine::rows(trine::shaped(values, 5, 32)),
                   trine::out(sums));
  double expected = 0;
  for (int i = 0; i < 8; ++i) expected = stored(stored(expected + 0x1p53) - 0x1p53) + 1;
  CHECK(expected != 0);
  CHECK(support::same_bits(sums, std::vector<double>(5, expected)));
}

TEST_MODES("a cast to float and back rounds") {
  constexpr double rounded = 0x1.99999ap-4;
  for (const std::size_t count : {1, 3, 40}) {
    std::vector<Point> points(count, {0.1, 0.1});
    trine::transform(mode, Narrow{}, points, trine::out(points));
    for (const Point point : points) CHECK((point.x == rounded && point.y == rounded));
  }
  const Point total = trine::reduce(mode, NarrowSum{}, Point{}, std::vector<Point>{{0.1, 0.1}});
  CHECK((total.x == rounded && total.y == rounded));
}

TEST_MODES("zeros keep their signs, and NaNs their rules") {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  check_all<ThroughInt>(mode, -0.5F, 0.F);
  check_all<NegatedFma>(mode, -1, -0.F);
  check_all<NegatedLog>(mode, 1, -0.F);
  check_all<MaxOfMin>(mode, nan, 1);
  check_all<MaxOfMinInDoubles, double>(mode, nan, 1);
  check_all<MinOfMax>(mode, -2, -0.F);
  check_all<MaxOfChoice>(mode, nan, 1);
  check_all<ClampBelowZero>(mode, 0, 0);
}

TEST_MODES("a call ignores the caller's rounding and flushing, and restores them") {
  std::vector<float> x(1 << 18), expected, y(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    x[i] = std::ldexp(static_cast<float>(i), i % 2 == 0 ? 0 : -149);
    expected.push_back(x[i] / 3);
  }
  const std::vector<float> tiny{0x1p-30F};
  float total = 0;
  {
    const OddEnvironment odd;
    trine::transform(mode, Third{}, x, trine::out(y));
    total = trine::reduce(mode, trine::Plus{}, 1.F, tiny);
    CHECK(OddEnvironment::holds());
    CHECK_THROWS(trine::copy(mode, trine::slice(y, 0, 9), trine::out(trine::slice(y, 1, 9))));
    CHECK(OddEnvironment::holds());
  }
  CHECK(support::same_bits(y, expected));
  CHECK(total == 1);
}
