#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <vector>

#include "algorithm/scan/oracles.hpp"
#include "support/modes.hpp"
#include "support/stand_in.hpp"

namespace {

using support::random_vector;
using trine::Array;
using trine::Index;
using trine::Plus;

// Groups of up to `most` elements, with a huge one now and then. Keys come back in later groups.
std::vector<int> random_keys(Index size, Index most, std::uint64_t seed) {
  support::Random random(seed);
  std::vector<int> keys;
  for (int group = 0; std::ssize(keys) < size; ++group) {
    const Index length =
        random.between(Index{1}, random.between(0, 3000) == 0 ? size / 3 + 1 : most);
    keys.resize(static_cast<std::size_t>(std::min(size, std::ssize(keys) + length)), group % 5);
  }
  return keys;
}

template <class T>
struct Expected {
  std::vector<int> keys;
  std::vector<T> values;
};

template <class T, class Value, class Op>
Expected<T> serially(const Op& op, const std::vector<int>& keys, const std::vector<Value>& values) {
  Expected<T> result;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (i > 0 && keys[i] == keys[i - 1]) {
      result.values.back() = op(result.values.back(), values[i]);
    } else {
      result.keys.push_back(keys[i]);
      result.values.push_back(values[i]);
    }
  }
  return result;
}

template <class T>
void check_groups(const trine::Grouped<int, T>& grouped, const Expected<T>& expected) {
  CHECK(grouped.keys.to_vector() == expected.keys);
  CHECK(grouped.values.to_vector() == expected.values);
}

// Sums are exact here; their fingerprints show the order, which every executor must share.
void check_by_key(trine::Where where, const std::vector<int>& keys) {
  const auto values = random_vector<std::uint32_t>(std::ssize(keys), 0, UINT32_MAX);
  check_groups(trine::reduce_by_key(where, Plus{}, std::uint64_t{0}, keys, values),
               serially<std::uint64_t>(std::plus{}, keys, values));
  const support::Mix mix;
  CHECK(trine::reduce_by_key(where, mix, Array(keys), Array(values)).values.to_vector() ==
        trine::reduce_by_key(trine::Mode::SingleCpu, mix, keys, values).values.to_vector());
}

}  // namespace

TEST_MODES("reduce_by_key matches a serial loop, with one order in every mode") {
  for (const Index size : support::edge_sizes()) {
    CAPTURE(size);
    for (const Index most : {1, 4, 300, 1'000'000}) {
      CAPTURE(most);
      check_by_key(mode, random_keys(size, most, 5));
    }
  }
}

TEST_MODES("a reduce_by_key that is cut keeps its order") {
  support::Random random(2);
  for (const trine::Executor& executor : support::split_executors(mode)) {
    for (const Index size : {1, 97, 20'000, 500'003}) {
      CAPTURE(size);
      for (const Index most : {1, 5, 2000, 1'000'000}) {
        CAPTURE(most);
        check_by_key(executor, random_keys(size, most, random.bits()));
      }
    }
  }
}

TEST_MODES("reduce_by_key joins only neighbours") {
  const std::vector<int> keys = random_keys(100'003, 40, 8);
  const auto intervals = support::unit_intervals(100'003);
  check_groups(trine::reduce_by_key(mode, support::Join{}, keys, intervals),
               serially<support::Interval>(support::Join{}, keys, intervals));
}

TEST_MODES("reduce_by_key takes large values") {
  const std::vector<int> keys = random_keys(1000, 90, 8);
  std::vector<support::Page> pages;
  for (int i = 0; i < 1000; ++i) pages.emplace_back(i);
  check_groups(trine::reduce_by_key(mode, support::AddPages{}, keys, pages),
               serially<support::Page>(support::AddPages{}, keys, pages));
}

TEST_MODES("reduce_by_key sums a huge group of floats exactly, under its first key") {
  const Index size = (1 << 24) + (1 << 20);
  Array<float> keys(size);
  Array<float> ones(size);
  keys.write()[0] = -0.0F;
  trine::fill(mode, 1, trine::out(ones));
  const auto [first_keys, sums] = trine::reduce_by_key(mode, Plus{}, keys, ones);
  CHECK(support::same_bits(first_keys.to_vector(), std::vector{-0.0F}));
  CHECK(sums.to_vector() == std::vector{static_cast<float>(size)});
}

TEST_MODES("reduce_by_key takes indices as values") {
  const std::vector<int> keys = random_keys(50'001, 70, 3);
  std::vector<Index> positions(keys.size());
  std::iota(positions.begin(), positions.end(), 0);
  check_groups(trine::reduce_by_key(mode, trine::Min{}, keys, trine::indices(keys.size())),
               serially<Index>([](Index a, Index /*later*/) { return a; }, keys, positions));
}

TEST_MODES("reduce_by_key refuses lengths that differ") {
  const std::vector<int> keys(4);
  const std::vector<std::uint32_t> values(3);
  CHECK_ERROR(ShapeMismatch, "reduce_by_key",
              trine::reduce_by_key(mode, support::Mix{}, keys, values));
}

TEST_MODES("reduce_by_key keeps its order over 40 million elements" * doctest::test_suite("long")) {
  check_by_key(mode, random_keys(40'000'003, 9, 1));
}
