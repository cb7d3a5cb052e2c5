// Each kind of argument in a block call.
#include <numeric>
#include <vector>

#include "support/modes.hpp"
#include "support/stand_in.hpp"

namespace {

using trine::BlockView;
using trine::for_each_block;
using trine::Index;
using trine::out;
using trine::shaped;
using trine::whole;

std::vector<trine::Executor> whole_and_split(trine::Mode mode) {
  std::vector<trine::Executor> executors = support::split_executors(mode);
  executors.emplace_back(mode);
  return executors;
}

struct Kinds {
  BlockView<const int, 2> x;
  BlockView<int, 2> y;
  trine::View<const int> table;
  int scale;
};

struct Combine {
  static constexpr trine::Shape block{5, 16};
  TRINE_HD void operator()(auto& block, const Kinds& kinds, int shift) const {
    block.each([&](int i, int j) {
      const Index row = block.origin(0) + i, column = block.origin(1) + j;
      kinds.y(row, column) = kinds.x(row, column) * kinds.scale + kinds.table[row % 3] + shift;
    });
  }
};

struct Slope {
  static constexpr trine::Shape block{8, 32};
  TRINE_HD void operator()(auto& block, auto windows, auto y) const {
    block.each([&](int i, int j) {
      const Index row = block.origin(0) + i, column = block.origin(1) + j;
      const auto u = windows(row, column);
      y(row, column) = u(2, 0) - 3 * u(-1, 1) + 5 * u(0, -2);
    });
  }
};

// Each row gets the sum of the next ragged row of its block, and then its number.
struct PassOn {
  static constexpr trine::Shape block{40};
  TRINE_HD void operator()(auto& block, auto ragged, auto pairs) const {
    block.each([&](int i) {
      const auto next = ragged(block.origin(0) + (i + 1) % block.extent(0));
      int sum = 0;
      for (const int value : next) sum += value;
      pairs(block.origin(0) + i)[0] = sum;
    });
    block.each([&](int i) { pairs(block.origin(0) + i)[1] = i; });
  }
};

}  // namespace

TEST_MODES("a block takes values, indices, slices, whole arrays and bundles") {
  constexpr Index rows = 1003, columns = 301;
  const std::vector<int> x = support::random_vector(rows * columns, -99, 99), table{7, 8, 9};
  std::vector<int> expected(x.size(), -1);
  for (Index i = 0; i < 998; ++i) {
    for (Index j = 0; j < 290; ++j) {
      expected[(i + 3) * columns + j + 4] = x[(i + 1) * columns + j + 2] * 10 + table[i % 3] + 5;
    }
  }
  for (const trine::Executor& executor : whole_and_split(mode)) {
    std::vector<int> y(x.size(), -1);
    const auto from = trine::slice(shaped(x, rows, columns), {1, 2}, {998, 290});
    const auto to = trine::slice(shaped(y, rows, columns), {3, 4}, {998, 290});
    for_each_block(executor, Combine{}, trine::indices(998, 290),
                   trine::bundle<Kinds>(from, out(to), whole(table), 10), 5);
    CHECK(y == expected);
  }
}

TEST_MODES("a block call may work in place, and is checked like any other") {
  std::vector<int> x(12, 2);
  const std::vector<int> table{0, 1, 2};
  const auto combine = [&](const auto& from, const auto& to) {
    for_each_block(mode, Combine{}, trine::indices(3, 2),
                   trine::bundle<Kinds>(from, out(to), whole(table), 10), 0);
  };
  const auto part = [&](Index first, Index count) {
    return trine::slice(shaped(x, 6, 2), first, count);
  };
  CHECK_ERROR(Overlap, "for_each_block", combine(part(0, 3), part(1, 3)));
  CHECK_ERROR(ShapeMismatch, "argument 2", combine(part(0, 2), part(3, 2)));
  combine(part(0, 3), part(0, 3));
  CHECK(x == std::vector{20, 20, 21, 21, 22, 22, 2, 2, 2, 2, 2, 2});
}

TEST_MODES("a block takes windows, at the edges and inside") {
  constexpr Index rows = 1001, columns = 289;
  const std::vector<int> x = support::random_vector(rows * columns, -99, 99);
  const auto at = [&](Index i, Index j) {
    return x[(i + rows) % rows * columns + (j + columns) % columns];
  };
  std::vector<int> expected;
  for (Index i = 0; i < rows; ++i) {
    for (Index j = 0; j < columns; ++j) {
      expected.push_back(at(i + 2, j) - 3 * at(i - 1, j + 1) + 5 * at(i, j - 2));
    }
  }
  for (const trine::Executor& executor : whole_and_split(mode)) {
    std::vector<int> y(x.size());
    for_each_block(executor, Slope{}, trine::around(shaped(x, rows, columns), 2, trine::Edge::Wrap),
                   out(shaped(y, rows, columns)));
    CHECK(y == expected);
  }
}

TEST_MODES("a block takes rows, ragged or not") {
  constexpr Index count = 60'011;
  std::vector<Index> offsets = support::random_vector<Index>(count + 1, 0, 9);
  offsets[0] = 0;
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  const std::vector<int> values = support::random_vector(offsets.back(), -99, 99);
  std::vector<int> expected;
  for (Index row = 0; row < count; ++row) {
    const Index next = row % 40 == 39 || row + 1 == count ? row - row % 40 : row + 1;
    expected.push_back(
        std::reduce(values.begin() + offsets[next], values.begin() + offsets[next + 1]));
    expected.push_back(static_cast<int>(row % 40));
  }
  const auto pass_on = [&](const trine::Executor& executor) {
    std::vector<int> pairs(2 * count);
    for_each_block(executor, PassOn{}, trine::rows(values, offsets),
                   out(trine::rows(shaped(pairs, count, 2))));
    return pairs;
  };
  for (const trine::Executor& executor : whole_and_split(mode))
    CHECK(pass_on(executor) == expected);
  offsets[50] = offsets.back() + 1;
  CHECK_ERROR(OutOfRange, "offsets of row", pass_on(trine::Executor(mode)));
}
