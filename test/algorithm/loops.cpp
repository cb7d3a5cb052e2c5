// for_each and transform, with each kind of routine and argument.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include "support/modes.hpp"

using support::random_vector;
using support::same_bits;
using trine::Array;
using trine::Index;
using trine::indices;
using trine::inout;
using trine::out;
using trine::shaped;
using trine::slice;
using trine::View;
using trine::whole;

namespace {

template <class T>
TRINE_HD T level(T x) {
  namespace m = trine::math;
  return m::isnan(x) ? T{0} : m::log10(m::sqrt(m::abs(x)));
}

struct Level {
  template <class T>
  TRINE_HD T operator()(T x) const {
    return level(x);
  }
};

struct Increment {
  TRINE_HD void operator()(int& cell) const { ++cell; }
};

struct Number {
  TRINE_HD int operator()(Index i, Index j) const { return static_cast<int>(i * 1000 + j); }
  TRINE_HD void operator()(Index i, Index j, Index k, int& cell) const {
    cell += static_cast<int>((i * 31 + j) * 17 + k + 1);
  }
};

struct Particle {
  const float& mass;
  float& speed;
  Index number;
  float step;
};

template <std::size_t Count>
struct Lookup {
  int table[Count];
  TRINE_HD int operator()(Index i) const { return table[i]; }
};

template <std::size_t Count>
std::vector<int> look_up_everything(trine::Mode mode) {
  Lookup<Count> routine{};
  std::iota(std::begin(routine.table), std::end(routine.table), 7);
  std::vector<int> found(Count);
  trine::transform(mode, routine, indices(Count), out(found));
  return found;
}

std::vector<int> counting(std::size_t count, int first) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

std::vector<float> levels_of(std::span<const float> x) {
  std::vector<float> result(x.size());
  std::ranges::transform(x, result.begin(), level<float>);
  return result;
}

}  // namespace

TEST_MODES("the four kinds of routine give the same bits") {
  const auto x = random_vector(5001, -1e6F, 1e6F);
  const auto expected = levels_of(x);
  for (std::size_t i = 0; i < x.size(); i += 50) {
    CHECK(expected[i] ==
          doctest::Approx(std::log10(std::sqrt(std::abs(double{x[i]})))).epsilon(1e-6));
  }
  std::array<std::vector<float>, 4> y;
  y.fill(std::vector<float>(x.size()));
  trine::transform(mode, Level{}, x, out(y[0]));
  trine::transform(mode, TRINE_LAMBDA((auto value) { return level(value); }), x, out(y[1]));
  trine::transform(mode, trine::fn<level<float>>, x, out(y[2]));
  const float one = 1;
  trine::transform(
      mode, [=] TRINE_HD(float value) { return one * level(value); }, x, out(y[3]));
  for (const auto& each : y) CHECK(same_bits(each, expected));
}

TEST_MODES("every size and alignment, in place or not") {
  const auto x = random_vector((1 << 19) + 1030, 0.F, 9.F);
  const auto expected = levels_of(x);
  for (const std::size_t edge : {1U, 8U, 16U, 32U, 64U, 256U, 1024U, 4096U, 1U << 19, 513U << 10}) {
    for (const std::size_t size : {edge - 1, edge, edge + 1}) {
      CAPTURE(size);
      std::vector<float> y(size + 2, -7.F);
      trine::transform(mode, Level{}, std::span(x).subspan(1, size), out(slice(y, 1, size)));
      CHECK(same_bits(std::span(y).subspan(1, size), std::span(expected).subspan(1, size)));
      CHECK((y.front() == -7.F && y.back() == -7.F));
    }
  }
  std::vector<float> y = x;
  trine::transform(mode, Level{}, y, out(y));
  CHECK(same_bits(y, expected));
  Array<float> a(x);
  trine::transform(mode, Level{}, slice(a, 1, a.size() - 1), out(slice(a, 1, a.size() - 1)));
  CHECK(same_bits(std::span(a.read()).subspan(1), std::span(expected).subspan(1)));
}

TEST_MODES("every cell is visited once, whatever the shape") {
  for (const auto& [rows, columns] :
       {std::pair{2, 131072}, {51, 51}, {200001, 3}, {0, 5}, {5, 0}}) {
    Array<int, 2> cells(rows, columns);
    trine::for_each(mode, Increment{}, inout(cells));
    CHECK(std::ranges::count(cells.read(), 1) == rows * columns);
  }
  using Extents = std::array<Index, 3>;
  for (const auto& [a, b, c] :
       {Extents{1, 1, 1 << 24}, {70001, 3, 3}, {2, 70001, 5}, {67, 91, 133}, {3, 4, 5}}) {
    Array<int, 3> cells(a, b, c);
    trine::for_each(mode, Number{}, indices(a, b, c), inout(cells));
    const auto view = cells.read();
    Index wrong = 0;
    for (Index i = 0; i < a; ++i) {
      for (Index j = 0; j < b; ++j) {
        for (Index k = 0; k < c; ++k) wrong += view(i, j, k) != (i * 31 + j) * 17 + k + 1 ? 1 : 0;
      }
    }
    CHECK(wrong == 0);
  }
}

TEST_MODES("a box is written and its surroundings are not") {
  support::Random random(3);
  for (int round = 0; round < 20; ++round) {
    const int size = round == 0 ? 1500 : 40;
    const int i = random.between(0, 20);
    const int j = random.between(0, 20);
    const int rows = size - random.between(20, 39);
    const int columns = size - random.between(20, 39);
    std::vector<int> user(static_cast<std::size_t>(size) * static_cast<std::size_t>(size), -1);
    std::vector<int> expected = user;
    Array<int, 2> array(shaped(user, size, size));
    const View<int, 2> model(expected.data(), {size, size});
    for (int r = 0; r < rows; ++r) {
      for (int c = 0; c < columns; ++c) model(i + r, j + c) = r * 1000 + c + 1;
    }
    const auto fill = [&](auto box) {
      trine::transform(mode, Number{}, indices(rows, columns), out(box));
      trine::for_each(mode, Increment{}, inout(box));
    };
    fill(slice(shaped(user, size, size), {i, j}, {rows, columns}));
    fill(slice(array, {i, j}, {rows, columns}));
    CHECK(user == expected);
    CHECK(array.to_vector() == expected);
  }
}

TEST_MODES("whole gathers and scatters, and a std::array is a plain value") {
  const auto table = counting(35, 100);
  const auto box = slice(shaped(table, 5, 7), {1, 2}, {3, 4});
  std::vector<int> reversed(12);
  const std::array<int, 2> scale{2, 1};
  trine::for_each(
      mode, TRINE_LAMBDA((Index i, View<const int, 2> from, View<int> to, std::array<int, 2> by) {
        to(to.size() - 1 - i) = from[i] * by[0] + from(0, from.extent(1) - 1) * by[1];
      }),
      indices(12), whole(box), inout(whole(reversed)), scale);
  for (int i = 0; i < 12; ++i) {
    CHECK(reversed.at(static_cast<std::size_t>(11 - i)) == 2 * (109 + i / 4 * 7 + i % 4) + 112);
  }
}

TEST_MODES("a bundle gives the user's aggregate") {
  const auto mass = random_vector(300, 1.F, 2.F);
  std::vector<float> speed(300, 1.F);
  trine::for_each(mode, TRINE_LAMBDA((Particle p) {
                    p.speed += p.step / p.mass + static_cast<float>(p.number);
                  }),
                  trine::bundle<Particle>(mass, inout(speed), indices(300), 0.5F));
  for (std::size_t i = 0; i < 300; ++i)
    CHECK(speed[i] == 1.F + (0.5F / mass[i] + static_cast<float>(i)));
}

TEST_MODES("a routine reads its inputs as they were, and keeps its local arrays to itself") {
  const auto x = counting(999, 0);
  std::vector<int> y = x;
  trine::for_each(mode, TRINE_LAMBDA((const int& before, int& after) {
                    after = 1;
                    const int local[3] = {before, 2 * before, 3 * before};
                    after += local[before % 3];
                  }),
                  y, out(y));
  for (const int i : x) CHECK(y[static_cast<std::size_t>(i)] == 1 + i * (i % 3 + 1));
}

TEST_MODES("a local array that data indexes is not shared between lanes") {
  const auto keys = random_vector(1000, 0, 60);
  const auto pick = TRINE_LAMBDA((int key, View<const int> table) {
    int local[4];
    local[key % 4] = key;
    local[(key + 1) % 4] = table(key);
    return local[(key + (key & 4) / 4) % 4];
  });
  std::vector<int> y(keys.size());
  trine::transform(mode, pick, keys, whole(counting(61, 100)), out(y));
  CHECK(std::ranges::equal(y, keys, {}, {},
                           [](int key) { return (key & 4) != 0 ? key + 100 : key; }));
}

TEST_MODES("a multiplication and an addition are fused only on request") {
  const std::vector<float> a(100, 1 + 0x1p-12F);
  std::vector<float> separate(100, 1.F);
  std::vector<float> fused(100);
  trine::for_each(mode, TRINE_LAMBDA((float x, float c, float& plain, float& exact) {
                    plain = x * x + c;
                    exact = trine::math::fma(x, x, c);
                  }),
                  a, -(1 + 0x1p-11F), out(separate), out(fused));
  CHECK(separate == std::vector(100, 0.F));
  CHECK(fused == std::vector(100, 0x1p-24F));
}

TEST_MODES("a large routine works, or the GPU says that it is too large") {
  CHECK(look_up_everything<1280>(mode) == counting(1280, 7));
  if (mode == trine::Mode::ParallelGpu) {
    CHECK_ERROR(InvalidArgument, "kernel's parameters", look_up_everything<10240>(mode));
  } else {
    CHECK(look_up_everything<10240>(mode) == counting(10240, 7));
  }
}

TEST_MODES("bad arguments are refused before anything is written") {
  std::vector<float> x(10, 3.F);
  const std::vector<float> before = x;
  Array<float> shorter(9, "speed {0} %s\n");
  CHECK_ERROR(ShapeMismatch,
              R"(argument 2 has shape 10, but argument 1 ("speed {0} %s\n") has shape 9)",
              trine::transform(mode, Level{}, shorter, out(x)));
  CHECK_ERROR(Overlap, "argument 2 is written and overlaps argument 1",
              trine::transform(mode, Level{}, slice(x, 0, 9), out(std::span(x).subspan(1))));
  const auto first = TRINE_LAMBDA((View<const float> all) { return all(0); });
  CHECK_ERROR(Overlap, "overlaps", trine::transform(mode, first, whole(x), out(x)));
  CHECK_ERROR(OutOfRange, "extent is 10", slice(x, 8, 3));
  CHECK_ERROR(OutOfRange, "index -1", slice(x, -1, 3));
  CHECK_ERROR(ShapeMismatch, "3 x 4", shaped(x, 3, 4));
  CHECK_ERROR(InvalidArgument, "not contiguous", shaped(slice(shaped(x, 2, 5), {0, 0}, {2, 2}), 4));
  CHECK_ERROR(InvalidArgument, "negative", indices(3, -1));
  CHECK(x == before);
}

TEST_MODES("disjoint boxes of one array may be read and written together") {
  std::vector<int> user = counting(24, 0);
  Array<int, 2> array(shaped(user, 4, 6));
  const auto mirror = [&](auto&& x, int from) {
    trine::transform(mode, std::negate<>{}, slice(x, {0, from}, {4, 3}),
                     out(slice(x, {0, 3}, {4, 3})));
  };
  mirror(shaped(user, 4, 6), 0);
  mirror(array, 0);
  CHECK_ERROR(Overlap, "overlaps", mirror(array, 1));
  for (int i = 0; i < 24; ++i) CHECK(user[static_cast<std::size_t>(i)] == (i % 6 < 3 ? i : 3 - i));
  CHECK(array.to_vector() == user);
}

TEST_MODES("positions beyond 2^32 are written" * doctest::test_suite("long")) {
  const Index count = (Index{1} << 32) + 5;
  Array<unsigned char> bytes(count);
  trine::transform(mode, TRINE_LAMBDA((Index i) { return i % 251; }), indices(count), out(bytes));
  const auto view = bytes.read();
  for (const Index i : {Index{0}, Index{1} << 31, count - 6, count - 1}) CHECK(view(i) == i % 251);
}

// A member whose signature no longer fits would lose its cursor an ability, and only speed would
// show.
namespace abilities {
using namespace trine::detail;
using Output = ElementCursor<float, 2, Intent::Write>;
static_assert(StoringCursor<Output> && AddressCursor<Output> && SurveyedCursor<Output>);
static_assert(SurveyedCursor<WindowCursor<float, 2>>);
static_assert(EdgeCursor<WindowCursor<float, 2>> && AddressCursor<WindowCursor<float, 2>>);
static_assert(CheckingCursor<CursorPack<Output, RaggedCursor<float, int, Intent::Read>>>);
static_assert(!EdgeCursor<CursorPack<Output>> && !CheckingCursor<CursorPack<Output>>);
}  // namespace abilities
