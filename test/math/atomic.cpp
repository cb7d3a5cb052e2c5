// Atomics on inout(whole(x)), against the same updates made one by one.
#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>
#include <type_traits>
#include <utility>
#include <vector>

#include "support/modes.hpp"

namespace {

using trine::inout;
using trine::whole;

struct Fold {
  template <class T>
  TRINE_HD void operator()(T x, trine::View<T> cells) const {
    trine::atomic_add(cells(0), x);
    trine::atomic_min(cells(1), x);
    trine::atomic_max(cells(2), x);
    if constexpr (std::is_integral_v<T>) {
      trine::atomic_and(cells(3), x | 0x55);
      trine::atomic_or(cells(4), x & 0x55);
      trine::atomic_xor(cells(5), x);
    }
  }
};

template <class T>
void check_integer_fold(trine::Mode mode) {
  using Limits = std::numeric_limits<T>;
  const auto x = support::random_vector(100'001, (Limits::min)(), (Limits::max)());
  std::vector<T> cells{0, (Limits::max)(), (Limits::min)(), static_cast<T>(-1), 0, 0};
  std::vector<T> e = cells;
  for (const T v : x) {
    const auto total =
        static_cast<T>(static_cast<std::uint64_t>(e[0]) + static_cast<std::uint64_t>(v));
    e = {total,   (std::min)(e[1], v), (std::max)(e[2], v), e[3] & (v | 0x55), e[4] | (v & 0x55),
         e[5] ^ v};
  }
  trine::for_each(mode, Fold{}, x, inout(whole(cells)));
  CHECK((cells == e));
}

TEST_MODES("integer atomics lose no update") {
  check_integer_fold<std::int32_t>(mode);
  check_integer_fold<std::uint64_t>(mode);
}

template <class T>
void check_real_fold(trine::Mode mode) {
  constexpr T nan = std::numeric_limits<T>::quiet_NaN();
  const auto fold = [&](const std::vector<T>& x, T start) {
    std::vector<T> cells{0, start, start};
    trine::for_each(mode, Fold{}, x, inout(whole(cells)));
    return cells;
  };
  std::vector<T> x(100'000, T{0.25});  // every partial sum is exact
  x[777] = -3;
  x[99'999] = 5;
  CHECK(support::same_bits(fold(x, 0), std::vector<T>{25'001.5, -3, 5}));
  CHECK(support::same_bits(fold(x, nan), std::vector<T>{25'001.5, -3, 5}));
  CHECK(support::same_bits(fold({nan, nan}, nan), std::vector<T>{nan, nan, nan}));
  CHECK(support::same_bits(fold({nan, 1, nan}, 2), std::vector<T>{nan, 1, 2}));
  for (const T zero : {T{0}, -T{0}}) {
    CHECK(support::same_bits(fold({-zero}, zero), std::vector<T>{0, -T{0}, 0}));
  }
}

TEST_MODES("float atomics: a NaN loses, and -0 is below +0") {
  check_real_fold<float>(mode);
  check_real_fold<double>(mode);
}

struct NarrowExtremes {
  TRINE_HD void operator()(std::int8_t x, trine::View<std::int8_t> bytes,
                           trine::View<std::uint16_t> halves) const {
    trine::atomic_max(bytes(1), x);
    trine::atomic_min(bytes(4), x);
    trine::atomic_min(halves(1), static_cast<std::uint16_t>(x));
    trine::atomic_max(halves(2), static_cast<std::uint16_t>(x));
  }
};

TEST_MODES("min and max on narrow integers leave their neighbours intact") {
  const auto x = support::random_vector<std::int8_t>(50'000, -100, -5);
  std::vector<std::int8_t> bytes{1, -128, -3, 4, 127};
  std::vector<std::uint16_t> halves{9, 65535, 0};
  trine::for_each(mode, NarrowExtremes{}, x, inout(whole(bytes)), inout(whole(halves)));
  CHECK((bytes == std::vector<std::int8_t>{1, -5, -3, 4, -100}));
  CHECK((halves == std::vector<std::uint16_t>{9, 65536 - 100, 65536 - 5}));
}

// Three ways to hand out each number once.
struct TakeTickets {
  TRINE_HD void operator()(trine::Index i, trine::View<std::int64_t> cells, std::int64_t& added,
                           std::int64_t& exchanged, std::int64_t& compared) const {
    added = trine::atomic_add(cells(0), 1);
    exchanged = trine::atomic_exchange(cells(1), i + 1);
    // Few elements share each of these cells, which bounds the retries.
    std::int64_t& cell = cells(2 + i / 10);
    std::int64_t seen = 0;
    while (trine::atomic_compare_exchange(cell, seen, seen + 1) != seen) ++seen;
    compared = i / 10 * 10 + seen;
  }
};

TEST_MODES("atomics return the value that they replaced") {
  constexpr std::size_t n = 50'000;
  std::vector<std::int64_t> cells(2 + n / 10);
  std::vector<std::int64_t> added(n);
  std::vector<std::int64_t> exchanged(n);
  std::vector<std::int64_t> compared(n);
  trine::for_each(mode, TakeTickets{}, trine::indices(std::ssize(added)), inout(whole(cells)),
                  trine::out(added), trine::out(exchanged), trine::out(compared));
  exchanged.push_back(cells[1]);
  for (auto* tickets : {&added, &exchanged, &compared}) {
    std::vector<std::int64_t> each_once(tickets->size());
    std::iota(each_once.begin(), each_once.end(), 0);
    std::sort(tickets->begin(), tickets->end());
    CHECK((*tickets == each_once));
  }
}

// A lock-free union-find, in which a root is only ever linked to a lower one.
struct Unite {
  TRINE_HD static int root(trine::View<int> parents, int node) {
    while (true) {
      const int parent = trine::atomic_load(parents(node));
      const int grandparent = trine::atomic_load(parents(parent));
      if (parent == grandparent) return parent;
      trine::atomic_store(parents(node), grandparent);
      node = grandparent;
    }
  }

  TRINE_HD void operator()(int a, int b, trine::View<int> parents) const {
    while ((a = root(parents, a)) != (b = root(parents, b))) {
      const int high = trine::math::max(a, b);
      if (trine::atomic_compare_exchange(parents(high), high, a + b - high) == high) return;
    }
  }
};

TEST_MODES("a union-find joins what the edges join") {
  constexpr int nodes = 20'000;
  const auto from = support::random_vector(nodes * 3 / 5, 0, nodes - 1, 1);
  const auto to = support::random_vector(nodes * 3 / 5, 0, nodes - 1, 2);
  std::vector<int> lowest(nodes);
  std::iota(lowest.begin(), lowest.end(), 0);
  std::vector<int> parents = lowest;
  for (bool changed = true; std::exchange(changed, false);) {
    for (std::size_t i = 0; i < from.size(); ++i) {
      changed = changed || lowest[from[i]] != lowest[to[i]];
      lowest[from[i]] = lowest[to[i]] = (std::min)(lowest[from[i]], lowest[to[i]]);
    }
  }
  trine::for_each(mode, Unite{}, from, to, inout(whole(parents)));
  for (int& parent : parents) parent = parents[parent];
  CHECK((parents == lowest));
}

struct CopyCells {
  TRINE_HD void operator()(trine::Index i, trine::View<const std::int8_t> from,
                           trine::View<std::int8_t> to, trine::View<double> wide) const {
    trine::atomic_store(to(i), trine::atomic_load(from(i)));
    trine::atomic_store(wide(i), trine::atomic_load(wide(i)) / 2);
  }
};

TEST_MODES("loads and stores of narrow cells leave their neighbours intact") {
  const auto from = support::random_vector<std::int8_t>(50'001, -128, 127);
  std::vector<std::int8_t> to(from.size());
  std::vector<double> wide(from.size(), 3);
  trine::for_each(mode, CopyCells{}, trine::indices(from.size()), whole(from), inout(whole(to)),
                  inout(whole(wide)));
  CHECK((to == from));
  CHECK((wide == std::vector(from.size(), 1.5)));
}

struct Count {
  TRINE_HD void operator()(int bin, trine::View<std::uint32_t> counts) const {
    trine::atomic_add(counts(bin), 1);
  }
};

TEST_MODES("a scatter is right when neighbouring elements hit one cell") {
  const auto bins = support::random_vector(200'003, 0, 4);
  std::vector<std::uint32_t> counts(5);
  std::vector<std::uint32_t> expected(5);
  for (const int bin : bins) ++expected[static_cast<std::size_t>(bin)];
  trine::for_each(mode, Count{}, bins, inout(whole(counts)));
  CHECK((counts == expected));
}

struct Clip {
  TRINE_HD void operator()(std::int64_t x, trine::View<std::uint8_t> cells) const {
    trine::atomic_max(cells(0), x);
    trine::atomic_min(cells(1), x);
  }
};

TEST_MODES("a value that the cell cannot hold counts as the nearest that it can") {
  std::vector<std::uint8_t> cells{7, 7};
  trine::for_each(mode, Clip{}, std::vector<std::int64_t>{-1, 3}, inout(whole(cells)));
  CHECK(cells == std::vector<std::uint8_t>{7, 0});
  trine::for_each(mode, Clip{}, std::vector<std::int64_t>{256}, inout(whole(cells)));
  CHECK(cells[0] == 255);
}

}  // namespace
