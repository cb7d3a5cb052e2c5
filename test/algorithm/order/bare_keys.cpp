// Keys with no values, which the CPU sorts in vectors.
#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <trine/sort.hpp>
#include <vector>

#include "support/modes.hpp"

namespace {

template <class T>
T key_of_pattern(int pattern, int i, int count, support::Random& random) {
  using Limits = std::numeric_limits<T>;
  const T any = random.between(Limits::lowest(), Limits::max());
  const T ends[] = {Limits::lowest(), Limits::max()};
  const T choices[] = {any,
                       ends[0],
                       ends[random.between(0, 1)],
                       i % 50 == 0 ? any : ends[1],
                       static_cast<T>(random.between(0, 9)),
                       static_cast<T>(i),
                       static_cast<T>(std::min(i, count - i)),
                       static_cast<T>(i % 64)};
  return choices[pattern];
}

template <class T, class Compare>
void check_patterns(trine::Mode mode, Compare before) {
  support::Random random(1);
  for (int round = 0; round < 160; ++round) {
    const int count = random.between(0, 1 << (round < 8 ? 18 : random.between(6, 13)));
    std::vector<T> keys;
    for (int i = 0; i < count; ++i) keys.push_back(key_of_pattern<T>(round % 8, i, count, random));
    auto expected = keys;
    std::ranges::sort(expected, before);
    trine::sort(mode, before, trine::inout(keys));
    CAPTURE(round);
    REQUIRE(support::same_bits(keys, expected));
  }
}

}  // namespace

TEST_CPU_MODES("bare keys of any count and pattern are sorted") {
  check_patterns<std::int32_t>(mode, std::less{});
  check_patterns<std::uint32_t>(mode, std::less{});
  check_patterns<std::int64_t>(mode, std::less{});
  check_patterns<std::int64_t>(mode, std::greater{});
  check_patterns<float>(mode, std::greater{});
  check_patterns<double>(mode, std::less{});
}
