// A new Array's host memory: reused, adopted, and zeros wherever they can be seen.
#include <algorithm>
#include <stdexcept>
#include <utility>
#include <vector>

#include "residency/host_cache.hpp"
#include "support/modes.hpp"

using trine::Array;
using trine::Index;
using trine::indices;
using trine::out;
using trine::detail::cached_host_bytes;

namespace {

constexpr Index size = 100'000;

// Leaves a block of -1s as the only one in the cache.
const void* leave_used_block(Index count = size) {
  trine::release_cached_memory();
  Array<int> used(count);
  const auto view = used.write();
  std::ranges::fill(view, -1);
  return view.data();
}

template <int Rank>
Index count_of(const Array<int, Rank>& x, int value) {
  return std::ranges::count(x.read(), value);
}

struct Pair {
  Pair(int a, int b) : first(a), second(b) {}
  int first;
  int second;
};

}  // namespace

TEST_CASE("a new Array gets a used block, large or small, and reads as zeros") {
  for (const Index count : {Index{1}, Index{100}, size}) {
    const void* block = leave_used_block(count);
    const Array<int> x(count);
    CHECK(x.read().data() == block);
    CHECK(count_of(x, 0) == count);
  }
}

TEST_CPU_MODES("a first call that writes all of an Array does not zero it") {
  const auto* block = static_cast<const int*>(leave_used_block());
  Array<int> x(size);
  int seen = 0;
  trine::transform(
      mode,
      [&](Index i) {
        if (i == size - 1) seen = block[i];
        return 7;
      },
      indices(size), out(x));
  CHECK(seen == -1);
  CHECK(count_of(x, 7) == size);
}

TEST_CASE("an Array of structs is not zeroed either, and a skipped member is zero") {
  struct Point {
    int x;
    float y;
  };
  const auto* block = static_cast<const int*>(leave_used_block());
  Array<Point> points(size / 2);
  int seen = 0;
  trine::for_each(
      trine::Mode::SingleCpu,
      [&](Index i, Point& point) {
        if (i == 0) seen = block[size - 1];
        point.x = 7;
      },
      indices(size / 2), out(points));
  CHECK(seen == -1);
  CHECK(std::ranges::all_of(points.read(), [](Point p) { return p.x == 7 && p.y == 0; }));
}

TEST_CPU_MODES("a first call never sees or leaves what a used block held") {
  leave_used_block();
  Array<int> x(size);
  const auto next = [](int old) { return old + 1; };
  SUBCASE("an input") { CHECK(trine::min(mode, x) == 0); }
  SUBCASE("inout") {
    trine::for_each(
        mode, [](int& cell) { ++cell; }, trine::inout(x));
    CHECK(count_of(x, 1) == size);
  }
  SUBCASE("in place") {
    trine::transform(mode, next, x, out(x));
    CHECK(count_of(x, 1) == size);
  }
  SUBCASE("in place, with the output first") {
    trine::for_each(
        mode, [](int& cell, int old) { cell = old + 1; }, out(x), x);
    CHECK(count_of(x, 1) == size);
  }
  SUBCASE("a slice") {
    trine::fill(mode, 1, out(trine::slice(x, 0, size - 1)));
    CHECK(x.read()[size - 1] == 0);
  }
  SUBCASE("an out parameter that is read") {
    trine::for_each(
        mode, [](int& cell) { cell = cell == -1 ? -1 : 1; }, out(x));
    CHECK(count_of(x, 1) == size);
  }
  SUBCASE("rows that are written in part") {
    trine::for_each(
        mode, [](trine::View<int> row) { row[0] = 1; },
        out(trine::rows(trine::shaped(x, size / 10, 10))));
    CHECK(count_of(x, -1) == 0);
  }
  SUBCASE("a struct with no default constructor") {
    Array<Pair> pairs(size / 2);
    trine::for_each(
        mode, [](Pair& pair) { pair.first = 1; }, out(pairs));
    CHECK(std::ranges::count(pairs.read(), -1, &Pair::second) == 0);
  }
  SUBCASE("a routine that throws") {
    const auto fails = [](Index i) { return i == size / 2 ? throw std::domain_error("mine") : 1; };
    CHECK_THROWS_AS(trine::transform(mode, fails, indices(size), out(x)), std::domain_error);
    CHECK(count_of(x, 0) == size);
  }
  SUBCASE("a call that is refused for another argument") {
    Array<int> y(size);
    const auto view = y.read();
    leave_used_block();
    CHECK_ERROR(Busy, "view",
                trine::for_each(
                    mode, [](int& a, int& b) { a = b = 1; }, out(x), out(y)));
    CHECK(count_of(x, 0) == size);
  }
}

TEST_CPU_MODES("a later call that throws keeps what the first wrote") {
  Array<int> x(size);
  trine::fill(mode, 1, out(x));
  Array<int> y(size);
  const auto fails = [](int& /*a*/, int& /*b*/) { throw std::domain_error("mine"); };
  CHECK_THROWS_AS(trine::for_each(mode, fails, out(x), out(y)), std::domain_error);
  CHECK(count_of(x, 1) == size);
}

TEST_CASE("the blocks that are kept stay within their bounds") {
  const auto kept_after = [](int count, Index bytes) {
    trine::release_cached_memory();
    std::vector<Array<char>> arrays;
    for (int i = 0; i < count; ++i) CHECK(arrays.emplace_back(bytes).read()[0] == 0);
    arrays.clear();
    return cached_host_bytes();
  };
  CHECK(kept_after(300, 10) == 2560);
  CHECK(kept_after(5, 256 << 20) == 1 << 30);
  CHECK(kept_after(1, (256 << 20) + 1) == 0);
}

TEST_CPU_MODES("an Array adopts a vector that is moved in, and copies any other") {
  std::vector<int> values(size, 2);
  const int* memory = values.data();
  const Array copied(values);
  CHECK(copied.read().data() != memory);

  Array adopted(std::move(values), "adopted");
  CHECK(values.empty());  // NOLINT(bugprone-use-after-move): that is promised
  CHECK(adopted.label() == "adopted");
  CHECK(trine::sum(mode, adopted) == 2 * size);
  trine::fill(mode, 3, out(adopted));
  CHECK(adopted.read().data() == memory);
  CHECK(count_of(adopted, 3) == size);
  CHECK(count_of(copied, 2) == size);
  CHECK(Array(std::vector<int>()).to_vector().empty());
}
