// Comparisons that only the CPU can run.
#include <algorithm>
#include <atomic>
#include <stdexcept>
#include <trine/sort.hpp>
#include <vector>

#include "support/modes.hpp"

TEST_CPU_MODES("a comparison that throws loses no key") {
  const auto keys = support::random_vector(5000, 0, 999'999);
  for (int allowed = 100; allowed < 55'000; allowed += 3000) {
    std::atomic<int> left{allowed};
    const auto failing = [&](int a, int b) {
      if (--left < 0) throw std::logic_error("enough");
      return a < b;
    };
    auto some = keys;
    auto all = keys;
    CHECK_THROWS_AS(trine::sort(mode, failing, trine::inout(some)), std::logic_error);
    std::sort(some.begin(), some.end());
    std::sort(all.begin(), all.end());
    CHECK(some == all);
  }
}
