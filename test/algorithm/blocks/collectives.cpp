#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "support/modes.hpp"
#include "support/tree.hpp"

namespace {

using trine::Index;

// Neither associative nor commutative, so any other order or grouping gives other bits.
struct Mix {
  TRINE_HD std::uint64_t operator()(std::uint64_t a, std::uint64_t b) const {
    return (a ^ (a >> 29)) * 0x9e3779b97f4a7c15 + b * b + 3 * b;
  }
};

constexpr std::uint64_t seed = 12345;

// What one thread learns from all the collectives.
struct Findings {
  std::uint64_t mixed, inclusive, exclusive, last;
  float sum;
  int any, all, vote, votes, votes_before;
};

TRINE_HD float as_float(std::uint64_t value) {
  return static_cast<float>(static_cast<int>(value)) / 7;
}
TRINE_HD bool is_odd(std::uint64_t value) { return value % 2 != 0; }

template <int Rows, int Columns>
struct Gather {
  static constexpr trine::Shape block{Rows, Columns};

  TRINE_HD void operator()(auto& block, auto x, auto findings) const {
    const Index row = block.origin(0), column = block.origin(1);
    auto own = block.per_thread(std::uint64_t{0});
    block.each([&](int i, int j) { own(i, j) = x(row + i, column + j); });
    const auto odd = [&](int i, int j) { return is_odd(own(i, j)); };

    const std::uint64_t mixed = block.reduce(Mix{}, own);
    const float sum =
        block.reduce(trine::Plus{}, [&](int i, int j) { return as_float(own(i, j)); });
    const auto inclusive = block.inclusive_scan(Mix{}, own);
    const auto exclusive = block.exclusive_scan(Mix{}, std::uint64_t{seed}, own);
    const std::uint64_t last = block.broadcast(own, block.extent(0) - 1, block.extent(1) - 1);
    const bool any = block.any(odd), all = block.all(odd);
    const auto ballot = block.ballot(odd);
    block.each([&](int i, int j) {
      const int thread = i * Columns + j;
      findings(row + i, column + j) = {mixed,
                                       inclusive(i, j),
                                       exclusive(i, j),
                                       last,
                                       sum,
                                       any,
                                       all,
                                       ballot[thread],
                                       ballot.count(),
                                       ballot.count_before(thread)};
    });
  }
};

// For the threads of one block, in row-major order.
std::vector<Findings> findings_of(const std::vector<std::uint64_t>& values) {
  std::vector<float> floats;
  for (const std::uint64_t value : values) floats.push_back(as_float(value));
  const auto votes = static_cast<int>(std::count_if(values.begin(), values.end(), is_odd));
  Findings next{support::pairwise(values, Mix{}),
                0,
                seed,
                values.back(),
                support::pairwise_sum(floats),
                votes > 0,
                votes == std::ssize(values),
                0,
                votes,
                0};
  std::vector<Findings> all;
  std::vector<std::uint64_t> prefix;
  for (const std::uint64_t value : values) {
    prefix.push_back(value);
    next.inclusive = support::pairwise(prefix, Mix{});
    next.vote = is_odd(value);
    all.push_back(next);
    next.exclusive = Mix{}(seed, next.inclusive);
    next.votes_before += next.vote;
  }
  return all;
}

std::vector<Findings> expected_findings(const std::vector<std::uint64_t>& x, trine::Shape call,
                                        trine::Shape block) {
  std::vector<Findings> expected(x.size());
  for (Index row = 0; row < call.extent(0); row += block.extent(0)) {
    for (Index column = 0; column < call.extent(1); column += block.extent(1)) {
      std::vector<Index> members;
      std::vector<std::uint64_t> values;
      for (Index i = row; i < std::min(row + block.extent(0), call.extent(0)); ++i) {
        for (Index j = column; j < std::min(column + block.extent(1), call.extent(1)); ++j) {
          members.push_back(i * call.extent(1) + j);
          values.push_back(x[members.back()]);
        }
      }
      auto member = members.begin();
      for (const Findings& each : findings_of(values)) expected[*member++] = each;
    }
  }
  return expected;
}

// A full block, one element, and then shapes that leave partial blocks along both axes.
template <class Routine>
void check_collectives(trine::Mode mode) {
  constexpr trine::Shape block = Routine::block;
  support::Random random(3);
  for (int round = 0; round < 12; ++round) {
    const auto extent = [&](int axis) {
      const Index full = block.extent(axis);
      return round < 2 ? (round == 0 ? full : 1) : random.between(full + 1, 2 * full + 1);
    };
    const Index rows = extent(0), columns = extent(1);
    std::vector<std::uint64_t> x =
        support::random_vector(rows * columns, std::uint64_t{0}, ~std::uint64_t{0}, round);
    for (std::uint64_t& value : x)
      value = round == 2 ? value | 1 : (round == 3 ? value * 2 : value);
    std::vector<Findings> found(x.size());
    trine::for_each_block(mode, Routine{}, trine::shaped(x, rows, columns),
                          trine::out(trine::shaped(found, rows, columns)));
    CAPTURE(round);
    CHECK(support::same_bits(found, expected_findings(x, {rows, columns}, block)));
  }
}

// Three sums of wide values, and then their greatest.
template <int Threads>
struct TwoReductions {
  static constexpr trine::Shape block{Threads};
  using Wide = std::array<double, 3>;

  TRINE_HD void operator()(auto& block, auto results) const {
    const auto value = [&](int i) { return static_cast<double>(block.origin(0) + i); };
    const Wide sums = block.reduce(trine::Plus{}, [&](int i) { return Wide{1, value(i), -2}; });
    const double highest = block.reduce(trine::Max{}, [&](int i) { return -1 - value(i); });
    block.once([&] { results[block.index(0)] = {sums[0] + sums[2], sums[1], highest}; });
  }
};

template <int Threads>
void check_two_reductions(trine::Mode mode) {
  std::vector<std::array<double, 3>> results(3);
  trine::for_each_block(mode, TwoReductions<Threads>{}, trine::indices(3 * Threads - Threads / 2),
                        trine::inout(trine::whole(results)));
  for (int b = 0; b < 3; ++b) {
    const double first = b * Threads;
    const double count = b < 2 ? Threads : Threads - (Threads >> 1);
    CHECK(results[b] == std::array{-count, count * first + count * (count - 1) / 2, -1 - first});
  }
}

}  // namespace

TEST_MODES("two reductions in a row are exact in blocks of 1, 33 and 129 threads") {
  check_two_reductions<1>(mode);
  check_two_reductions<33>(mode);
  check_two_reductions<129>(mode);
}

TEST_MODES("collectives follow the tree in a block that ends inside a warp") {
  check_collectives<Gather<3, 43>>(mode);
}

TEST_MODES("collectives follow the tree in the largest block") {
  check_collectives<Gather<32, 32>>(mode);
}
