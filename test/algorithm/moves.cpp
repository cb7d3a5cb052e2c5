// fill, copy, iota, gather, scatter and lower_bound.
#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <numeric>
#include <vector>

#include "support/modes.hpp"

using trine::Index;
using trine::inout;
using trine::out;

TEST_MODES("fill and copy reach a box and nothing around it") {
  trine::Array<float, 2> grid(4, 3);
  trine::fill(mode, 7, out(trine::slice(grid, {1, 1}, {2, 2})));
  std::vector<int> seen(12, -1);
  trine::copy(mode, grid, out(trine::shaped(seen, 4, 3)));
  CHECK(seen == std::vector{0, 0, 0, 0, 7, 7, 0, 7, 7, 0, 0, 0});
  CHECK_ERROR(ShapeMismatch, "copy", trine::copy(mode, grid, out(trine::shaped(seen, 3, 4))));
}

TEST_MODES("iota counts in row-major order, and a narrow type wraps") {
  std::vector<std::uint8_t> bytes(70'000);
  std::vector<std::uint8_t> expected(bytes.size());
  std::iota(expected.begin(), expected.end(), std::uint8_t{253});
  trine::iota(mode, -3, out(bytes));
  CHECK(bytes == expected);

  trine::Array<float, 2> grid(2, 3);
  trine::iota(mode, out(grid));
  CHECK(grid.to_vector() == std::vector<float>{0, 1, 2, 3, 4, 5});
  trine::iota(mode, 0.5, out(trine::slice(grid, {0, 1}, {2, 2})));
  CHECK(grid.to_vector() == std::vector<float>{0, 0.5, 1.5, 3, 2.5, 3.5});
}

TEST_MODES("scatter undoes gather of a permutation") {
  for (const Index n : {0, 1, 1025, 600'000}) {
    const auto source = support::random_vector(n, -1.0F, 1.0F);
    std::vector<int> order(source.size());
    std::vector<float> expected(source.size());
    for (std::size_t i = 0; i < order.size(); ++i) {
      order[i] = static_cast<int>((i * 7919 + 3) % order.size());
      expected[i] = source[static_cast<std::size_t>(order[i])];
    }
    std::vector<float> gathered(source.size());
    std::vector<float> restored(source.size());
    trine::gather(mode, order, trine::whole(source), out(gathered));
    trine::scatter(mode, gathered, order, inout(trine::whole(restored)));
    CHECK(gathered == expected);
    CHECK(restored == source);
  }
}

TEST_MODES("a repeated index keeps one whole value, and other elements are left alone") {
  using Wide = std::array<int, 9>;
  std::vector<Wide> values(200'000);
  for (std::size_t i = 0; i < values.size(); ++i) values[i].fill(static_cast<int>(i));
  const auto indices = support::random_vector(std::ssize(values), 0, 2);
  std::vector<Wide> y(4, Wide{-1});
  trine::scatter(mode, values, indices, inout(y));
  for (std::size_t k = 0; k < 3; ++k) {
    const auto winner = static_cast<std::size_t>(y[k][0]);
    CHECK(y[k] == values.at(winner));
    CHECK(indices.at(winner) == static_cast<int>(k));
  }
  CHECK(y[3] == Wide{-1});
}

TEST_MODES("an index out of range is an error, and the next call works") {
  std::vector<float> all{9, 1, 2, 3, 9};
  const auto inner = trine::slice(all, 1, 3);
  std::vector<float> y(2);
  for (const int bad : {-1, 3, (std::numeric_limits<int>::max)()}) {
    const std::vector<int> indices{0, bad};
    const std::string message = "index " + std::to_string(bad) + " is outside";
    CHECK_ERROR(OutOfRange, message, trine::gather(mode, indices, inner, out(y)));
    CHECK_ERROR(OutOfRange, message, trine::scatter(mode, y, indices, inout(inner)));
    CHECK((all.front() == 9 && all.back() == 9));
  }
  trine::gather(mode, std::vector{2, 1}, inner, out(y));
  CHECK(y == std::vector<float>{3, 2});
  CHECK_ERROR(Overlap, "gather", trine::gather(mode, std::vector{0, 1}, y, out(y)));
}

TEST_MODES("lower_bound agrees with the standard library") {
  const auto needles = support::random_vector(3000, -60, 60, 2);
  std::vector<Index> found(needles.size());
  std::vector<Index> expected(needles.size());
  for (const Index n : {0, 1, 2, 3, 64, 65, 1000}) {
    auto sorted = support::random_vector(n, -50, 50);
    const auto check = [&](auto order) {
      std::transform(needles.begin(), needles.end(), expected.begin(), [&](int needle) {
        return std::lower_bound(sorted.begin(), sorted.end(), needle, order) - sorted.begin();
      });
      CHECK(found == expected);
    };
    std::sort(sorted.begin(), sorted.end());
    trine::lower_bound(mode, sorted, needles, out(found));
    check(std::less{});
    std::reverse(sorted.begin(), sorted.end());
    trine::lower_bound(mode, TRINE_LAMBDA((int a, int b) { return a > b; }), sorted, needles,
                       out(found));
    check(std::greater{});
  }
}

TEST_MODES("lower_bound puts NaNs last, and refuses positions that are too narrow") {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  std::vector<std::int8_t> found(3);
  trine::lower_bound(mode, std::vector{-1.0F, 0.0F, 2.0F, nan}, std::vector{nan, -0.0F, 5.0F},
                     out(found));
  CHECK(found == std::vector<std::int8_t>{3, 1, 3});
  CHECK_ERROR(InvalidArgument, "cannot hold",
              trine::lower_bound(mode, std::vector<float>(128), std::vector<float>(3), out(found)));
}
