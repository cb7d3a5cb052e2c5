#pragma once

#include <cstdint>
#include <vector>

#include "support/random.hpp"

// Offsets from `first` for `count` rows of up to `longest` values, of which half are empty. The
// `large` rows are spread among them.
inline std::vector<int> uneven_offsets(int first, int count, int longest,
                                       const std::vector<int>& large = {}) {
  support::Random random(static_cast<std::uint64_t>(count));
  std::vector<int> sizes(static_cast<std::size_t>(count));
  for (int& size : sizes) size = random.between(0, 1) * random.between(1, longest);
  for (const int size : large) sizes.insert(sizes.begin() + random.between(0, count), size);
  std::vector<int> offsets{first};
  for (const int size : sizes) offsets.push_back(offsets.back() + size);
  return offsets;
}
