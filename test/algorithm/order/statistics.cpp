// argsort, top_k and quantiles, against a stable sort.
#include <algorithm>
#include <cstdint>
#include <numeric>
#include <trine/sort.hpp>
#include <vector>

#include "algorithm/order/numbers.hpp"
#include "support/routines.hpp"

using trine::Array;
using trine::Index;
using trine::out;

namespace {

constexpr float nan_value = std::numeric_limits<float>::quiet_NaN();

template <class T>
std::vector<Index> stable_order(const std::vector<T>& x, bool (*before)(double, double)) {
  std::vector<Index> positions(x.size());
  std::iota(positions.begin(), positions.end(), 0);
  std::ranges::stable_sort(positions, before, [&](Index i) { return static_cast<double>(x[i]); });
  return positions;
}

template <class X, class T>
void check_top(trine::Where where, const X& data, const std::vector<T>& x,
               const std::vector<Index>& order, Index k) {
  CAPTURE(k);
  std::vector<T> values(static_cast<std::size_t>(k));
  std::vector<Index> positions(values.size());
  trine::top_k(where, data, out(values), out(positions));
  REQUIRE(std::equal(positions.begin(), positions.end(), order.begin()));
  CHECK(std::ranges::equal(values, positions,
                           [&](T value, Index i) { return support::same_bits(value, x[i]); }));
}

struct Entry {
  int score;
  int name;
};

struct HigherScore {
  TRINE_HD bool operator()(const Entry& a, const Entry& b) const { return a.score > b.score; }
};

template <class T>
void check_quantiles(trine::Where where, const std::vector<T>& x,
                     const std::vector<double>& fractions) {
  std::vector<long double> sorted(x.begin(), x.end());
  std::erase_if(sorted, [](long double value) { return std::isnan(value); });
  std::ranges::sort(sorted);
  std::vector<double> y(fractions.size());
  trine::quantiles(where, x, fractions, out(y));
  for (std::size_t i = 0; i < y.size(); ++i) {
    const double place = fractions[i] * static_cast<double>(sorted.size() - 1);
    const long double low = sorted[static_cast<std::size_t>(place)];
    const long double high = sorted[static_cast<std::size_t>(std::ceil(place))];
    CAPTURE(fractions[i]);
    if (low == high) {
      CHECK(y[i] == static_cast<double>(low));
    } else {
      const long double expected = low + (high - low) * (place - std::floor(place));
      CHECK(std::abs(y[i] - expected) <= 0x1p-51 * std::max(std::abs(low), std::abs(high)));
    }
  }
}

}  // namespace

TEST_MODES("argsort gives the stable order, and leaves the keys") {
  const auto x = order::hard_floats(70'001, 1);
  for (const trine::Executor& executor : order::executors(mode)) {
    const Array<float> keys(x);
    std::vector<Index> positions(x.size());
    trine::argsort(executor, keys, out(positions));
    CHECK(positions == stable_order(x, order::ascending));
    trine::argsort(executor, trine::Greater{}, keys, out(positions));
    CHECK(positions == stable_order(x, order::descending));
    CHECK(support::same_bits(keys.to_vector(), x));
  }
}

TEST_MODES("top_k gives the largest first, ties by position and NaNs last") {
  for (const Index count : {1, 1000, 1025, 150'001}) {
    const auto x = order::hard_floats(count, 2);
    const auto expected = stable_order(x, order::descending);
    const Array<float> array(x);
    for (const Index k : {Index{0}, Index{1}, count / 300, count / 17, count})
      check_top(mode, array, x, expected, k);
    for (const trine::Executor& executor : order::executors(mode)) {
      check_top(executor, x, x, expected, count / 1000);
      check_top(executor, Array<float>(x), x, expected, count / 1000);
    }
  }
  std::vector<float> few_numbers(50'000, nan_value);
  few_numbers[49'999] = few_numbers[20'000] = -std::numeric_limits<float>::infinity();
  check_top(mode, few_numbers, few_numbers, stable_order(few_numbers, order::descending), 10);
  std::vector<float> rising(50'000);
  std::iota(rising.begin(), rising.end(), 0.F);
  check_top(mode, rising, rising, stable_order(rising, order::descending), 100);
}

TEST_MODES("top_k takes another order and any layout, and can be recorded") {
  const auto x = support::random_vector<std::int16_t>(300 * 200, -9000, 9000);
  std::vector<std::int16_t> by_columns;
  for (std::size_t i = 0; i < x.size(); ++i) by_columns.push_back(x[i % 300 * 200 + i / 300]);
  const Array<std::int16_t, 2> image(trine::shaped(x, 300, 200));
  Array<float> values(20);
  Array<Index> positions(20);
  trine::record(mode, [&] {
    trine::top_k(mode, trine::Less{}, trine::transposed(image), out(values), out(positions));
  }).replay(2);
  auto expected = stable_order(by_columns, order::ascending);
  expected.resize(20);
  CHECK(positions.to_vector() == expected);
  CHECK(values.read()[19] == by_columns[expected[19]]);
}

TEST_MODES("top_k selects by a comparison of the user's, without a copy of the data") {
  const auto scores = support::random_vector(200'003, 0, 30'000);
  std::vector<Entry> entries;
  for (const int score : scores) entries.push_back({score, static_cast<int>(entries.size())});
  auto expected = stable_order(scores, order::descending);
  expected.resize(50);
  std::vector<Entry> best(expected.size());
  std::vector<Index> positions(expected.size());
  for (const trine::Executor& executor : order::executors(mode)) {
    trine::top_k(executor, HigherScore{}, entries, out(best), out(positions));
    CHECK(positions == expected);
    CHECK(std::ranges::equal(best, expected, {}, &Entry::name));
  }
  const machine::Traffic traffic;
  trine::top_k(support::gpu_or_stand_in(mode, {.memory_limit = 1 << 19}), HigherScore{}, entries,
               out(best), out(positions));
  CHECK(traffic.up() < 3 * entries.size() * sizeof(Entry) / 2);
}

TEST_MODES("quantiles are NumPy's") {
  std::vector<double> y(5);
  trine::quantiles(mode, std::vector<float>{7, nan_value, 1, 4, 10}, {0, 0.25, 0.5, 0.9, 1},
                   out(y));
  CHECK(y == std::vector<double>{1, 3.25, 5.5, 9.100000000000001, 10});
  constexpr double most = std::numeric_limits<double>::max();
  trine::quantiles(mode, std::vector<double>{most, -most}, {0, 0.5, 0.5, 1, 1}, out(y));
  CHECK(y == std::vector<double>{-most, 0, 0, most, most});
}

TEST_MODES("quantiles agree with a sort, for few fractions and for many") {
  const auto floats = order::hard_floats(120'001, 3);
  for (const Index count : {1, 2, 16, 200}) {
    auto fractions = support::random_vector(count, 0.02, 0.98, 4);
    if (count > 1) fractions[0] = 0, fractions[1] = 1;
    for (const trine::Executor& executor : order::executors(mode))
      check_quantiles(executor, floats, fractions);
    check_quantiles(mode, support::random_vector(30'000, -1e300, 1e300), fractions);
    check_quantiles(mode, support::random_vector<std::int16_t>(9'001, -32768, 32767), fractions);
    check_quantiles(mode, std::vector<float>(9000, 2.5F), fractions);
    for (const Index few : {200, 8192, 8193})
      check_quantiles(mode, order::hard_floats(few, 5), fractions);
  }
}

TEST_MODES("order statistics refuse bad input, and write nothing") {
  const std::vector<float> x(300, 1);
  std::vector<float> values(301, 7);
  std::vector<Index> positions(301, 7);
  std::vector<std::uint8_t> narrow(300, 7);
  std::vector<double> y(1, 7);
  const auto first = [](auto& all, Index count) { return out(trine::slice(all, 0, count)); };
  CHECK_ERROR(InvalidArgument, "k is 301", trine::top_k(mode, x, out(values), out(positions)));
  CHECK_ERROR(ShapeMismatch, "top_k", trine::top_k(mode, x, first(values, 2), first(positions, 3)));
  CHECK_ERROR(InvalidArgument, "too narrow",
              trine::top_k(mode, x, first(values, 2), first(narrow, 2)));
  CHECK_ERROR(Overlap, "argument 3",
              trine::top_k(mode, x, first(positions, 2), out(trine::slice(positions, 1, 2))));
  CHECK_ERROR(InvalidArgument, "too narrow", trine::argsort(mode, x, out(narrow)));
  CHECK_ERROR(ShapeMismatch, "argsort", trine::argsort(mode, x, out(positions)));
  for (const double fraction : {-0.01, 1.01, double{nan_value}})
    CHECK_ERROR(InvalidArgument, "outside [0, 1]", trine::quantiles(mode, x, {fraction}, out(y)));
  CHECK_ERROR(ShapeMismatch, "2 fractions", trine::quantiles(mode, x, {0, 1}, out(y)));
  for (const std::vector<float>& none : {std::vector<float>(), std::vector<float>(9, nan_value),
                                         std::vector<float>(9000, nan_value)})
    CHECK_ERROR(InvalidArgument, "no numbers", trine::quantiles(mode, none, {0.5}, out(y)));
  CHECK((values[0] == 7 && positions[0] == 7 && narrow[0] == 7 && y[0] == 7));
  trine::argsort(mode, trine::slice(x, 0, 256), first(narrow, 256));
  CHECK(narrow[255] == 255);
}
