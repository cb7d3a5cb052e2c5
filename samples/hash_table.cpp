// Counts distinct keys with a hash table that all elements fill at once. Integers only.
// Each slot keeps the largest key that reaches it, so the table does not depend on timing.
#include <algorithm>
#include <cinttypes>
#include <cstdint>
#include <cstdio>
#include <trine/trine.hpp>

#include "options.hpp"

namespace {

using Key = std::uint64_t;
constexpr Key empty = 0;

// Keys from 1 to `highest`, with repeats.
struct DrawKey {
  TRINE_HD Key operator()(trine::Index i, Key highest) const {
    return trine::Random{2024, i}.uniform_int(Key{1}, highest);
  }
};

// Probes linearly from the key's hash. Gives 1 if this element filled an empty slot, else 0.
struct Insert {
  TRINE_HD int operator()(Key key, trine::View<Key> table) const {
    const Key hash = key * 0x9E3779B97F4A7C15;
    auto slot =
        static_cast<trine::Index>(trine::math::mul_hi(hash, static_cast<Key>(table.size())));
    for (;; slot = slot + 1 < table.size() ? slot + 1 : 0) {
      const Key found = trine::atomic_max(table(slot), key);
      if (found == empty) return 1;
      if (found == key) return 0;
      key = trine::math::min(key, found);  // the smaller one moves on
    }
  }
};

bool solve(const sample::Options& options) {
  const trine::Mode mode = options.mode();
  const trine::Index count = options.count("--keys", 2'000'000);
  trine::Array<Key> keys(count);
  trine::Array<Key> table(2 * count);  // never more than half full
  trine::transform(mode, DrawKey{}, trine::indices(count), static_cast<Key>(count),
                   trine::out(keys));
  const std::int64_t distinct = trine::sum(mode, Insert{}, keys, trine::inout(trine::whole(table)));
  std::printf("keys: %" PRId64 "\ndistinct: %" PRId64 "\n", count, distinct);

  auto expected = keys.to_vector();
  std::sort(expected.begin(), expected.end());
  expected.erase(std::unique(expected.begin(), expected.end()), expected.end());
  auto stored = table.to_vector();
  std::erase(stored, empty);
  std::sort(stored.begin(), stored.end());
  return stored == expected && distinct == std::ssize(expected);
}

}  // namespace

int main(int argc, char** argv) {
  return sample::run(argc, argv, "[--mode MODE] [--keys N]", solve);
}
