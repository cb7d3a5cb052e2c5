#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <limits>
#include <numeric>
#include <span>
#include <trine/sort.hpp>
#include <vector>

#include "support/modes.hpp"
#include "support/stand_in.hpp"

using trine::Index;
using trine::inout;

namespace {

constexpr Index sizes[] = {0, 1, 2, 33, 1000, 5001, 70'001, 300'007};

std::vector<int> positions(std::size_t count) {
  std::vector<int> all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

template <class K, class Compare>
std::vector<int> stable_order(const std::vector<K>& keys, const Compare& before) {
  std::vector<int> order = positions(keys.size());
  std::stable_sort(order.begin(), order.end(),
                   [&](int a, int b) { return before(keys[a], keys[b]); });
  return order;
}

// Compares bytes, so that a NaN must keep its payload.
template <class K>
bool is_in_order(const std::vector<K>& sorted, const std::vector<K>& keys,
                 const std::vector<int>& order) {
  return std::equal(
      sorted.begin(), sorted.end(), order.begin(), order.end(),
      [&](const K& key, int at) { return std::memcmp(&key, &keys[at], sizeof(K)) == 0; });
}

template <class K, class Compare, class Oracle>
void check_pairs(trine::Where where, const std::vector<K>& keys, const Compare& compare,
                 const Oracle& oracle) {
  std::vector<K> sorted = keys;
  std::vector<int> values = positions(keys.size());
  trine::sort_by_key(where, compare, inout(sorted), inout(values));
  const std::vector<int> order = stable_order(keys, oracle);
  CHECK(values == order);
  CHECK(is_in_order(sorted, keys, order));
}

// Half are NaNs of every kind, zeros, infinities and their neighbours.
template <class T, class Bits>
std::vector<T> awkward_floats(Index count) {
  support::Random random(3);
  const T inf = std::numeric_limits<T>::infinity();
  const std::array special{T{0}, -T{0}, inf, -inf};
  std::vector<T> keys(count);
  for (T& key : keys) {
    const auto bits = static_cast<Bits>(random.bits());
    const auto close = std::bit_cast<Bits>(special[bits % 4]) + random.between(-1, 2);
    key = std::bit_cast<T>(random.bits() % 2 == 0 ? bits : static_cast<Bits>(close));
  }
  return keys;
}

template <class Compare>
struct NansLast {
  template <class T>
  bool operator()(T a, T b) const {
    return std::isnan(a) || std::isnan(b) ? !std::isnan(a) : Compare{}(a, b);
  }
};

// Has no default constructor.
struct Entry {
  Entry(short given_key, short given_tag) : key(given_key), tag(given_tag) {}
  short key;
  short tag;
  short more = 7;
};

}  // namespace

TEST_MODES("integers of every spread") {
  for (const Index n : sizes) {
    for (const int bound : {0, 3, 70'000, (std::numeric_limits<int>::max)()}) {
      auto keys = support::random_vector(n, bound == 3 ? 0 : -bound, bound);
      trine::Array<int> sorted(keys);
      trine::sort(mode, inout(sorted));
      std::sort(keys.begin(), keys.end());
      CHECK(sorted.to_vector() == keys);
    }
  }
}

TEST_MODES("a slice is sorted alone") {
  std::vector keys{9, 3, 1, 2, 0};
  trine::sort(mode, inout(trine::slice(keys, 1, 3)));
  CHECK(keys == std::vector{9, 1, 2, 3, 0});
}

TEST_MODES("NaNs come last and zeros are equal, up and down") {
  for (const Index n : sizes) {
    check_pairs(mode, awkward_floats<float, std::uint32_t>(n), trine::Less{},
                NansLast<std::less<>>{});
    check_pairs(mode, awkward_floats<double, std::uint64_t>(n), std::greater{},
                NansLast<std::greater<>>{});
  }
  std::vector keys{0.0F, -0.0F, 0.0F};
  std::vector values{0, 1, 2};
  trine::sort_by_key(mode, inout(keys), inout(values));
  CHECK(values == std::vector{0, 1, 2});
  CHECK(std::signbit(keys[1]));
}

TEST_MODES("bytes, descending") {
  for (const Index n : sizes) {
    auto keys = support::random_vector<std::int8_t>(n, -128, 127);
    auto sorted = keys;
    trine::sort(mode, trine::Greater{}, inout(sorted));
    std::sort(keys.rbegin(), keys.rend());
    CHECK(sorted == keys);
  }
}

TEST_MODES("a comparison routine sorts any type, stably") {
  const int modulus = 97;
  const auto by_remainder =
      TRINE_LAMBDA((const Entry& a, const Entry& b) { return a.key % modulus < b.key % modulus; });
  for (const Index n : sizes) {
    std::vector<Entry> entries;
    for (const short key : support::random_vector<short>(n, 0, 9999)) {
      entries.emplace_back(key, static_cast<short>(entries.size()));
    }
    std::vector<Entry> sorted = entries;
    trine::sort(mode, by_remainder, inout(sorted));
    CHECK(is_in_order(sorted, entries, stable_order(entries, by_remainder)));
  }
}

TEST_MODES("large values follow their keys") {
  const auto keys = awkward_floats<float, std::uint32_t>(20'001);
  std::vector<std::array<int, 25>> values(keys.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i].fill(static_cast<int>(i));
  auto sorted_keys = keys;
  auto sorted_values = values;
  trine::sort_by_key(mode, inout(sorted_keys), inout(sorted_values));
  const std::vector<int> order = stable_order(keys, NansLast<std::less<>>{});
  CHECK(is_in_order(sorted_keys, keys, order));
  CHECK(is_in_order(sorted_values, values, order));
}

TEST_MODES("bad arguments leave the data unchanged") {
  std::vector keys{2.0F, 1.0F};
  std::vector values{1, 2, 3};
  CHECK_ERROR(ShapeMismatch, "sort_by_key", trine::sort_by_key(mode, inout(keys), inout(values)));
  const auto same = trine::shaped(std::span(reinterpret_cast<int*>(keys.data()), 2), 2);
  CHECK_ERROR(Overlap, "sort_by_key", trine::sort_by_key(mode, inout(keys), inout(same)));
  CHECK(keys == std::vector{2.0F, 1.0F});
}

TEST_MODES("a sort that has room for one more copy and 5% leaves its Array on one device") {
  constexpr std::size_t bytes = std::size_t{8} << 20;
  trine::Array<int> keys(support::random_vector(bytes / sizeof(int), -999'999, 999'999));
  const auto before = trine::stats().bytes_to_host;
  trine::sort(
      support::gpu_or_stand_in(mode, {.devices = {0, 0}, .memory_limit = bytes * 205 / 100}),
      inout(keys));
  CHECK(trine::stats().bytes_to_host == before);
  CHECK(std::ranges::is_sorted(keys.read()));
}

TEST_MODES("a sort that does not fit is merged from runs, and stays stable") {
  constexpr std::size_t limit = 256 << 10;
  auto keys = support::random_vector(200'003, -999, 999);
  std::vector<float> unsorted(keys.begin(), keys.end());
  for (std::size_t i = 0; i < unsorted.size(); i += 97)
    unsorted[i] = i % 2 == 0 ? -0.0F : std::numeric_limits<float>::quiet_NaN();
  std::vector<int> positions(unsorted.size());
  std::iota(positions.begin(), positions.end(), 0);
  auto expected = positions;
  std::ranges::stable_sort(expected, trine::Less{}, [&](int i) { return unsorted[i]; });
  auto executors = support::split_executors(mode, limit);
  executors.push_back(
      support::gpu_or_stand_in(mode, {.devices = {0, 0, 0}, .memory_limit = 8 * limit}));
  for (const trine::Executor& executor : executors) {
    trine::Array<float> on_array(unsorted);
    auto order = positions;
    trine::sort_by_key(executor, inout(on_array), inout(order));
    CHECK(order == expected);
    auto alone = unsorted;
    trine::sort(executor, inout(alone));
    CHECK(support::same_bits(alone, on_array.to_vector()));
  }
  const auto before = keys;
  CHECK_ERROR(OutOfMemory, "sort",
              trine::sort(support::gpu_or_stand_in(mode, {.memory_limit = 512}), inout(keys)));
  CHECK(keys == before);
}

#if TRINE_NVCC
TEST_GPU("an error that the user has not read is left for them") {
  void* nowhere = nullptr;
  REQUIRE(cudaMalloc(&nowhere, std::size_t{1} << 60) == cudaErrorMemoryAllocation);
  auto keys = support::random_vector(100'000, -999, 999);
  trine::sort(mode, inout(keys));
  CHECK(std::is_sorted(keys.begin(), keys.end()));
  CHECK(cudaGetLastError() == cudaErrorMemoryAllocation);
}
#endif

TEST_MODES("2^32 shuffled bytes and more" * doctest::test_suite("long")) {
  trine::Array<std::int8_t> keys((Index{1} << 32) + 77);
  trine::transform(
      mode, TRINE_LAMBDA((Index i) {
        return static_cast<std::int8_t>((static_cast<std::uint64_t>(i) * 0x9e3779b97f4a7c15) >> 56);
      }),
      trine::indices(keys.size()), trine::out(keys));
  const trine::Bins bins{256, -128, 128};
  const auto counts = trine::histogram(mode, bins, keys).to_vector();
  trine::sort(mode, trine::Greater{}, inout(keys));
  CHECK(trine::histogram(mode, bins, keys).to_vector() == counts);
  CHECK(trine::sum(mode, trine::Less{}, trine::slice(keys, 0, keys.size() - 1),
                   trine::slice(keys, 1, keys.size() - 1)) == 0);
}
