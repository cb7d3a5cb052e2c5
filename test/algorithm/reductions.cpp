#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

#include "support/modes.hpp"
#include "support/tree.hpp"

using support::pairwise_sum;
using support::random_vector;
using support::same_bits;
using trine::Array;
using trine::Index;
using trine::indices;
using trine::into;
using trine::slice;

namespace {

constexpr float no_number = std::numeric_limits<float>::quiet_NaN();

template <std::size_t Count, std::size_t Alignment>
struct alignas(Alignment) Wide {
  int values[Count];

  friend TRINE_HD Wide operator+(Wide a, const Wide& b) {
    for (std::size_t i = 0; i < Count; ++i) a.values[i] += b.values[i];
    return a;
  }
};

template <class T>
void check_wide_sum(trine::Mode mode) {
  std::vector<T> items(1000);
  for (int i = 0; i < 1000; ++i) {
    auto& values = items[static_cast<std::size_t>(i)].values;
    std::iota(std::begin(values), std::end(values), i);
  }
  const T total = trine::sum(mode, items);
  for (int k = 0; const int value : total.values) CHECK(value == 499500 + 1000 * k++);
  Array<T> stored(1);
  trine::sum(mode, items, into(stored));
  CHECK(std::ranges::equal(stored.read()[0].values, total.values));
}

// Has no default constructor, and an operator that notices any pair but left and right neighbours.
struct Interval {
  TRINE_HD Interval(int from, int to) : first(from), last(to) {}
  int first;
  int last;
};

struct Join {
  TRINE_HD Interval operator()(Interval a, Interval b) const {
    return a.last == b.first ? Interval(a.first, b.last) : Interval(-1, -2);
  }
};

struct Unit {
  TRINE_HD Interval operator()(Index i) const {
    return {static_cast<int>(i), static_cast<int>(i) + 1};
  }
};

}  // namespace

TEST_MODES("a float sum is the pairwise one, at every size and alignment") {
  const auto x = random_vector((1 << 21) + 9, -1.F, 1.F);
  const Array<float> resident(x);
  Array<float> totals(2);
  support::Random random(5);
  for (const Index edge : {1, 4, 32, 128, 256, 1024, 4096, 1 << 18, 1 << 19, 1 << 20, 1 << 21}) {
    for (const Index size : {edge - 1, edge, edge + 1, random.between(Index{0}, edge)}) {
      CAPTURE(size);
      const float expected = pairwise_sum(std::vector(x.begin() + 1, x.begin() + 1 + size));
      CHECK(same_bits(trine::sum(mode, slice(x, 1, size)), expected));
      CHECK(same_bits(trine::sum(mode, slice(resident, 1, size)), expected));
      trine::sum(mode, slice(resident, 1, size), into(slice(totals, 1, 1)));
      CHECK(same_bits(totals.to_vector(), std::array{0.F, expected}));
    }
  }
}

TEST_MODES("a float sum is the same from every place in a cache line") {
  const auto x = random_vector(40'000, -1.F, 1.F);
  for (Index first = 0; first < 16; ++first) {
    for (const Index size : {256, 1027, 39'001}) {
      const float expected = pairwise_sum(std::vector(x.begin() + first, x.begin() + first + size));
      CHECK(same_bits(trine::sum(mode, slice(x, first, size)), expected));
    }
  }
}

TEST_MODES("the order depends on the row-major position alone") {
  const auto x = random_vector(Index{70} * 100 * 130, -1.0, 1.0);
  const auto box = slice(trine::shaped(x, 70, 100, 130), {1, 2, 3}, {67, 91, 123});
  const Array<double, 3> packed(box);
  const double expected = pairwise_sum(packed.to_vector());
  CHECK(packed.read()(2, 3, 4) == x[(3 * 100 + 5) * 130 + 7]);
  CHECK(same_bits(trine::sum(mode, box), expected));
  CHECK(same_bits(trine::sum(mode, packed), expected));
  for (const int threads : {1, 2, 3}) {
    CHECK(same_bits(trine::sum(trine::Executor{mode, {.threads = threads}}, packed), expected));
  }
}

TEST_MODES("the routine runs once for each element, and may write") {
  for (const int count : {0, 1, 1001, 700001}) {
    std::vector<int> visits(static_cast<std::size_t>(count));
    const auto visit = TRINE_LAMBDA((Index i, int& seen) {
      ++seen;
      return Interval(static_cast<int>(i), static_cast<int>(i) + 1);
    });
    const Interval all =
        trine::reduce(mode, Join{}, Interval(0, 0), visit, indices(count), trine::inout(visits));
    CHECK((all.first == 0 && all.last == count));
    CHECK(std::ranges::count(visits, 1) == count);
  }
}

TEST_MODES("into joins only neighbours, and puts the initial value first") {
  Array<Interval> all(std::vector(1, Interval(0, 0)));
  for (const int count : {1, 33, 257, 65'537, 524'287, 524'289, 4'196'353, 70'000'001}) {
    CAPTURE(count);
    trine::reduce(mode, Join{}, Interval(-7, 0), Unit{}, indices(count), into(all));
    const Interval stored = all.read()[0];
    CHECK((stored.first == -7 && stored.last == count));
    const Interval returned = trine::reduce(mode, Join{}, Interval(-7, 0), Unit{}, indices(count));
    CHECK((returned.first == -7 && returned.last == count));
  }
}

TEST_MODES("a routine with many tables joins only neighbours, however the call is cut") {
  using Table = trine::View<const int>;
  const auto unit =
      TRINE_LAMBDA((Index i, Table a, Table b, Table c) { return Unit{}(i + a[0] + b[0] - c[0]); });
  const Array<int> one(std::vector{1});
  const Array<int> two(std::vector{2});
  const trine::Executor split = mode == trine::Mode::ParallelGpu
                                    ? trine::Executor{mode, {.devices = {0, 0, 0}}}
                                    : trine::Executor{mode};
  Array<Interval> all(std::vector(1, Interval(0, 0)));
  for (const trine::Where where : {trine::Where(mode), trine::Where(split)}) {
    for (const int count : {513, 524'288, 1'048'063, 1'048'577, 2'096'641, 40'000'001}) {
      CAPTURE(count);
      trine::reduce(where, Join{}, Interval(0, 0), unit, indices(count), trine::whole(one),
                    trine::whole(one), trine::whole(two), into(all));
      const Interval stored = all.read()[0];
      CHECK((stored.first == 0 && stored.last == count));
    }
  }
}

TEST_MODES("the sum of a large stencil is the pairwise one") {
  constexpr Index rows = 701;
  constexpr Index columns = 1003;
  const auto x = random_vector(rows * columns, -1.F, 1.F);
  std::vector<float> steps;
  for (Index i = 0; i < rows; ++i) {
    for (Index j = 0; j < columns; ++j)
      steps.push_back(x[(i + 1) % rows * columns + j] - x[i * columns + (j + 1) % columns]);
  }
  const auto step = TRINE_LAMBDA((const trine::Window<float, 2>& w) { return w(1, 0) - w(0, 1); });
  const auto grid = trine::around(trine::shaped(x, rows, columns), 1, trine::Edge::Wrap);
  CHECK(same_bits(trine::sum(mode, step, grid), pairwise_sum(steps)));
}

TEST_GPU("a reduction is one launch") {
  Array<Index> total(1);
  for (const Index count : {1, 300, 65'536, 600'001, 50'000'000}) {
    CAPTURE(count);
    const auto before = trine::stats().kernel_launches;
    trine::sum(mode, indices(count), into(total));
    CHECK(trine::stats().kernel_launches == before + 1);
    CHECK(trine::sum(mode, indices(count)) == count * (count - 1) / 2);
    CHECK(trine::stats().kernel_launches == before + 2);
    CHECK(total.read()[0] == count * (count - 1) / 2);
  }
}

TEST_GPU("queued reductions each see the one before, and may overwrite what they read") {
  const auto add =
      TRINE_LAMBDA((Index i, trine::View<const Index> last) { return last[0] % 7 + i; });
  Array<Index> total(1);
  Index expected = 0;
  for (Index count = 1; count < 3'000'000; count += count / 8 + 1) {
    trine::sum(mode, add, indices(count), trine::whole(total), into(total));
    expected = expected % 7 * count + count * (count - 1) / 2;
  }
  CHECK(total.read()[0] == expected);
}

TEST_GPU("a float sum is the pairwise one wherever its pieces are cut") {
  const auto x = random_vector(Index{3001} * 4099, -1.F, 1.F);
  const float expected = pairwise_sum(x);
  for (const std::size_t limit : {1U << 18, 3'000'000U, 40'000'000U}) {
    CAPTURE(limit);
    const trine::Executor limited{mode, {.memory_limit = limit}};
    CHECK(same_bits(trine::sum(limited, trine::shaped(x, 3001, 4099)), expected));
  }
  const trine::Executor split{mode, {.devices = {0, 0, 0}}};
  Array<float> total(1);
  trine::sum(split, trine::shaped(x, 3001, 4099), into(total));
  CHECK(same_bits(total.read()[0], expected));
}

TEST_MODES("sums are exact where a running total is not") {
  CHECK(trine::sum(mode, std::vector(1 << 25, 1.F)) == 33554432.F);
  CHECK(trine::sum(mode, std::vector(5, INT32_MAX)) == std::int64_t{5} * INT32_MAX);
}

TEST_MODES("one pass gives several sums") {
  const auto moments = TRINE_LAMBDA((int x) { return std::array{1, x, x * x}; });
  const std::vector x{40000, 40000, -3};
  CHECK(trine::sum(mode, moments, x) == std::array<std::int64_t, 3>{3, 79997, 3200000009});
}

TEST_MODES("large and over-aligned types") {
  check_wide_sum<Wide<256, 4>>(mode);
  check_wide_sum<Wide<3, 64>>(mode);
}

TEST_MODES("min and max pass over NaN and put -0 below +0, in every order") {
  std::vector<float> x{-3, -1, -2};
  CHECK(trine::max(mode, x) == -1);
  for (std::ptrdiff_t place = 0; place < 4; ++place) {
    std::vector<float> with_nan = x;
    with_nan.insert(with_nan.begin() + place, no_number);
    CHECK(trine::min(mode, with_nan) == -3);
    CHECK(trine::max(mode, with_nan) == -1);
    CHECK(trine::arg_min(mode, with_nan).index == (place == 0 ? 1 : 0));
  }
  for (const float first : {0.F, -0.F}) {
    x = {first, -first, first};
    CHECK(std::signbit(trine::min(mode, x)));
    CHECK(!std::signbit(trine::max(mode, x)));
    CHECK(trine::arg_min(mode, x).index == (std::signbit(first) ? 0 : 1));
  }
  x = {no_number, no_number};
  CHECK(std::isnan(trine::min(mode, x)));
  CHECK(trine::arg_min(mode, x).index == 0);
  x = {-INFINITY, -INFINITY};
  CHECK(trine::max(mode, x) == -INFINITY);
  x.clear();
  CHECK_ERROR(InvalidArgument, "min: there are no elements", trine::min(mode, x));
  CHECK_ERROR(InvalidArgument, "arg_min: there are no elements", trine::arg_min(mode, x));
}

TEST_MODES("arg_max gives the first row-major position") {
  const auto largest = [&](const std::vector<int>& x, int columns, int kept) {
    const Index rows = std::ssize(x) / columns;
    return trine::arg_max(mode, slice(trine::shaped(x, rows, columns), {0, 0}, {rows, kept}));
  };
  CHECK(largest(std::vector(20, 7), 4, 4).index == 0);
  const auto x = random_vector(600000, 0, 200000);
  const auto expected = std::ranges::max_element(x);
  CHECK(largest(x, 100, 100).value == *expected);
  CHECK(largest(x, 100, 100).index == expected - x.begin());
  CHECK(largest({1, 2, 99, 3, 4, 99}, 3, 2).index == 3);
}

TEST_MODES("logical and") {
  std::array<bool, 16> flags{};
  flags.fill(true);
  CHECK(trine::reduce(mode, trine::LogicalAnd{}, true, std::span(flags)));
  flags[15] = false;
  CHECK(!trine::reduce(mode, trine::LogicalAnd{}, true, std::span(flags)));
}

TEST_CASE("the ready operators") {
  CHECK(trine::Plus{}(INT32_MAX, 1) == INT32_MIN);
  CHECK(trine::Multiplies{}(std::uint16_t{65535}, std::uint16_t{65535}) == 1);
  CHECK(trine::Min{}(std::array{1, 5}, std::array{2, 4}) == std::array{1, 4});
  CHECK(trine::Max{}(std::array{1, 5}, std::array{2, 4}) == std::array{2, 5});
  CHECK(trine::LogicalOr{}(false, true));
  CHECK(trine::BitAnd{}(6, 3) == 2);
  CHECK(trine::BitOr{}(6, 3) == 7);
  CHECK(trine::BitXor{}(6, 3) == 5);
}

TEST_MODES("indices beyond 32 bits" * doctest::test_suite("long")) {
  for (const Index count : {(Index{1} << 31) - 1, (Index{1} << 32) + 5}) {
    CHECK(trine::max(mode, indices(count)) == count - 1);
    Array<std::uint64_t> total(1);
    const auto low_bits = TRINE_LAMBDA((Index i) { return static_cast<std::uint64_t>(i & 1); });
    trine::sum(mode, low_bits, indices(count), into(total));
    CHECK(total.read()[0] == static_cast<std::uint64_t>(count / 2));
  }
}
