#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "support/modes.hpp"
#include "support/stand_in.hpp"

namespace {

using trine::for_each_block;
using trine::Index;
using trine::inout;
using trine::out;
using trine::shaped;
using trine::whole;

struct Reverse {
  static constexpr trine::Shape block{256};
  struct Shared {
    float items[256];
  };
  TRINE_HD void operator()(auto& block, Shared& shared, auto data) const {
    block.each([&](int i) { shared.items[i] = data(block.origin(0) + i); });
    block.each([&](int i) { data(block.origin(0) + i) = shared.items[255 - i]; });
  }
};

std::vector<float> reversed_runs(std::vector<float> values) {
  for (auto run = values.begin(); run != values.end(); run += 256) std::reverse(run, run + 256);
  return values;
}

// Records, for each element, where its block and its thread believe they are.
struct Locate {
  static constexpr trine::Shape block{3, 4, 5};
  struct Shared {
    int threads = 0;
  };
  struct Record {
    int visits, thread, block, present, threads;
  };

  TRINE_HD void operator()(auto& block, Shared& shared, auto records) const {
    auto number = block.per_thread(-1);
    block.each_padded([&](int i, int j, int k) {
      number(i, j, k) = 100 * i + 10 * j + k;
      trine::atomic_add(shared.threads, 1);
    });
    const auto index =
        static_cast<int>(100 * block.index(0) + 10 * block.index(1) + block.index(2));
    block.each([&](int i, int j, int k) {
      Record& record = records(block.origin(0) + i, block.origin(1) + j, block.origin(2) + k);
      record = {record.visits + 1, number(i, j, k), index,
                block.extent(0) * block.extent(1) * block.extent(2), shared.threads};
    });
  }
};

// Each step depends on the one before and on its number.
struct Steps {
  static constexpr trine::Shape block{48};
  TRINE_HD void operator()(auto& block, int steps, auto data) const {
    block.each(steps, [&](int i, int step) {
      unsigned& value = data[block.origin(0) + i];
      value = value * 31 + static_cast<unsigned>(step);
    });
  }
};

struct StepsInTiles {
  static constexpr trine::Shape block{4, 16};
  TRINE_HD void operator()(auto& block, int steps, auto data) const {
    block.each(steps, [&](int i, int j, int step) {
      unsigned& value = data(block.origin(0) + i, block.origin(1) + j);
      value = value * 31 + static_cast<unsigned>(step);
    });
  }
};

// Every thread of a vector may hit the same cell, in shared memory and in a whole array.
struct Tally {
  static constexpr trine::Shape block{96};
  struct Shared {
    int counts[4];
    float sum;
    std::int8_t lowest[5];
    std::uint64_t seen;
    int scattered[96];
  };

  TRINE_HD void operator()(auto& block, Shared& shared, auto keys, auto totals, auto echoes) const {
    block.once([&] { shared = {}; });
    block.each([&](int i) {
      const int key = keys(block.origin(0) + i);
      trine::atomic_add(shared.counts[key % 4], 1);
      trine::atomic_add(shared.sum, 1.0F);
      trine::atomic_min(shared.lowest[4], static_cast<std::int8_t>(-key));
      trine::atomic_or(shared.seen, std::uint64_t{1} << key);
    });
    block.each([&](int i) {
      // A local array belongs to one thread, however it is indexed.
      const int key = keys(block.origin(0) + i);
      int local[4];
      local[key % 4] = key;
      local[(key + 1) % 4] = i;
      shared.scattered[i * 37 % 96] = local[(key + (key & 4) / 4) % 4];
    });
    block.each([&](int i) { echoes(block.origin(0) + i) = shared.scattered[i * 37 % 96]; });
    block.once([&] {
      for (int bin = 0; bin < 4; ++bin) trine::atomic_add(totals[bin], shared.counts[bin]);
      trine::atomic_add(totals[4], static_cast<Index>(shared.sum));
      trine::atomic_min(totals[5], shared.lowest[4] + shared.lowest[3]);
      trine::atomic_or(totals[6], static_cast<Index>(shared.seen));
    });
  }
};

// The loop's condition reads a cell that the next phase overwrites.
struct Countdown {
  static constexpr trine::Shape block{512};
  struct Shared {
    int left;
  };
  TRINE_HD void operator()(auto& block, Shared& shared, auto rounds) const {
    int done = 0;
    block.once([&] { shared.left = 100; });
    for (; shared.left > 0; ++done) block.once([&] { --shared.left; });
    block.each([&](int i) { rounds(block.origin(0) + i) = done; });
  }
};

template <int Kibibytes>
struct Roomy {
  static constexpr trine::Shape block{256};
  struct Shared {
    int items[Kibibytes][256];
  };
  TRINE_HD void operator()(auto& block, Shared& shared, auto data) const {
    block.each([&](int i) {
      for (int k = 0; k < Kibibytes; ++k) shared.items[k][i] = data(block.origin(0) + i) + k;
    });
    block.each([&](int i) { data(block.origin(0) + i) = shared.items[Kibibytes - 1][255 - i]; });
  }
};

}  // namespace

TEST_MODES("a phase sees what the one before left in shared memory") {
  for (const Index blocks : {0, 1, 2, 300}) {
    std::vector<float> x = support::random_vector(256 * blocks, -1.0F, 1.0F);
    const std::vector<float> expected = reversed_runs(x);
    for_each_block(mode, Reverse{}, inout(x));
    CHECK(x == expected);
  }
}

TEST_MODES("a split call is cut between blocks") {
  const std::vector<float> start = support::random_vector(256 * 2003, -1.0F, 1.0F);
  for (const trine::Executor& executor : support::split_executors(mode)) {
    std::vector<float> x = start;
    for_each_block(executor, Reverse{}, inout(x));
    CHECK(x == reversed_runs(start));
    trine::Array<float> resident(start);
    for_each_block(executor, Reverse{}, inout(resident));
    CHECK(resident.to_vector() == x);
  }
}

TEST_MODES("each element has one thread, in partial blocks too") {
  std::vector<trine::Executor> executors = support::split_executors(mode);
  executors.emplace_back(mode);
  support::Random random(5);
  for (int round = 0; round < 24; ++round) {
    const int a = random.between(1, 14), b = random.between(1, 13), c = random.between(1, 16);
    CAPTURE(round);
    std::vector<Locate::Record> records(a * b * c), expected;
    for_each_block(executors[round % executors.size()], Locate{}, inout(shaped(records, a, b, c)));
    for (int n = 0; n < a * b * c; ++n) {
      const int i = n / (b * c), j = n / c % b, k = n % c;
      const int present =
          std::min(3, a - i / 3 * 3) * std::min(4, b - j / 4 * 4) * std::min(5, c - k / 5 * 5);
      expected.push_back({1, 100 * (i % 3) + 10 * (j % 4) + k % 5,
                          100 * (i / 3) + 10 * (j / 4) + k / 5, present, 60});
    }
    CHECK(support::same_bits(records, expected));
  }
}

TEST_MODES("a thread takes its steps in order") {
  for (const int steps : {-1, 0, 1, 7, 8, 9, 27}) {
    std::vector<unsigned> x = support::random_vector(101, 0U, 1000U), expected = x;
    for (unsigned& value : expected) {
      for (int step = 0; step < steps; ++step) value = value * 31 + static_cast<unsigned>(step);
    }
    for_each_block(mode, Steps{}, steps, inout(x));
    CHECK(x == expected);
  }
}

TEST_MODES("a partial tile of any height takes every step") {
  constexpr int steps = 19;
  for (Index height = 4; height < 8; ++height) {
    std::vector<unsigned> x = support::random_vector(height * 21, 0U, 1000U), expected = x;
    for (unsigned& value : expected) {
      for (unsigned step = 0; step < steps; ++step) value = value * 31 + step;
    }
    for_each_block(mode, StepsInTiles{}, steps, inout(trine::shaped(x, height, 21)));
    CHECK(x == expected);
  }
}

TEST_MODES("atomics, scattered stores and local arrays stay right in a vectorised phase") {
  for (const int highest : {0, 60}) {
    const std::vector<int> keys = support::random_vector(10'007, 0, highest);
    std::vector<Index> totals(7), expected(7);
    std::vector<int> echoes(keys.size()), expected_echoes;
    for (const int key : keys) {
      expected_echoes.push_back((key & 4) != 0 ? static_cast<int>(expected[4] % 96) : key);
      ++expected[key % 4];
      ++expected[4];
      expected[5] = std::min<Index>(expected[5], -key);
      expected[6] |= Index{1} << key;
    }
    for_each_block(mode, Tally{}, keys, inout(whole(totals)), out(echoes));
    CHECK(totals == expected);
    CHECK(echoes == expected_echoes);
  }
}

TEST_MODES("the code between phases may read shared memory") {
  std::vector<int> rounds(512 * 40);
  for_each_block(mode, Countdown{}, out(rounds));
  CHECK(rounds == std::vector<int>(rounds.size(), 100));
}

TEST_MODES("shared memory goes beyond 48 KiB, and beyond the card's it is a clear error") {
  std::vector<int> start(512), expected(512);
  std::iota(start.begin(), start.end(), 0);
  for (int i = 0; i < 512; ++i) expected[i] = (i ^ 255) + 59;
  trine::Array<int> x(start);
  for_each_block(mode, Roomy<60>{}, inout(x));
  CHECK(x.to_vector() == expected);

  if (mode == trine::Mode::ParallelGpu) {
    CHECK_ERROR(InvalidArgument, "Shared takes 16777216 bytes",
                for_each_block(mode, Roomy<16384>{}, inout(x)));
  } else {
    for_each_block(mode, Roomy<16384>{}, inout(x));
    for (int i = 0; i < 512; ++i) expected[i] = i + 59 + 16383;
  }
  CHECK(x.to_vector() == expected);
}
