#include <algorithm>
#include <numeric>
#include <vector>

#include "argument/around_oracle.hpp"
#include "support/modes.hpp"
#include "support/stand_in.hpp"

namespace {

using namespace stencils;
using trine::Edge;

Cells random_cells(const Triple& extents) {
  return support::random_vector<Cell>(volume(extents), 0, ~Cell{0});
}

template <int Rank, class X, class Y>
void digest(trine::Where where, const Problem& problem, const X& x, Y& y) {
  trine::transform(where, Digest{}, window_on<Rank>(x, problem),
                   trine::out(with_shape<Rank>(y, problem.count)));
}

// On the user's memory and on Arrays.
template <int Rank>
void check_problem(const std::vector<trine::Executor>& executors, const Problem& problem) {
  const Cells x = random_cells(problem.parent);
  const Cells expected = expected_digests(problem, x);
  for (const trine::Executor& executor : executors) {
    Cells y(expected.size());
    digest<Rank>(executor, problem, x, y);
    CHECK(y == expected);
    trine::Array<Cell> result(expected.size());
    digest<Rank>(executor, problem, trine::Array(x), result);
    CHECK(result.to_vector() == expected);
  }
}

template <int Rank>
void check_random_problems(trine::Mode mode, Index longest, Index widest) {
  const std::vector executors{trine::Executor(mode),
                              support::gpu_or_stand_in(mode, {.devices = {0, 0, 0}})};
  support::Random random(Rank);
  for (int trial = 0; trial < 120; ++trial) {
    CAPTURE(trial);
    Problem problem{{1, 1, 1}, {0, 0, 0}, rules[trial % 4]};
    for (int axis = 0; axis < Rank; ++axis) {
      const Index extent = random.between<Index>(1, random.bits() % 3 == 0 ? 3 : longest);
      problem.parent[axis] = problem.count[axis] = extent;
      problem.radius[axis] = random.between<Index>(0, extent <= 3 ? widest : 2);
      if (trial % 8 < 4) continue;
      problem.first[axis] = random.between<Index>(0, extent - 1);
      problem.count[axis] = random.between<Index>(1, extent - problem.first[axis]);
    }
    check_problem<Rank>(executors, problem);
  }
}

// Constant offsets, which is what the loops are tuned for.
struct Cross {
  TRINE_HD float operator()(trine::Window<float, 2> u) const {
    return u(-1, 0) + 2 * u(1, 0) + 3 * u(0, -1) + 4 * u(0, 1) + 5 * u(0, 0);
  }
};

template <class Window, class Y>
void cross(trine::Where where, const Window& window, Y&& y) {
  trine::transform(where, Cross{}, window, trine::out(y));
}

std::uint64_t bytes_moved() {
  const trine::Stats stats = trine::stats();
  return stats.bytes_to_device + stats.bytes_to_host + stats.bytes_between_devices;
}

}  // namespace

TEST_MODES("each edge gives what the manual shows") {
  const Cells x{1, 2, 3, 4};
  const auto digests_of = [&](const auto& window) {
    Cells y(x.size());
    trine::transform(mode, Digest{}, window, trine::out(y));
    return y;
  };
  const auto padded_with = [&](Cell a, Cell b, Cell c, Cell d) {
    const Cells padded{a, b, 1, 2, 3, 4, c, d};
    return digests_of(trine::around(trine::slice(padded, 2, 4), 2, Edge::Clamp));
  };
  const Edge chosen_at_run_time = Edge::Mirror;
  CHECK(digests_of(trine::around(x, 2, Edge::Clamp)) == padded_with(1, 1, 4, 4));
  CHECK(digests_of(trine::around(x, 2, Edge::Wrap)) == padded_with(3, 4, 1, 2));
  CHECK(digests_of(trine::around(x, 2, chosen_at_run_time)) == padded_with(3, 2, 3, 2));
  CHECK(digests_of(trine::around(x, 2, Edge::constant(9))) == padded_with(9, 9, 9, 9));
  CHECK(digests_of(trine::around(x, 2, 1)) == padded_with(1, 1, 1, 1));
}

TEST_MODES("random shapes, slices, radii and edges match the oracle") {
  check_random_problems<1>(mode, 700, 20);
  check_random_problems<2>(mode, 45, 8);
  check_random_problems<3>(mode, 11, 4);
}

TEST_MODES("lines of every length and alignment match the oracle") {
  const std::vector executors{trine::Executor(mode)};
  for (Index columns = 128; columns < 148; ++columns)
    check_problem<2>(executors, {{18, columns, 1}, {1, 1, 0}, rules[columns % 4]});
}

TEST_MODES("large calls match the oracle however they are cut") {
  std::vector executors = support::split_executors(mode);
  executors.emplace_back(mode);
  check_problem<1>(executors, {{600'001, 1, 1}, {2, 0, 0}, Rule::Wrap});
  check_problem<2>(executors, {{1001, 531, 1}, {1, 1, 0}, Rule::Wrap});
  check_problem<2>(executors, {{1001, 631, 1}, {2, 0, 0}, Rule::Mirror, {1, 3, 0}, {999, 601, 1}});
  check_problem<3>(executors, {{91, 75, 81}, {1, 1, 1}, Rule::Constant});
}

TEST_GPU("a volume large enough for the longest columns matches one core") {
  const Problem problem{{203, 205, 207}, {1, 2, 1}, Rule::Wrap};
  const trine::Array<Cell> x(random_cells(problem.parent));
  trine::Array<Cell> expected(x.size());
  trine::Array<Cell> y(x.size());
  digest<3>(trine::Mode::SingleCpu, problem, x, expected);
  digest<3>(mode, problem, x, y);
  CHECK(y.to_vector() == expected.to_vector());
}

TEST_MODES("constant offsets read the right cells under every edge") {
  for (const auto& [rows, columns] :
       {std::pair<Index, Index>{1, 1}, {1, 70}, {2, 2}, {40, 1}, {803, 701}}) {
    const auto x = support::random_vector<float>(rows * columns, -1, 1);
    const auto grid = trine::shaped(x, rows, columns);
    const decltype(trine::around(grid, 1, 0.5F)) windows[] = {
        trine::around(grid, 1, Edge::Clamp), trine::around(grid, 1, Edge::Wrap),
        trine::around(grid, 1, Edge::Mirror), trine::around(grid, 1, 0.5F)};
    for (const Rule rule : rules) {
      std::vector<float> expected;
      for (Index n = 0, height = rows, width = columns; n < height * width; ++n) {
        const auto u = [&](Index di, Index dj) {
          const Index i = walk(rule, n / width, di, height);
          const Index j = walk(rule, n % width, dj, width);
          return i < 0 || j < 0 ? 0.5F : x[i * width + j];
        };
        expected.push_back(u(-1, 0) + 2 * u(1, 0) + 3 * u(0, -1) + 4 * u(0, 1) + 5 * u(0, 0));
      }
      std::vector<float> y(x.size());
      cross(mode, windows[static_cast<int>(rule)], trine::shaped(y, rows, columns));
      CHECK(support::same_bits(y, expected));
    }
  }
}

TEST_MODES("a reduction takes a window beside other arguments") {
  const Problem problem{{1001, 531, 1}, {1, 2, 0}, Rule::Wrap};
  const Cells x = random_cells(problem.parent);
  const Cells expected = expected_digests(problem, x);
  const auto keep = TRINE_LAMBDA((trine::Window<Cell, 2> u, Cell& y) { return y = Digest{}(u); });
  std::vector executors = support::split_executors(mode);
  executors.emplace_back(mode);
  for (const trine::Executor& executor : executors) {
    Cells y(x.size());
    CHECK(trine::sum(executor, keep, window_on<2>(x, problem),
                     trine::out(with_shape<2>(y, problem.count))) ==
          std::accumulate(expected.begin(), expected.end(), std::uint64_t{0}));
    CHECK(y == expected);
  }
}

TEST_MODES("writing what a window reaches is an error, and writing beside it is not") {
  trine::Array<float, 2> grid(20, 20, "grid");
  std::ranges::fill(grid.write(), 1.0F);
  const auto box = [&](Index i, Index j) { return trine::slice(grid, {i, j}, {4, 4}); };
  const auto step = [&](auto from, Edge edge, auto to) {
    cross(mode, trine::around(from, {1, 2}, edge), to);
  };
  CHECK_ERROR(Overlap, "\"grid\"", cross(mode, trine::around(grid, 1, Edge::Clamp), grid));
  CHECK_ERROR(Overlap, "argument 1", step(box(0, 0), Edge::Clamp, box(4, 0)));
  CHECK_ERROR(Overlap, "argument 1", step(box(0, 0), Edge::Clamp, box(0, 5)));
  CHECK_ERROR(Overlap, "argument 1", step(box(0, 8), Edge::Wrap, box(16, 8)));
  CHECK_ERROR(Overlap, "argument 1", step(box(8, 0), Edge::Wrap, box(8, 16)));
  CHECK(std::ranges::count(grid.read(), 1.0F) == 400);
  step(box(0, 0), Edge::Clamp, box(5, 0));
  step(box(0, 0), Edge::Clamp, box(0, 6));
  step(box(0, 14), Edge::Wrap, box(15, 8));
  CHECK(std::ranges::count(grid.read(), 15.0F) == 48);
}

TEST_MODES("a bad radius or shape is an error, and an empty array is not") {
  trine::Array<float, 2> x(3, 4, "x");
  trine::Array<float, 2> y(4, 3);
  CHECK_ERROR(InvalidArgument, "radius -1 on Array \"x\"",
              cross(mode, trine::around(x, {1, -1}, Edge::Clamp), y));
  CHECK_ERROR(InvalidArgument, "2^60", cross(mode, trine::around(x, INT64_MAX, Edge::Wrap), y));
  CHECK_ERROR(ShapeMismatch, "3 x 4", cross(mode, trine::around(x, 1, Edge::Clamp), y));
  cross(mode, trine::around(x, Index{1} << 60, Edge::Wrap), trine::shaped(y, 3, 4));
  cross(mode, trine::around(trine::slice(x, 1, 0), 1, Edge::Wrap), trine::slice(x, 2, 0));
  cross(mode, trine::around(trine::Array<float, 2>(), 1, Edge::Wrap), trine::Array<float, 2>());
}

TEST_MODES("a step on two devices moves only the halos") {
  constexpr Index size = 256;
  const trine::Executor two = support::gpu_or_stand_in(mode, {.devices = {0, 0}});
  for (const Edge edge : {Edge::Clamp, Edge::Wrap}) {
    trine::Array<float, 2> now(size, size);
    trine::Array<float, 2> next(size, size);
    cross(two, trine::around(now, 1, edge), next);
    const std::uint64_t before = bytes_moved();
    cross(two, trine::around(next, 1, edge), now);
    CHECK(bytes_moved() - before == (edge == Edge::Wrap ? 4 : 2) * size * sizeof(float));
  }
}

TEST_MODES("a window on a slice uploads the slice and its rim") {
  const std::vector<float> x(100 * 100);
  trine::Array<float, 2> y(10, 20);
  const std::uint64_t before = bytes_moved();
  const auto box = trine::slice(trine::shaped(x, 100, 100), {40, 40}, {10, 20});
  cross(support::gpu_or_stand_in(mode), trine::around(box, {1, 2}, Edge::Wrap), y);
  CHECK(bytes_moved() - before == sizeof(float) * 12 * 24);
}
