// The fma that Windows builds use on processors without one.
#if defined(__x86_64__)
#include "math/software_fma.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "math/special_values.hpp"
#include "support/check.hpp"

TEST_CASE_TEMPLATE("the software fma rounds once", T, float, double) {
  const auto [a, b] = numbers::pairs<T>(20'000);
  int wrong = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    // Any addend, one that cancels the product, and ones that only break a tie.
    const T product = a[i] * b[i];
    for (const T c :
         {a[a.size() - 1 - i], -product, product * T{0x1p-80}, product * T{-0x1p-120}}) {
      const T ours = trine::detail::software_fma(a[i], b[i], c);
      wrong += support::same_bits(ours, std::fma(a[i], b[i], c)) ? 0 : 1;
    }
  }
  CHECK(wrong == 0);

  // The square of 1 + 2^-k is a tie for float, and its product with 1 + 2^-(k+1) is one for double.
  const T x = sizeof(T) == 4 ? T{1 + 0x1p-12} : static_cast<T>(1 + 0x1p-26);
  const T y = sizeof(T) == 4 ? x : static_cast<T>(1 + 0x1p-27);
  CHECK(trine::detail::software_fma(x, y, T{0x1p-120}) == std::nextafter(x * y, T{2}));
}
#endif
