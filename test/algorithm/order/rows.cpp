// The sort of each row.
#include <algorithm>
#include <array>
#include <trine/sort.hpp>
#include <vector>

#include "algorithm/order/numbers.hpp"

using trine::Array;
using trine::Index;
using trine::inout;
using trine::rows;
using trine::shaped;

namespace {

// Too large for a thread to hold several. Its number shows whether the sort is stable.
struct Entry {
  int key;
  std::array<int, 9> number;
  friend bool operator==(const Entry&, const Entry&) = default;
};

struct ByKey {
  TRINE_HD bool operator()(const Entry& a, const Entry& b) const { return a.key < b.key; }
};

template <class T, class Compare>
std::vector<T> sorted_rows(std::vector<T> values, const std::vector<int>& offsets, Compare before) {
  for (std::size_t row = 0; row + 1 < offsets.size(); ++row)
    std::stable_sort(values.begin() + offsets[row], values.begin() + offsets[row + 1], before);
  return values;
}

// Rows of every size up to 2^level, after a few values that belong to none.
std::vector<int> uneven_offsets(int count, int level, std::uint64_t seed) {
  support::Random random(seed);
  std::vector<int> offsets{3};
  for (int i = 0; i < count; ++i)
    offsets.push_back(offsets.back() + random.between(0, 1 << random.between(0, level)));
  return offsets;
}

}  // namespace

TEST_MODES("regular rows of any length are each sorted, with NaNs last") {
  for (const int length :
       {0, 1, 2, 5, 16, 32, 33, 36, 37, 64, 65, 288, 289, 1024, 1152, 1153, 2305, 9000}) {
    CAPTURE(length);
    const int count = 40'000 / (length + 1) + 1;
    const auto values = order::hard_floats(count * length, static_cast<unsigned>(length));
    std::vector<int> offsets;
    for (int row = 0; row <= count; ++row) offsets.push_back(row * length);
    Array<float, 2> x(shaped(values, count, length));
    trine::sort(mode, inout(rows(x)));
    CHECK(support::same_bits(x.to_vector(), sorted_rows(values, offsets, order::ascending)));
  }
}

TEST_MODES("ragged rows are sorted stably, however the call is cut") {
  const auto offsets = uneven_offsets(400, 13, 1);
  const auto values = order::hard_floats(offsets.back() + 5, 2);
  const auto expected = sorted_rows(values, offsets, order::descending);
  for (const trine::Executor& executor : order::executors(mode)) {
    auto x = values;
    trine::sort(executor, trine::Greater{}, inout(rows(x, offsets)));
    CHECK(support::same_bits(x, expected));
  }
  const std::vector<int> one_huge{0, 7, 300'007, 300'010};
  const auto many = order::hard_floats(one_huge.back(), 3);
  Array<float> x(many);
  const Array<int> on_array(one_huge);
  trine::record(mode, [&] {
    trine::sort(mode, trine::Greater{}, inout(rows(x, on_array)));
  }).replay();
  CHECK(support::same_bits(x.to_vector(), sorted_rows(many, one_huge, order::descending)));
}

TEST_MODES("rows of structs are sorted stably by a comparison") {
  const auto offsets = uneven_offsets(300, 10, 4);
  support::Random random(5);
  std::vector<Entry> x;
  for (int i = 0; i < offsets.back(); ++i) x.push_back({random.between(0, 20), {i}});
  const auto expected = sorted_rows(x, offsets, ByKey{});
  trine::sort(mode, ByKey{}, inout(rows(x, offsets)));
  CHECK(x == expected);
}

TEST_MODES("the rows of a box, and of a transposed matrix, are sorted where they lie") {
  std::vector<float> x{9, 8, 7, 6, 5, 4, 3, 2, 1};
  trine::sort(mode, inout(rows(trine::slice(shaped(x, 3, 3), {1, 1}, {2, 2}))));
  CHECK(x == std::vector<float>{9, 8, 7, 6, 4, 5, 3, 1, 2});
  trine::sort(mode, inout(rows(trine::transposed(shaped(x, 3, 3)))));
  CHECK(x == std::vector<float>{3, 1, 2, 6, 4, 5, 9, 8, 7});
}

TEST_MODES("offsets that decrease are refused") {
  std::vector<float> x{4, 3, 2, 1};
  const std::vector<int> offsets{0, 3, 1, 4};
  CHECK_ERROR(OutOfRange, "offsets", trine::sort(mode, trine::Greater{}, inout(rows(x, offsets))));
}
