// Layouts that are refused before anything is written.
#include <set>

#include "support/check.hpp"
#include "support/layouts.hpp"

using support::Cell;
using trine::Index;
using trine::out;
using trine::stepped;
using trine::strided;

namespace {

constexpr auto cpu = trine::Mode::SingleCpu;

// Any strides, with the cells that they reach.
struct Scattered {
  Scattered(std::vector<Cell>& pool, const support::Extents<3>& extents, support::Random& random) {
    const Index first = random.between(150, 250);
    const Index steps[] = {random.between(-12, 12), random.between(-12, 12),
                           random.between(-12, 12)};
    data = strided(pool.data() + first, {extents[0], extents[1], extents[2]},
                   {steps[0], steps[1], steps[2]});
    for (Index i = 0; i < support::volume(extents); ++i) {
      const auto at = support::coordinates(i, extents);
      cells.push_back(first + at[0] * steps[0] + at[1] * steps[1] + at[2] * steps[2]);
    }
  }

  support::StridedCells<3> data;
  std::vector<Index> cells;
};

}  // namespace

TEST_CASE("a call is refused exactly when an output shares bytes") {
  support::Random random(5);
  int refused = 0;
  constexpr int trials = 4000;
  for (int trial = 0; trial < trials; ++trial) {
    CAPTURE(trial);
    std::vector<Cell> pool(400);
    std::iota(pool.begin(), pool.end(), 0);
    std::vector<Cell> expected = pool;
    const support::Extents<3> extents{random.between(1, 4), random.between(1, 3),
                                      random.between(1, 4)};
    const Scattered x(pool, extents, random);
    const Scattered y(pool, extents, random);
    const std::set written(y.cells.begin(), y.cells.end());
    const bool meets =
        std::ranges::any_of(x.cells, [&](Index cell) { return written.contains(cell); });
    if (written.size() < y.cells.size() || (meets && x.cells != y.cells)) {
      CHECK_ERROR(Overlap, "overlaps", trine::copy(cpu, x.data, out(y.data)));
      ++refused;
    } else {
      trine::copy(cpu, x.data, out(y.data));
      for (std::size_t i = 0; i < x.cells.size(); ++i)
        expected[y.cells[i]] = static_cast<Cell>(x.cells[i]);
    }
    REQUIRE(pool == expected);
  }
  CHECK((refused > trials / 10 && refused < trials - trials / 10));
}

TEST_CASE("interleaved steps are told apart quickly, however long") {
  trine::Array<char> huge(Index{1} << 40);
  const auto evens = stepped(huge, {2});
  const auto odds = stepped(trine::slice(huge, 1, huge.size() - 1), {2});
  CHECK_NOTHROW((void)trine::record(cpu, [&] { trine::copy(cpu, evens, out(odds)); }));
  CHECK_ERROR(Overlap, "overlaps", trine::copy(cpu, stepped(huge, {-1}), out(huge)));
}

TEST_CASE("bad layouts are errors that name the cause") {
  std::vector<Cell> x(24, 7);
  Cell* const first = x.data();
  const auto table = trine::shaped(x, 4, 6);
  const auto row = trine::slice(x, 0, 6);
  constexpr Index far = Index{1} << 61;
  CHECK_ERROR(InvalidArgument, "read only", trine::fill(cpu, 1U, out(trine::broadcast(row, 1, 6))));
  CHECK_ERROR(Overlap, "one element overlaps another",
              trine::fill(cpu, 1U, out(strided(first, {2}, {0}))));
  CHECK_ERROR(ShapeMismatch, "6 does not stretch to 4 x 5", trine::broadcast(row, 4, 5));
  CHECK_ERROR(InvalidArgument, "overflows", strided(first, {3, 2}, {far, 1}));
  CHECK_ERROR(InvalidArgument, "overflows", strided(first, {2}, {INT64_MIN}));
  CHECK_ERROR(InvalidArgument, "negative extent", strided(first, {-1}, {1}));
  CHECK_ERROR(InvalidArgument, "null pointer", strided(static_cast<Cell*>(nullptr), {1}, {1}));
  CHECK_ERROR(InvalidArgument, "misaligned", trine::pitched(first, 2, 2, 10));
  CHECK_ERROR(InvalidArgument, "it counts bytes", trine::pitched(first, 4, 6, 6));
  CHECK_ERROR(InvalidArgument, "1, 1 are no permutation", trine::permuted(table, {1, 1}));
  CHECK_ERROR(InvalidArgument, "0, 2 are no permutation", trine::permuted(table, {0, 2}));
  CHECK_ERROR(InvalidArgument, "axis 1 is zero", stepped(table, {1, 0}));
  CHECK_ERROR(InvalidArgument, "not contiguous", trine::shaped(trine::transposed(table), 24));
  CHECK_ERROR(InvalidArgument, "3 edges for 2 axes",
              trine::around(table, 1, {trine::Edge::Wrap, trine::Edge::Clamp, 0}));
  CHECK(x == std::vector<Cell>(24, 7));
}

TEST_CASE("shaped splits and joins the axes whose strides allow it") {
  std::vector<Cell> x(24);
  std::iota(x.begin(), x.end(), 0);
  const auto halves = stepped(trine::shaped(x, 4, 6), {-2, 2});
  const std::vector<Cell> expected{18, 20, 22, 6, 8, 10};
  CHECK(trine::Array(trine::shaped(halves, 2, 1, 3, 1)).to_vector() == expected);
  const auto evens = stepped(trine::shaped(x, 4, 6), {1, 2});
  CHECK(trine::Array(trine::shaped(evens, 2, 6)).to_vector() ==
        trine::Array(stepped(x, {2})).to_vector());
  CHECK(stepped(x, {INT64_MIN}).size() == 1);
}
