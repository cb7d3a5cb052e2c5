// A stable merge sort on the CPU. If the comparison throws, the records are all still there.
#pragma once

#include <initializer_list>
#include <utility>

#include <trine/launch/cpu/threads.hpp>
#include <trine/launch/cpu/tuning.hpp>
#include <trine/launch/merge_part.hpp>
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
