// Compiled twice, with and without TRINE_ALLOW_DIFFERENT_BITS. The routines have internal linkage,
// so that the two copies of each loop stay apart.
#include <trine/trine.hpp>

#include "calls.hpp"
#include "level.hpp"
#include "matrix_product.hpp"
#include "support/random.hpp"

namespace {

using trine::Index;
using trine::out;

constexpr auto one_core = trine::Mode::SingleCpu;
constexpr Index side = 128;

struct Point {
  float x;
  float y;
};

struct Level : sample::Level {};
struct Product : sample::TiledProduct {};

struct Average {
  float operator()(trine::Window<float, 2> u) const {
    return 0.2F * (u(0, 0) + u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1));
  }
};

struct Rotate {
  Point operator()(Point p) const { return {p.x * 0.6F - p.y * 0.8F, p.y * 0.6F + p.x * 0.8F}; }
};

struct Polar {
  Point operator()(Point p) const {
    return {trine::math::hypot(p.x, p.y), trine::math::atan2(p.y, p.x)};
  }
};

struct Halve {
  void operator()(trine::View<const float> from, trine::View<float> to) const {
    for (Index i = 0; i < from.size(); ++i) to[i] = from[i] / 2;
  }
};

std::vector<NamedCall> calls() {
  static auto numbers = support::random_vector<float>(side * side, 0, 1), results = numbers;
  static std::vector<Point> points(side * side, {3, 4}), moved = points;
  const auto x = trine::shaped(numbers, side, side), y = trine::shaped(results, side, side);
  const auto neighbours = trine::around(x, 1, trine::Edge::Clamp);
  return {
      {"Level", [=] { trine::transform(one_core, Level{}, x, out(y)); }},
      {"5-point stencil", [=] { trine::transform(one_core, Average{}, neighbours, out(y)); }},
      {"Rotation of structs", [] { trine::transform(one_core, Rotate{}, points, out(moved)); }},
      {"Structs to polar form", [] { trine::transform(one_core, Polar{}, points, out(moved)); }},
      {"A loop that writes each row",
       [=] { trine::for_each(one_core, Halve{}, trine::rows(x), out(trine::rows(y))); }},
      {"Tiled matrix product",
       [=] { trine::for_each_block(one_core, Product{}, trine::whole(x), trine::whole(x), out(y)); }},
  };
}

}  // namespace
