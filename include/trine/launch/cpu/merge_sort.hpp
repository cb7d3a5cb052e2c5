// A stable merge sort on the CPU. If the comparison throws, the records are all still there.
#pragma once

#include <initializer_list>
#include <utility>

#include <trine/launch/cpu/threads.hpp>
#include <trine/launch/cpu/tuning.hpp>
#include <trine/launch/records.hpp>

namespace trine::detail {

using cpu_tuning::insertion_size;

// Uses the first record of `spare`.
template <class Compare, class K, class V>
void insertion_sort(const Compare& before, Records<K, V> data, Records<K, V> spare, Index count) {
  for (Index i = 1; i < count; ++i) {
    Index place = i;
    while (place > 0 && before(std::as_const(data.keys[i]), std::as_const(data.keys[place - 1]))) {
      --place;
    }
    if (place == i) continue;
    spare.set(0, data, i);
    for (Index j = i; j > place; --j) data.set(j, data, j - 1);
    data.set(place, spare, 0);
  }
}

template <class K, class V>
void copy_records(Records<K, V> from, Records<K, V> to, Index count, int threads) {
  detail::run_ranges(threads, {0, count}, [&](Range part) {
    to.from(part.first).copy_from(from.from(part.first), part.size());
  });
}

// What is left to do of some part of the merge of two neighbouring runs. It stays inside them even
// if the comparison is not an order.
struct MergePart {
  Range left;
  Range right;
  Range output;

  // Skips the records that go before the output.
  template <class Compare, class K>
  void seek(const Compare& before, const K* keys) {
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

// Each step waits for the one before, so a long part is merged as three side by side.
template <class Compare, class K, class V>
void merge_part(const Compare& before, Records<K, V> from, Records<K, V> to, MergePart all) {
  if (all.output.size() < cpu_tuning::least_interleaved_merge) {
    all.seek(before, from.keys);
    return all.finish(before, from, to);
  }
  const auto third = [&](Index nth) {
    const auto cut = [&](Index i) { return all.output.first + all.output.size() * i / 3; };
    MergePart part{all.left, all.right, {cut(nth), cut(nth + 1)}};
    part.seek(before, from.keys);
    return part;
  };
  MergePart a = third(0), b = third(1), c = third(2);
  while (Index steps = lesser(a.safe_steps(), lesser(b.safe_steps(), c.safe_steps()))) {
    for (; steps > 0; --steps) {
      a.step(before, from, to);
      b.step(before, from, to);
      c.step(before, from, to);
    }
  }
  for (MergePart part : {a, b, c}) part.finish(before, from, to);
}

// Merges each pair of sorted runs of this size.
template <class Compare, class K, class V>
void merge_runs(const Compare& before, Records<K, V> from, Records<K, V> to, Index count, Index run,
                int threads) {
  detail::run_ranges(threads, {0, count}, [&](Range part) {
    for (Index first = part.first - part.first % (2 * run); first < part.last; first += 2 * run) {
      const Index middle = lesser(first + run, count);
      const Index last = lesser(middle + run, count);
      detail::merge_part(before, from, to,
                         {{first, middle}, {middle, last}, intersection(part, {first, last})});
    }
  });
}

// Merges sorted runs of this size into one.
template <class Compare, class K, class V>
void merge_all_runs(const Compare& before, Records<K, V> data, Records<K, V> spare, Index count,
                    Index run, int threads) {
  Records<K, V> from = data;
  Records<K, V> to = spare;
  const auto copy_back = [&] {
    if (from.keys != data.keys) detail::copy_records(from, data, count, threads);
  };
  try {
    for (; run < count; run *= 2) {
      detail::merge_runs(before, from, to, count, run, threads);
      std::swap(from, to);
    }
  } catch (...) {
    copy_back();
    throw;
  }
  copy_back();
}

template <class Compare, class K, class V>
void cpu_merge_sort(const Compare& before, Records<K, V> data, Records<K, V> spare, Index count,
                    int threads) {
  detail::run_ranges(threads, {0, divide_up(count, insertion_size)}, [&](Range runs) {
    for (Index i = runs.first * insertion_size; i < runs.last * insertion_size;
         i += insertion_size) {
      detail::insertion_sort(before, data.from(i), spare.from(i),
                             lesser(insertion_size, count - i));
    }
  });
  detail::merge_all_runs(before, data, spare, count, insertion_size, threads);
}

}  // namespace trine::detail
