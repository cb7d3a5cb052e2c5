// The merge path, by which both back ends share out a merge.
#pragma once

#include <trine/launch/records.hpp>

namespace trine::detail {

// What is left to do of some part of the merge of two neighbouring runs. It stays inside them even
// if the comparison is not an order.
struct MergePart {
  Range left;
  Range right;
  Range output;

  // Skips the records that go before the output.
  TRINE_ONE_SIDED
  template <class Compare, class K>
  TRINE_HD void seek(const Compare& before, const K* keys) {
    const Index earlier = output.first - left.first;
    Range taken{greater(earlier - right.size(), Index{0}), lesser(earlier, left.size())};
    while (!taken.empty()) {
      const Index middle = taken.first + taken.size() / 2;
      if (before(keys[right.first + earlier - middle - 1], keys[left.first + middle])) {
        taken.last = middle;
      } else {
        taken.first = middle + 1;
      }
    }
    left.first += taken.first;
    right.first += earlier - taken.first;
  }

  // The position of the record that comes next. There must be one.
  TRINE_ONE_SIDED
  template <class Compare, class K>
  TRINE_HD TRINE_INLINE Index take(const Compare& before, const K* keys) {
    const bool from_right =
        left.empty() || (!right.empty() && before(keys[right.first], keys[left.first]));
    return from_right ? right.first++ : left.first++;
  }

  // So many steps need no test of the ends.
  [[nodiscard]] Index safe_steps() const {
    return lesser(output.size(), lesser(left.size(), right.size()));
  }

  template <class Compare, class K, class V>
  TRINE_INLINE void step(const Compare& before, Records<K, V> from, Records<K, V> to) {
    const K* keys = from.keys;
    const Index from_right = before(keys[right.first], keys[left.first]) ? 1 : 0;
    to.set(output.first++, from, left.first + ((right.first - left.first) & -from_right));
    right.first += from_right;
    left.first += 1 - from_right;
  }

  template <class Compare, class K, class V>
  void finish(const Compare& before, Records<K, V> from, Records<K, V> to) {
    while (Index steps = safe_steps()) {
      for (; steps > 0; --steps) step(before, from, to);
    }
    to.from(output.first)
        .copy_from(from.from(left.empty() ? right.first : left.first), output.size());
  }
};

}  // namespace trine::detail
