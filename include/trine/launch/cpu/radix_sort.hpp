// A stable radix sort on the CPU. It splits the records by their highest digit until a part fits in
// the cache, and sorts that part from its lowest digit up. One thread sorts bare keys in vectors.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <trine/launch/cpu/counted_sort.hpp>
#include <trine/launch/cpu/merge_sort.hpp>
#include <trine/launch/cpu/prefetch.hpp>
#include <trine/launch/cpu/threads.hpp>
#include <trine/launch/cpu/vector_sort.hpp>
#include <trine/launch/records.hpp>

namespace trine::detail {

template <class Order, class K, class V>
class RadixSort {
 public:
  static void sort(Records<K, V> data, Records<K, V> spare, Index count, int threads) {
    sort({data, spare, count, 8 * sizeof(K), true}, threads);
  }

 private:
  using Rank = typename Order::Rank;
  using Table = Records<K, V>;
  static constexpr int digit_bits = cpu_tuning::radix_bits;
  static constexpr std::size_t digits = 1 << digit_bits;
  static constexpr int most_cached_passes = lesser<int>(sizeof(K), 4);
  static constexpr auto cached_count =
      static_cast<Index>(cpu_tuning::cached_sort_bytes / Table::record_bytes);
  static constexpr Index least_task = cpu_tuning::least_sort_task;

  // Records whose ranks differ only in their lowest `bits`.
  struct Part {
    Table here;
    Table other;  // as much room in the other buffer
    Index count;
    int bits;
    bool ends_here;

    void move_to_other() {
      std::swap(here, other);
      ends_here = !ends_here;
    }
  };

  // For one task of a split: how many records have each digit, and then where they go.
  struct DigitCounts {
    std::array<Index, digits> places{};
    Rank differences = 0;
  };

  TRINE_INLINE static std::size_t digit(Rank rank, int shift) { return (rank >> shift) % digits; }

  static void sort(Part part, int threads) {
    if (part.count < 2 * least_task) threads = 1;
    if (part.bits > 0 && part.count <= 3) {
      detail::insertion_sort(Order{}, part.here, part.other, part.count);
    } else if (part.bits > 0 && part.count <= cpu_tuning::most_counted_sort) {
      detail::counted_sort<Order>(part.here, part.other, static_cast<int>(part.count));
      part.move_to_other();
    } else if (part.bits > 0 && !(threads == 1 && sorts_in_vectors(part))) {
      const bool cached = threads == 1 && part.count <= cached_count;
      if (!cached || part.bits > most_cached_passes * digit_bits) return split(part, threads);
      sort_in_cache<most_cached_passes>(part);
    }
    if (!part.ends_here) detail::copy_records(part.here, part.other, part.count, threads);
  }

  static bool sorts_in_vectors([[maybe_unused]] const Part& part) {
    if constexpr (sizeof(K) >= 4 && !Table::has_values) {
      return detail::try_vector_sort(Order{}, part.here.keys, part.count);
    }
    return false;
  }

  template <int Passes>
  static void sort_in_cache(Part& part) {
    if constexpr (Passes > 1) {
      if (part.bits <= (Passes - 1) * digit_bits) return sort_in_cache<Passes - 1>(part);
    }
    std::uint32_t counts[Passes][digits] = {};
    const Index count = part.count;
    const K* keys = part.here.keys;
    for (Index i = 0; i < count; ++i) {
      const Rank rank = Order::rank(keys[i]);
      detail::prefetch<Cache::Second>(part.other.keys + i);
      [&]<int... P>(std::integer_sequence<int, P...>) {
        (++counts[P][digit(rank, P * digit_bits)], ...);
      }(std::make_integer_sequence<int, Passes>{});
    }
    for (int pass = 0; pass < Passes; ++pass) {
      const int shift = pass * digit_bits;
      std::uint32_t* places = counts[pass];
      if (places[digit(Order::rank(part.here.keys[0]), shift)] == count) continue;
      for (std::uint32_t d = 0, place = 0; d < digits; ++d)
        place += std::exchange(places[d], place);
      distribute<false>(part.here, part.other, {0, count}, shift, places);
      part.move_to_other();
    }
  }

  template <bool Prefetch, class Place>
  static void distribute(Table from, Table to, Range range, int shift, Place* places) {
    for (Index i = range.first; i < range.last; ++i) {
      const K key = from.keys[i];
      const auto place = static_cast<Index>(places[digit(Order::rank(key), shift)]++);
      to.keys[place] = key;
      // The processor cannot follow as many streams as there are digits.
      if constexpr (Prefetch) detail::prefetch<Cache::Second>(to.keys + place, cache_line_bytes);
      if constexpr (Table::has_values) {
        to.values[place] = from.values[i];
        if constexpr (Prefetch)
          detail::prefetch<Cache::Second>(to.values + place, cache_line_bytes);
      }
    }
  }

  static DigitCounts count_digits(const K* keys, Range range, int shift) {
    DigitCounts counts;
    const Rank first = Order::rank(keys[0]);
    Rank differences = 0;
    for (Index i = range.first; i < range.last; ++i) {
      const Rank rank = Order::rank(keys[i]);
      differences |= rank ^ first;
      ++counts.places[digit(rank, shift)];
    }
    counts.differences = differences;
    return counts;
  }

  static void split(Part part, int threads) {
    const int shift = detail::greater(part.bits - digit_bits, 0);
    const Index tasks =
        threads == 1 ? 1
                     : detail::lesser(cpu_tuning::least_tasks * threads, part.count / least_task);
    const auto records_of = [&](Index task) {
      return Range{part.count * task / tasks, part.count * (task + 1) / tasks};
    };
    std::vector<DigitCounts> task_counts(static_cast<std::size_t>(tasks));
    detail::run_tasks(threads, tasks, [&](Index task) {
      task_counts[static_cast<std::size_t>(task)] =
          count_digits(part.here.keys, records_of(task), shift);
    });

    // If the keys share most of this digit, a lower one splits them better.
    Rank differences = 0;
    for (const DigitCounts& counts : task_counts) differences |= counts.differences;
    if (const auto bits = static_cast<int>(std::bit_width(differences)); bits + 2 < part.bits) {
      part.bits = bits;
      return sort(part, threads);
    }

    std::array<Index, digits + 1> starts{};
    for (std::size_t d = 0; d < digits; ++d) {
      Index place = starts[d];
      for (DigitCounts& counts : task_counts) place += std::exchange(counts.places[d], place);
      starts[d + 1] = place;
    }
    detail::run_tasks(threads, tasks, [&](Index task) {
      distribute<true>(part.here, part.other, records_of(task), shift,
                       task_counts[static_cast<std::size_t>(task)].places.data());
    });
    part.move_to_other();

    // A thread takes each small part, and then all of them take each large one.
    const Index large =
        threads == 1 ? part.count : detail::greater(part.count / (2 * threads), 4 * least_task);
    const auto sort_digit = [&](std::size_t d, int with_threads) {
      const Index count = starts[d + 1] - starts[d];
      if (count == 0 || (count > large) != (with_threads > 1)) return;
      sort({part.here.from(starts[d]), part.other.from(starts[d]), count, shift, part.ends_here},
           with_threads);
    };
    detail::run_tasks(threads, digits,
                      [&](Index d) { sort_digit(static_cast<std::size_t>(d), 1); });
    for (std::size_t d = 0; threads > 1 && d < digits; ++d) sort_digit(d, threads);
  }
};

}  // namespace trine::detail
