#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <thread>
#include <vector>

#include "algorithm/scan/oracles.hpp"
#include "support/modes.hpp"
#include "support/stand_in.hpp"

namespace {

using support::Mix;
using support::random_vector;
using support::same_bits;
using trine::Array;
using trine::Index;
using trine::out;
using trine::Plus;
using Words = std::vector<std::uint32_t>;

Words random_words(Index count, std::uint64_t seed = 1) {
  return random_vector<std::uint32_t>(count, 0, UINT32_MAX, seed);
}

// Scans the words in both ways, on host data and on Arrays.
void check_order(trine::Where where, const Words& x) {
  const Words inclusive = support::ordered_inclusive(x, Mix{});
  Words y(x.size());
  trine::inclusive_scan(where, Mix{}, x, out(y));
  CHECK(y == inclusive);
  Array<std::uint32_t> a(x);
  trine::exclusive_scan(where, Mix{}, 7U, a, out(a));
  CHECK(a.to_vector() == support::ordered_exclusive(x, Mix{}, 7U));
}

}  // namespace

TEST_MODES("an exclusive scan works in place") {
  std::vector<int> x{3, 1, 4, 1, 5};
  trine::exclusive_scan(mode, Plus{}, 0, x, out(x));
  CHECK(x == std::vector{0, 3, 4, 8, 9});
}

TEST_MODES("integer scans match the standard library, in the wider type") {
  for (const Index size : support::edge_sizes()) {
    CAPTURE(size);
    const auto x = random_vector<std::uint8_t>(size, 0, 255);
    std::vector<std::int64_t> y(x.size());
    std::vector<std::int64_t> expected(x.size());
    trine::inclusive_scan(mode, Plus{}, x, out(y));
    std::inclusive_scan(x.begin(), x.end(), expected.begin(), std::plus{}, std::int64_t{0});
    CHECK(y == expected);
  }
}

TEST_MODES("the order of a scan depends on the position alone") {
  for (const Index size : support::edge_sizes()) {
    CAPTURE(size);
    check_order(mode, random_words(size));
  }
}

TEST_MODES("a scan that is cut keeps its order") {
  support::Random random(4);
  for (const trine::Executor& executor : support::split_executors(mode)) {
    for (const Index most : {3, 40, 3000, 30'000, 900'000}) {
      const Index size = random.between(most / 2, most);
      CAPTURE(size);
      check_order(executor, random_words(size, random.bits()));
    }
    check_order(executor, random_words(3 << 13));
  }
}

TEST_MODES("a scan can start anywhere after the nodes of a reduction") {
  namespace detail = trine::detail;
  const Words x = random_words(700'000);
  const Words expected = support::ordered_inclusive(x, Mix{});
  const Mix mix;
  const detail::Identity identity;
  for (const Index first : {0, 1, 31, 8192, 262'143, 300'001}) {
    CAPTURE(first);
    const auto head = detail::as_argument(trine::slice(x, 0, first));
    detail::ReduceJob earlier(detail::Reduction<std::uint32_t, Mix>{"scan", mix, nullptr}, identity,
                              head);
    earlier.start_at(0);
    detail::run(trine::Mode::SingleCpu, earlier);

    Array<std::uint32_t> y(std::ssize(x) - first);
    const auto input = detail::as_argument(trine::slice(x, first, y.size()));
    const auto output = out(y);
    detail::ScanJob rest(detail::Scan<std::uint32_t, Mix, true>{"scan", mix, {}}, input, output);
    rest.start_after(earlier.forest());
    detail::run(mode, rest);
    CHECK(y.to_vector() == Words(expected.begin() + first, expected.end()));
  }
}

TEST_MODES("only neighbouring intervals are joined") {
  for (const int size : {1001, 100'003}) {
    auto x = support::unit_intervals(size);
    std::vector<support::Interval> expected(x.size());
    std::inclusive_scan(x.begin(), x.end(), expected.begin(), support::Join{});
    auto y = x;
    trine::inclusive_scan(mode, support::Join{}, x, out(y));
    CHECK(y == expected);
    CHECK(y.back() == support::Interval{0, size, 0});
    trine::inclusive_scan(support::split_executors(mode).back(), support::Join{}, x, out(x));
    CHECK(x == expected);
  }
}

TEST_MODES("a scan of doubles has the same bits every time, at any alignment") {
  const std::vector<double> x(250'001, 0.1);
  const auto shifted = std::span(x).subspan(1);
  const auto expected =
      support::ordered_inclusive(std::vector(shifted.begin(), shifted.end()), std::plus{});
  CHECK(expected.back() == doctest::Approx(25'000).epsilon(1e-15));
  for (int round = 0; round < 5; ++round) {
    std::vector<double> y(shifted.size());
    trine::inclusive_scan(mode, Plus{}, shifted, out(y));
    CHECK(same_bits(y, expected));
  }
}

TEST_MODES("a scan takes large, over-aligned elements") {
  using support::Page;
  for (const trine::Executor& executor :
       {trine::Executor(mode), support::split_executors(mode).back()}) {
    std::vector<Page> x;
    std::vector<Page> expected;
    for (int i = 0; i < 1000; ++i) {
      x.emplace_back(i);
      expected.emplace_back(5 + i * (i - 1) / 2);
    }
    trine::exclusive_scan(executor, support::AddPages{}, Page(5), x, out(x));
    CHECK(x == expected);
  }
}

TEST_MODES("a scan takes boxes in row-major order, and a lambda") {
  const Words x = random_words(60 * 50 * 40);
  const auto box = [](auto& data) {
    return trine::slice(trine::shaped(data, 60, 50, 40), {1, 2, 3}, {58, 45, 33});
  };
  std::vector<std::size_t> inside;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const std::size_t plane = i / 2000;
    const std::size_t row = i / 40 % 50;
    if (plane - 1 < 58 && row - 2 < 45 && i % 40 - 3 < 33) inside.push_back(i);
  }
  Words expected(x.size());
  std::uint32_t total = 0;
  for (const std::size_t i : inside) expected[i] = total ^= x[i];
  const auto differ = TRINE_LAMBDA((std::uint32_t a, std::uint32_t b) { return a ^ b; });
  for (const trine::Executor& executor :
       {trine::Executor(mode), support::split_executors(mode).front()}) {
    Words y(x.size());
    trine::inclusive_scan(executor, differ, box(x), out(box(y)));
    CHECK(y == expected);
  }
}

TEST_MODES("a scan takes indices") {
  std::vector<Index> y(100'000);
  trine::exclusive_scan(mode, Plus{}, Index{1}, trine::indices(y.size()), out(y));
  Index i = 0;
  CHECK(std::ranges::all_of(y, [&](Index sum) {
    ++i;
    return sum == 1 + (i - 1) * (i - 2) / 2;
  }));
}

TEST_MODES("a scan refuses other lengths and partial overlap, and changes nothing") {
  std::vector<int> x{1, 2, 3, 4};
  std::vector<int> y{9, 9, 9};
  CHECK_ERROR(ShapeMismatch, "exclusive_scan", trine::exclusive_scan(mode, Plus{}, 0, x, out(y)));
  CHECK_ERROR(
      Overlap, "exclusive_scan",
      trine::exclusive_scan(mode, Plus{}, 0, trine::slice(x, 0, 3), out(trine::slice(x, 1, 3))));
  CHECK(x == std::vector{1, 2, 3, 4});
  CHECK(y == std::vector{9, 9, 9});
}

TEST_MODES("8 host threads each scan their own array") {
  std::atomic<int> right{0};
  std::vector<std::thread> threads;
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    threads.emplace_back([&, seed] {
      Words expected = random_words(300'000, seed);
      Array<std::uint32_t> a(expected);
      for (int round = 0; round < 4; ++round) {
        trine::inclusive_scan(mode, Mix{}, a, out(a));
        expected = support::ordered_inclusive(expected, Mix{});
      }
      if (a.to_vector() == expected) ++right;
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(right == 8);
}

TEST_GPU("a scan of Arrays is one kernel, with under 1% more memory") {
  Array<std::uint32_t> a(1 << 24);
  trine::inclusive_scan(mode, Mix{}, a, out(a));
  const trine::Executor tight(mode, {.memory_limit = (std::size_t{4} << 24) / 100 * 101});
  const trine::Stats before = trine::stats();
  trine::inclusive_scan(tight, Mix{}, a, out(a));
  CHECK(trine::stats().kernel_launches == before.kernel_launches + 1);
  CHECK(trine::stats().bytes_to_host == before.bytes_to_host);
}

TEST_MODES("a scan keeps its order over 40 million elements" * doctest::test_suite("long")) {
  const Words x = random_words(40'000'003);
  check_order(mode, x);
  check_order(support::split_executors(mode).front(), x);
}

TEST_MODES("a scan passes 2^32 elements" * doctest::test_suite("long")) {
  const Index size = (Index{1} << 32) + 5;
  Array<std::uint8_t> a(size);
  trine::fill(mode, 1, out(a));
  trine::inclusive_scan(mode, Plus{}, a, out(a));
  const auto is_wrong =
      TRINE_LAMBDA((std::uint8_t sum, Index i) { return sum != static_cast<std::uint8_t>(i + 1); });
  CHECK(trine::sum(mode, is_wrong, a, trine::indices(size)) == 0);
}
