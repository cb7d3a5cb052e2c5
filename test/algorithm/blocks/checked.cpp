// Built with TRINE_CHECKED.
#include <cmath>
#include <vector>

#include "support/modes.hpp"

namespace {

enum class Slip { None, Store, Shared, Neighbour, Edge, OtherThread, BetweenPhases, Source };

struct Copy {
  static constexpr trine::Shape block{8};
  struct Shared {
    float items[8];
  };

  Slip slip;

  TRINE_HD void operator()(auto& block, Shared& shared, auto x, auto y) const {
    const trine::Index first = block.origin(0);
    auto own = block.per_thread(0.0F);
    block.each([&](int i) {
      own(i) = x(first + i + (slip == Slip::Neighbour && first + i == 7 ? 1 : 0));
      if (slip != Slip::Shared || i != 2) shared.items[i] = own(i);
    });
    block.each_padded([&](int i) {
      if (slip == Slip::Edge && first + i == 13) own(i) = x(first + i);
      if (slip == Slip::OtherThread && i == 5) own(i) += own(4);
    });
    const float sent =
        slip == Slip::BetweenPhases ? own(3) : block.broadcast(own, slip == Slip::Source ? 8 : 0);
    block.each([&](int i) {
      if (slip != Slip::Store || i != 1) y(first + i) = shared.items[i] + sent;
    });
  }
};

std::vector<float> copy(trine::Mode mode, Slip slip) {
  trine::Array<float> x(std::vector<float>(13, 1.0F), "speed");
  std::vector<float> y(13);
  trine::for_each_block(mode, Copy{slip}, x, trine::out(y));
  return y;
}

struct Arrival {
  static constexpr trine::Shape block{2, 2, 2};
  struct Shared {
    int next = 0;
  };
  TRINE_HD void operator()(auto& block, Shared& shared, auto order) const {
    block.each([&](int i, int j, int k) { order(i, j, k) = trine::atomic_add(shared.next, 1); });
  }
};

struct TwoOfThree {
  static constexpr trine::Shape block{2};
  TRINE_HD void operator()(auto& block, auto rows) const {
    block.each([&](int i) { rows(block.origin(0) + i)[0] = 1; });
    block.each([&](int i) { rows(block.origin(0) + i)[2] = 3; });
  }
};

}  // namespace

TEST_MODES("a sound routine passes the checks") {
  CHECK(copy(mode, Slip::None) == std::vector<float>(13, 2.0F));
}

TEST_MODES("a missed store leaves poison, in an output and in shared memory") {
  const std::vector<float> unstored = copy(mode, Slip::Store), unshared = copy(mode, Slip::Shared);
  for (int i = 0; i < 13; ++i) {
    CHECK(std::isnan(unstored[i]) == (i % 8 == 1));
    CHECK(std::isnan(unshared[i]) == (i % 8 == 2));
  }
}

TEST_MODES("an output row is poisoned once, not in every phase") {
  std::vector<float> x(9);
  trine::for_each_block(mode, TwoOfThree{}, trine::out(trine::rows(trine::shaped(x, 3, 3))));
  CHECK(support::same_bits(x, std::vector<float>{1, NAN, 3, 1, NAN, 3, 1, NAN, 3}));
}

TEST_MODES("an element of another block, or beyond the edge, is an error") {
  CHECK_ERROR(OutOfRange, "index 8 of Array \"speed\" is outside the block that starts at 0",
              copy(mode, Slip::Neighbour));
  CHECK_ERROR(OutOfRange, "index 13 of Array \"speed\" is outside the block that starts at 8",
              copy(mode, Slip::Edge));
}

TEST_MODES("a per_thread value is for its own thread alone") {
  CHECK_ERROR(OutOfRange, "thread 4 was used by thread 5", copy(mode, Slip::OtherThread));
  CHECK_ERROR(OutOfRange, "thread 3 was used between phases", copy(mode, Slip::BetweenPhases));
  CHECK_ERROR(OutOfRange, "index 8 is outside the block", copy(mode, Slip::Source));
}

TEST_CPU_MODES("the threads of a phase run backwards") {
  std::vector<int> order(8);
  trine::for_each_block(mode, Arrival{}, trine::out(trine::shaped(order, 2, 2, 2)));
  CHECK(order == std::vector{7, 6, 5, 4, 3, 2, 1, 0});
}
