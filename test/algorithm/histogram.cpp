#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "support/modes.hpp"
#include "support/stand_in.hpp"

using trine::Bins;
using trine::Index;
using Counts = std::vector<std::int64_t>;
using Wide = trine::detail::Int128;

namespace {

// For bounds and values that are whole numbers once they are scaled.
template <class T>
Counts by_division(Index count, Wide low, Wide high, const std::vector<T>& values, T scale = 1) {
  Counts counts(count);
  for (const T value : values) {
    const auto scaled = value * scale;
    const auto x = static_cast<Wide>(scaled);
    if (low <= x && x < high) ++counts[static_cast<Index>((x - low) * count / (high - low))];
  }
  return counts;
}

template <class T, class Low, class High>
Counts counted(trine::Where where, const Bins<Low, High>& bins, const std::vector<T>& values) {
  return trine::histogram(where, bins, values).to_vector();
}

template <class T>
constexpr T most = (std::numeric_limits<T>::max)();
template <class T>
constexpr T least = std::numeric_limits<T>::lowest();

}  // namespace

TEST_MODES("7 bins on [0, 12), for integers and floats") {
  const Counts expected{1, 5, 0, 2, 1, 0, 0};
  CHECK(counted<int>(mode, Bins{7, 0, 12}, {2, 6, 7, 2, 3, 0, 2, 2, 6, 999}) == expected);
  CHECK(counted<float>(mode, Bins{7, 0, 12}, {2, 6, 7, 2, 3, 0, 2, 2, 6, 999}) == expected);
  CHECK(counted<int>(mode, Bins{3, -0.5, 2.5F}, {-1, 0, 1, 1, 2, 3}) == Counts{1, 2, 1});
  CHECK(counted<float>(mode, Bins{2, 0, 1}, {}) == Counts{0, 0});
}

TEST_MODES("the ends of a range of floats") {
  const float inf = std::numeric_limits<float>::infinity();
  const std::vector<float> x{std::nextafter(12.0F, 0.0F), 12, -0.0F, -1e-45F, inf, -inf, inf - inf};
  CHECK(counted(mode, Bins{3, 0.0F, 12.0F}, x) == Counts{1, 0, 1});
  // 0.1f is above the double 0.1, and 0.7f is below 0.7.
  CHECK(counted<float>(mode, Bins{2, 0.1, 0.7}, {0.1F, 0.7F}) == Counts{1, 1});
  CHECK(counted(mode, Bins{2, 1e300, 2e300}, x) == Counts{0, 0});
  CHECK(counted(mode, Bins{2, -1e300, 1e300}, x) == Counts{1, 3});
}

TEST_MODES("the widest and the narrowest ranges of doubles") {
  const double big = most<double>;
  const double tiny = std::numeric_limits<double>::denorm_min();
  const std::vector x{-big, -tiny, 0.0, tiny, 2 * tiny, std::nextafter(big / 2, 0.0), big / 2, big};
  CHECK(counted(mode, Bins{4, -big, big}, x) == Counts{1, 1, 4, 1});
  CHECK(counted(mode, Bins{4, 0.0, 3 * tiny}, x) == Counts{1, 1, 1, 0});
  // The middle edge is above big / 2 by half of tiny.
  CHECK(counted(mode, Bins{2, tiny, big}, x) == Counts{4, 0});
  CHECK(counted(mode, Bins{2, -tiny, big}, x) == Counts{5, 1});
}

TEST_MODES("64-bit integers beside every edge") {
  support::Random random(5);
  for (int round = 0; round < 60; ++round) {
    const auto low = round < 4 ? least<std::int64_t>
                               : random.between(least<std::int64_t>, most<std::int64_t> / 2);
    const std::int64_t high =
        round < 4 ? most<std::int64_t>
                  : low + 1 + static_cast<std::int64_t>(random.bits() >> (round - 1));
    const Index count = random.between(1, 300);
    std::vector<std::int64_t> x;
    for (Index k = 0; k <= count; ++k) {
      const auto edge = static_cast<std::uint64_t>(low + (Wide{high} - low) * k / count);
      for (const std::uint64_t beside : {edge - 1, edge, edge + 1})
        x.push_back(static_cast<std::int64_t>(beside));
    }
    CHECK(counted(mode, Bins{count, low, high}, x) == by_division(count, low, high, x));
    CHECK(counted(mode, Bins{count, low, most<std::uint64_t>}, x) ==
          by_division(count, low, most<std::uint64_t>, x));
  }
}

TEST_MODES("floats beside every edge") {
  constexpr float scale = 0x1p60F;
  support::Random random(6);
  for (int round = 0; round < 60; ++round) {
    const float low = random.between(-100.0F, 100.0F);
    const float high = low + std::ldexp(random.between(1.0F, 2.0F), random.between(-14, 10));
    const Index count = random.between(1, round % 10 == 0 ? 20'000 : 300);
    std::vector<float> x;
    for (Index k = 0; k <= count; ++k) {
      const auto edge = static_cast<float>(low + (double{high} - low) * double(k) / double(count));
      x.insert(x.end(), {std::nextafter(edge, -1e9F), edge, std::nextafter(edge, 1e9F)});
    }
    CHECK(counted(mode, Bins{count, low, high}, x) ==
          by_division(count, Wide(low * scale), Wide(high * scale), x, scale));
  }
}

TEST_MODES("bytes and bools, from any alignment") {
  const auto all = support::random_vector<std::int8_t>(100'003, -128, 127);
  for (const Index first : {0, 1, 15, 99'990}) {
    const std::span some(all.begin() + first, all.end());
    const std::vector copy(some.begin(), some.end());
    CHECK(trine::histogram(mode, Bins{7, -100, 1000}, some).to_vector() ==
          by_division(7, -100, 1000, copy));
    CHECK(trine::histogram(mode, Bins{256, -128, 128}, some).to_vector() ==
          by_division(256, -128, 128, copy));
  }
  const bool flags[] = {true, false, true};
  CHECK(trine::histogram(mode, Bins{2, 0, 2}, flags).to_vector() == Counts{1, 2});
}

TEST_MODES("a histogram is the same however it is split") {
  const auto x = support::random_vector(700'001, -50, 30'000);
  const trine::Array<int> resident(x);
  auto executors = support::split_executors(mode);
  executors.emplace_back(mode);
  for (const trine::Executor& where : executors) {
    for (const Index count : {1, 100, 13'000}) {
      const Counts expected = by_division(count, 0, 29'000, x);
      CHECK(counted(where, Bins{count, 0, 29'000}, x) == expected);
      CHECK(trine::histogram(where, Bins{count, 0, 29'000}, resident).to_vector() == expected);
    }
  }
}

TEST_MODES("a histogram of a box") {
  const std::vector x{0, 1, 9, 1, 1, 9};
  const auto box = trine::slice(trine::shaped(x, 2, 3), {0, 0}, {2, 2});
  CHECK(trine::histogram(mode, Bins{3, 0, 3}, box).to_vector() == Counts{1, 3, 0});
}

TEST_MODES("bad bins are refused") {
  const std::vector<float> x(3);
  CHECK_ERROR(InvalidArgument, "not 0", counted(mode, Bins{0, 0, 1}, x));
  CHECK_ERROR(InvalidArgument, "2^30", counted(mode, Bins{Index{1} << 32, 0, 1}, x));
  CHECK_ERROR(InvalidArgument, "empty", counted(mode, Bins{4, 1, 1.0}, x));
  CHECK_ERROR(InvalidArgument, "empty", counted(mode, Bins{4, 1U, -1}, x));
  CHECK_ERROR(InvalidArgument, "not finite", counted(mode, Bins{4, 0.0, std::nan("")}, x));
  CHECK_ERROR(InvalidArgument, "not finite", counted(mode, Bins{4, -HUGE_VAL, 0.0}, x));
}

TEST_MODES("one bin counts past 2^32" * doctest::test_suite("long")) {
  const Index n = (Index{1} << 32) + 5;
  const trine::Array<std::int8_t> zeros(n);
  CHECK(trine::histogram(mode, Bins{2, -1, 1}, zeros).to_vector() == Counts{0, n});
}
