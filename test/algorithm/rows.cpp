// The argument kind rows. The build defines TRINE_CHECKED, so every access to a row is checked.
#include <cstdint>
#include <numeric>
#include <vector>

#include "algorithm/offsets.hpp"
#include "support/modes.hpp"
#include "support/stand_in.hpp"

using trine::Index;
using trine::out;
using trine::rows;
using trine::View;

namespace {

struct Total {
  template <class Row>
  TRINE_HD int operator()(Row row) const {
    int total = 0;
    for (Index i = 0; i < row.size(); ++i) total += row[i];
    return total;
  }
};

// Works in place.
struct RunningTotal {
  TRINE_HD void operator()(View<const int> from, View<int> to) const {
    for (Index i = 0; i < from.size(); ++i) to[i] = from[i] + (i > 0 ? to[i - 1] : 0);
  }
};

std::vector<int> running_totals(std::vector<int> values, const std::vector<int>& offsets) {
  for (std::size_t row = 0; row + 1 < offsets.size(); ++row) {
    const auto first = values.begin() + offsets[row];
    std::partial_sum(first, values.begin() + offsets[row + 1], first);
  }
  return values;
}

}  // namespace

TEST_MODES("a row of a box has rank one less") {
  std::vector<int> x(24);
  std::iota(x.begin(), x.end(), 0);
  std::vector<int> totals(2);
  trine::transform(mode, Total{},
                   rows(trine::slice(trine::shaped(x, 3, 2, 4), {1, 0, 1}, {2, 2, 2})),
                   out(totals));
  CHECK(totals == std::vector{9 + 10 + 13 + 14, 17 + 18 + 21 + 22});
  CHECK_ERROR(ShapeMismatch, "argument 2",
              trine::transform(mode, Total{}, rows(trine::shaped(x, 3, 2, 4)), out(totals)));
}

TEST_MODES("regular rows, in place and split") {
  const auto x = support::random_vector(9001 * 33, -9, 9);
  std::vector<int> offsets(9002);
  for (std::size_t i = 0; i < offsets.size(); ++i) offsets[i] = 33 * static_cast<int>(i);
  for (const trine::Executor& where : support::split_executors(mode)) {
    std::vector<int> y = x;
    const auto matrix = trine::shaped(y, 9001, 33);
    trine::for_each(where, RunningTotal{}, rows(matrix), out(rows(matrix)));
    CHECK(y == running_totals(x, offsets));
  }
}

TEST_MODES("ragged rows stream, and leave the values that no row covers") {
  auto executors = support::split_executors(mode);
  executors.emplace_back(mode);
  for (const int margin : {0, 5}) {
    std::vector<int> offsets = uneven_offsets(margin, 40'000, 30, {9000});
    offsets.insert(offsets.end(), 50'000, offsets.back());
    auto x = support::random_vector(offsets.back() + margin, -9, 9);
    const std::vector<int> expected = running_totals(x, offsets);
    trine::Array<int> resident_offsets(offsets);
    for (const trine::Executor& where : executors) {
      std::vector<int> y = x;
      trine::for_each(where, RunningTotal{}, rows(x, offsets), out(rows(y, offsets)));
      CHECK(y == expected);

      trine::Array<int> a(x);

      trine::for_each(where, RunningTotal{}, rows(a, resident_offsets),
                      out(rows(a, resident_offsets)));
      CHECK(a.to_vector() == expected);
    }
  }
}

TEST_MODES("offsets count from the start of a slice, in any integer type") {
  const std::vector x{100, 1, 2, 3, 4, 100};
  const std::vector<std::uint8_t> offsets{99, 0, 0, 3, 4};
  const auto ragged = rows(trine::slice(x, 1, 4), trine::slice(offsets, 1, 4));
  CHECK(trine::max(mode, Total{}, ragged) == 6);
}

TEST_MODES("bad offsets are an error, and reach nothing outside the values") {
  std::vector<int> x(8, 1);
  std::vector<int> y(8, -1);
  auto executors = support::split_executors(mode);
  executors.emplace_back(mode);
  for (const trine::Executor& where : executors) {
    for (std::vector<int> offsets : {std::vector{0, 3, 2, 4},
                                     {0, 1, 2, 5},
                                     {-1, 1, 2, 4},
                                     {4, 2, 1, 0},
                                     {9, 9, 9, 9},
                                     {0, 1 << 30, 2, 4}}) {
      CHECK_ERROR(OutOfRange, "offsets",
                  trine::for_each(where, RunningTotal{}, rows(trine::slice(x, 2, 4), offsets),
                                  out(rows(trine::slice(y, 2, 4), offsets))));
      CHECK(std::vector{y[0], y[1], y[6], y[7]} == std::vector(4, -1));
    }
  }
  std::vector offsets{0, 2, 4};
  std::vector other{0, 1, 4};
  CHECK_ERROR(Overlap, "argument 2",
              trine::for_each(mode, RunningTotal{}, rows(y, offsets), out(rows(y, other))));
  CHECK_ERROR(InvalidArgument, "no offsets", rows(x, std::vector<int>{}));
}

TEST_MODES("a checked build poisons an out row, and checks its bounds") {
  std::vector x{1, 2, 3, 4};
  std::vector y(4, 0);
  std::vector offsets{0, 1, 4};
  std::vector longer{0, 2, 4};
  std::vector shorter{0, 1, 2};
  trine::for_each(mode, RunningTotal{}, rows(x, shorter), out(rows(y, longer)));
  CHECK(y == std::vector{1, 0x7ff7dead, 2, 0x7ff7dead});
  CHECK_ERROR(OutOfRange, "index 2",
              trine::for_each(mode, RunningTotal{}, rows(x, offsets), out(rows(y, longer))));
}
