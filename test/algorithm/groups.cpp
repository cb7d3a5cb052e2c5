// reduce_rows and reduce_axis.
#include <array>
#include <cstdint>
#include <vector>

#include "algorithm/offsets.hpp"
#include "support/modes.hpp"
#include "support/stand_in.hpp"
#include "support/tree.hpp"

using trine::Index;
using trine::out;
using trine::Plus;
using trine::rows;

namespace {

constexpr float start = 0.25F;  // not neutral, so that it shows if it is used twice

float expected_sum(const std::vector<float>& x, Index first, Index count, Index stride = 1) {
  std::vector<float> group;
  for (Index i = 0; i < count; ++i) group.push_back(x[first + i * stride]);
  return start + support::pairwise_sum(group);
}

void check_ragged(const std::vector<trine::Executor>& executors, const std::vector<int>& offsets) {
  const auto x = support::random_vector(offsets.back() + 3, -1.0F, 1.0F);
  std::vector<float> expected;
  for (std::size_t row = 0; row + 1 < offsets.size(); ++row) {
    expected.push_back(expected_sum(x, offsets[row], offsets[row + 1] - offsets[row]));
  }
  const trine::Array<float> values(x);
  const trine::Array<int> starts(offsets);
  for (const trine::Executor& where : executors) {
    trine::Array<float> y(expected.size());
    trine::reduce_rows(where, Plus{}, start, rows(values, starts), out(y));
    CHECK(support::same_bits(y.to_vector(), expected));
  }
}

void check_axes(const std::vector<trine::Executor>& executors,
                const std::array<Index, 3>& extents) {
  const Index a = extents[0];
  const Index b = extents[1];
  const Index c = extents[2];
  const auto x = support::random_vector(a * b * c, -1.0F, 1.0F);
  for (int axis = 0; axis < 3; ++axis) {
    const Index outer = std::array{Index{1}, a, a * b}[axis];
    const Index inner = std::array{b * c, c, Index{1}}[axis];
    std::vector<float> expected;
    for (Index i = 0; i < outer * inner; ++i) {
      const Index first = i / inner * extents[axis] * inner + i % inner;
      expected.push_back(expected_sum(x, first, extents[axis], inner));
    }
    for (const trine::Executor& where : executors) {
      std::vector<float> y(expected.size());
      trine::reduce_axis(where, Plus{}, start, axis, trine::shaped(x, a, b, c),
                         out(trine::shaped(y, axis == 0 ? b : a, axis == 2 ? b : c)));
      CHECK_MESSAGE(support::same_bits(y, expected), a, " x ", b, " x ", c, ", axis ", axis);
    }
  }
}

// Large, and without a default constructor.
struct Interval {
  TRINE_HD Interval(int from, int to) : first(from), last(to) {}
  TRINE_HD explicit Interval(int at) : Interval(at, at + 1) {}
  int first;
  int last;
  int padding[9] = {};
};

}  // namespace

TEST_MODES("each ragged row has its own tree, whatever its size") {
  const std::vector<trine::Executor> whole{trine::Executor(mode)};
  std::vector<int> every_size{2};
  for (int size = 0; size < 600; ++size) every_size.push_back(every_size.back() + size);
  check_ragged(whole, every_size);
  check_ragged(whole, {0});
  check_ragged(whole, {1, 1, 1});
  check_ragged(whole, uneven_offsets(1, 5000, 6, {2047, 2048, 2049, 4096, 6145, 70'000, 300'001}));
}

TEST_MODES("a few huge rows among tiny ones") {
  check_ragged({trine::Executor(mode)}, uneven_offsets(7, 300, 3, {1 << 22, (1 << 22) + 4099}));
}

TEST_MODES("ragged reductions are the same however they are split") {
  check_ragged(support::split_executors(mode),
               uneven_offsets(3, 30'000, 40, {5000, 20'000, 33'333}));
}

TEST_MODES("a row's values are combined in order, in the identity's type") {
  const std::vector<int> offsets = uneven_offsets(0, 200, 50, {300, 70'000});
  trine::Array<int> x(offsets.back());
  trine::iota(mode, out(x));
  std::vector<Interval> y(offsets.size() - 1, Interval(0));
  const auto join = TRINE_LAMBDA((const Interval& a, const Interval& b) {
    return a.first < 0 ? b : Interval(a.first, a.last == b.first ? b.last : -9);
  });
  trine::reduce_rows(mode, join, Interval(-1), rows(x, offsets), out(y));
  for (std::size_t row = 0; row < y.size(); ++row) {
    const bool empty = offsets[row] == offsets[row + 1];
    CHECK(y[row].first == (empty ? -1 : offsets[row]));
    CHECK(y[row].last == (empty ? 0 : offsets[row + 1]));
  }
}

TEST_MODES("bad offsets stop a ragged reduction") {
  const std::vector<float> x(90'000);
  std::vector<float> y(3);
  for (const auto& offsets :
       {std::vector{0, 80'000, 10, 90'000}, {0, 5, 9, 90'001}, {-5000, 0, 1, 2}}) {
    CHECK_ERROR(OutOfRange, "offsets",
                trine::reduce_rows(mode, Plus{}, start, rows(x, offsets), out(y)));
  }
}

TEST_MODES("every axis of tall, wide and empty shapes") {
  for (const auto& extents : std::vector<std::array<Index, 3>>{{1, 1, 1},
                                                               {16, 17, 15},
                                                               {4099, 1, 3},
                                                               {2, 3, 9001},
                                                               {3, 257, 40},
                                                               {0, 2, 3},
                                                               {2, 0, 3}}) {
    check_axes({trine::Executor(mode)}, extents);
  }
}

TEST_MODES("reductions along an axis are the same however they are split") {
  check_axes(support::split_executors(mode), {1001, 21, 19});
}

TEST_MODES("a reduction along an axis takes boxes, and converts its result") {
  const std::vector<float> x{1, 2, 3, 4, 5, 6};
  const auto box = trine::slice(trine::shaped(x, 2, 3), {0, 1}, {2, 2});
  std::vector<double> y(2);
  trine::reduce_axis(mode, Plus{}, 0.0F, 0, box, out(y));
  CHECK(y == std::vector{7.0, 9.0});
  std::vector<float> z(2);
  trine::reduce_rows(mode, Plus{}, 0.0F, rows(box), out(z));
  CHECK(z == std::vector<float>{5, 11});
  CHECK_ERROR(InvalidArgument, "no axis 2", trine::reduce_axis(mode, Plus{}, 0.0F, 2, box, out(y)));
  CHECK_ERROR(ShapeMismatch, "leaves the shape 3",
              trine::reduce_axis(mode, Plus{}, 0.0F, 0, trine::shaped(x, 2, 3), out(y)));
}
