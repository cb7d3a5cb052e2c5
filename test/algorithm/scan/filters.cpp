#include <algorithm>
#include <iterator>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "algorithm/scan/oracles.hpp"
#include "cpu/threads.hpp"
#include "support/modes.hpp"
#include "support/stand_in.hpp"

namespace {

using support::random_vector;
using trine::Array;
using trine::Index;

struct Below {
  int limit;
  TRINE_HD bool operator()(int value) const { return value < limit; }
};

std::vector<int> kept(const std::vector<int>& x, Below below) {
  std::vector<int> result;
  std::ranges::copy_if(x, std::back_inserter(result), below);
  return result;
}

void check_filters(trine::Where where, const std::vector<int>& x, int limit) {
  const std::vector<int> expected = kept(x, {limit});
  const Array<int> a(x);
  CHECK(trine::copy_if(where, Below{limit}, x).to_vector() == expected);
  CHECK(trine::copy_if(where, Below{limit}, a).to_vector() == expected);
  CHECK(trine::count_if(where, Below{limit}, a) == std::ssize(expected));
}

// Equal neighbours come in groups of about `length`.
void check_unique(trine::Where where, Index size, int length) {
  const std::vector<int> steps = random_vector(size + 1, 1, length, 3);
  std::vector<float> x;
  for (const int step : steps) x.push_back((x.empty() ? 0 : x.back()) + (step == 1 ? 1.0F : 0));
  std::vector<float> expected;
  std::unique_copy(x.begin() + 1, x.end(), std::back_inserter(expected));
  const Array<float> a(x);
  CHECK(trine::unique(where, trine::slice(x, 1, size)).to_vector() == expected);
  CHECK(trine::unique(where, trine::slice(a, 1, size)).to_vector() == expected);
}

struct IsOddPage {
  TRINE_HD int operator()(const support::Page& page) const { return page.cells[255] & 1; }
};

}  // namespace

TEST_MODES("copy_if and count_if match the standard library") {
  for (const Index size : support::edge_sizes()) {
    const std::vector<int> x = random_vector(size, 0, 99);
    for (const int limit : {0, 2, 50, 100}) {
      CAPTURE(size);
      CAPTURE(limit);
      check_filters(mode, x, limit);
    }
  }
}

TEST_MODES("unique matches the standard library") {
  for (const Index size : support::edge_sizes()) {
    for (const int length : {1, 3, 20'000}) {
      CAPTURE(size);
      CAPTURE(length);
      check_unique(mode, size, length);
    }
  }
}

TEST_MODES("filters that are cut keep the input's order") {
  support::Random random(9);
  for (const trine::Executor& executor : support::split_executors(mode)) {
    for (const Index most : {4, 5000, 700'000}) {
      const Index size = random.between(most / 2, most);
      CAPTURE(size);
      std::vector<int> x = random_vector(size, 0, 99, random.bits());
      for (const int limit : {0, 30, 100}) check_filters(executor, x, limit);
      std::ranges::sort(x);
      check_filters(executor, x, 80);
      for (const int length : {1, 4, 200'000}) check_unique(executor, size, length);
    }
  }
}

TEST_MODES("unique keeps the first of equal zeros, and every NaN") {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const std::vector<float> x{-0.0F, 0.0F, nan, nan, 1, 1, 0.0F, -0.0F};
  CHECK(support::same_bits(trine::unique(mode, x).to_vector(),
                           std::vector<float>{-0.0F, nan, nan, 1, 0.0F}));
}

TEST_MODES("copy_if takes a box in row-major order") {
  std::vector<int> x(300 * 200);
  std::iota(x.rbegin(), x.rend(), 0);
  std::vector<int> inside;
  for (Index row = 5; row < 295; ++row) {
    inside.insert(inside.end(), x.begin() + row * 200 + 7, x.begin() + row * 200 + 130);
  }
  const auto box = trine::slice(trine::shaped(x, 300, 200), {5, 7}, {290, 123});
  for (const trine::Executor& executor :
       {trine::Executor(mode), support::split_executors(mode).front()}) {
    CHECK(trine::copy_if(executor, Below{45'000}, box).to_vector() == kept(inside, {45'000}));
  }
}

TEST_MODES("copy_if takes indices and a lambda, which runs once for each element") {
  const Index size = 100'001;
  Array<int> calls(size);
  const auto list = [&](int* counts) {
    const auto is_third = TRINE_LAMBDA((Index i) {
      ++counts[i];
      return i % 3 == 0;
    });
    return trine::copy_if(mode, is_third, trine::indices(size)).to_vector();
  };
  const std::vector<Index> thirds = mode == trine::Mode::ParallelGpu
                                        ? list(calls.device_write(mode).data())
                                        : list(calls.write().data());
  std::vector<Index> expected;
  for (Index i = 0; i < size; i += 3) expected.push_back(i);
  CHECK(thirds == expected);
  CHECK(calls.to_vector() == std::vector<int>(size, 1));
}

TEST_MODES("copy_if takes large elements") {
  std::vector<support::Page> x;
  std::vector<support::Page> odd;
  for (int i = 0; i < 1000; ++i) x.emplace_back(i / 3);
  std::ranges::copy_if(x, std::back_inserter(odd), IsOddPage{});
  CHECK(trine::copy_if(mode, IsOddPage{}, x).to_vector() == odd);
}

TEST_CASE("a small result does not hold on to the room of its input") {
  const support::StandIn device;
  const trine::Executor executor = support::on_stand_ins({&device});
  const Array<int> few = trine::copy_if(executor, Below{1}, Array(random_vector(1 << 20, 0, 999)));
  trine::release_cached_memory();
  CHECK(few.size() > 500);
  CHECK(device->held_bytes() < 1 << 16);
}

TEST_CASE("an exception in one chunk reaches the caller while later chunks wait for their turn") {
  namespace detail = trine::detail;
  const auto work = [](detail::Node chunk, detail::Turn turn) {
    if (chunk.first == 40) throw std::range_error("forty");
    turn([] {});
  };
  CHECK_THROWS_AS(detail::run_in_turns({detail::usable_threads(2), 0}, {0, 100}, work),
                  std::range_error);
}
