// What depends on the version of the CUDA toolkit: CUB's sorts, a scan, and narrow atomics.
// For each available mode, it prints whether the answers are right and have SingleCpu's bits.
// The first two headers define macros, I and B0, that CUB does not survive.
#include <complex.h>
#include <termios.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <numeric>
#include <string>
#include <trine/sort.hpp>
#include <vector>

using trine::Mode;

struct ByMagnitude {
  TRINE_HD bool operator()(int a, int b) const { return (a < 0 ? -a : a) < (b < 0 ? -b : b); }
};

struct KeepExtremes {
  TRINE_HD void operator()(std::int8_t x, trine::View<std::int8_t> bytes,
                           trine::View<std::uint16_t> halves) const {
    trine::atomic_min(bytes(1), x);
    trine::atomic_max(bytes(2), x);
    trine::atomic_max(halves(1), static_cast<std::uint16_t>(x));
  }
};

// Scattered over [-100, 100].
template <class T>
std::vector<T> numbers() {
  std::vector<T> x(300'007);
  for (std::size_t i = 0; i < x.size(); ++i) {
    x[i] = static_cast<T>(static_cast<double>(i * 7919 % 20'001) / 100 - 100);
  }
  return x;
}

bool same_bits(const std::vector<float>& a, const std::vector<float>& b) {
  return std::memcmp(a.data(), b.data(), a.size() * sizeof(float)) == 0;
}

// NaNs of either sign come last, and they and the two zeros keep their order.
bool radix_sort_is_right(Mode mode) {
  std::vector<float> keys = numbers<float>();
  const float special[] = {-0.0F, -NAN, 0.0F, NAN, -INFINITY};
  for (std::size_t i = 0; i < keys.size(); i += 101) keys[i] = special[i % std::size(special)];
  std::vector<float> expected = keys;
  std::stable_sort(expected.begin(), expected.end(),
                   [](float a, float b) { return a < b || (!std::isnan(a) && std::isnan(b)); });
  trine::sort(mode, trine::inout(keys));
  return same_bits(keys, expected);
}

bool merge_sort_is_right(Mode mode) {
  std::vector<int> keys = numbers<int>(), expected = keys;
  std::stable_sort(expected.begin(), expected.end(), ByMagnitude{});
  trine::sort(mode, ByMagnitude{}, trine::inout(keys));
  return keys == expected;
}

bool scan_is_right(Mode mode) {
  const std::vector<float> x = numbers<float>();
  std::vector<float> sums(x.size()), on_one_core(x.size());
  trine::inclusive_scan(mode, trine::Plus{}, x, trine::out(sums));
  trine::inclusive_scan(Mode::SingleCpu, trine::Plus{}, x, trine::out(on_one_core));
  return same_bits(sums, on_one_core) &&
         std::abs(sums.back() - std::accumulate(x.begin(), x.end(), 0.0)) < 0.1;
}

bool atomics_are_right(Mode mode) {
  std::vector<std::int8_t> bytes{1, 0, 0, 4};
  std::vector<std::uint16_t> halves{9, 0};
  trine::for_each(mode, KeepExtremes{}, numbers<std::int8_t>(), trine::inout(trine::whole(bytes)),
                  trine::inout(trine::whole(halves)));
  return bytes == std::vector<std::int8_t>{1, -100, 100, 4} &&
         halves == std::vector<std::uint16_t>{9, 65535};
}

const char* verdict(Mode mode) {
  if (!radix_sort_is_right(mode)) return "wrong radix sort";
  if (!merge_sort_is_right(mode)) return "wrong merge sort";
  if (!scan_is_right(mode)) return "wrong scan";
  return atomics_are_right(mode) ? "right" : "wrong atomics";
}

int main() {
  for (const Mode mode : {Mode::SingleCpu, Mode::ParallelCpu, Mode::ParallelGpu}) {
    const std::string outcome =
        trine::available(mode) ? verdict(mode) : "unavailable, " + trine::why_unavailable(mode);
    std::printf("%s: %s\n", trine::to_string(mode).c_str(), outcome.c_str());
  }
}
