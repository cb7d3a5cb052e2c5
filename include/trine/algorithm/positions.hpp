// The checks of the verbs that return positions. Each throws before anything is written.
#pragma once

#include <limits>

#include <trine/argument/elements.hpp>
#include <trine/math/number.hpp>

namespace trine::detail {

void check_top_k(Index k, Index data_count);
void check_positions(const char* verb, Index data_count, Index wanted, Index given, Index highest);

// The output must have `wanted` elements, which can hold every position of the data.
template <Output Y>
void check_positions(const char* verb, Index data_count, Index wanted, const Y& positions) {
  using T = typename Y::Element;
  static_assert(Y::rank == 1 && Integer<T>, "Trine: positions must be integers, and have rank 1");
  const Index highest = sizeof(T) < sizeof(Index)
                            ? static_cast<Index>((std::numeric_limits<T>::max)())
                            : (std::numeric_limits<Index>::max)();
  detail::check_positions(verb, data_count, wanted, positions.region.size(), highest);
}

}  // namespace trine::detail
