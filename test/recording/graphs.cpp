// The edges of a recording's graph, and failures injected into its replay.
#include <vector>

#include "recording/edges.hpp"
#include "support/check.hpp"
#include "support/routines.hpp"
#include "support/stand_in.hpp"

using machine::Cell;
using machine::Mix;
using trine::Array;
using trine::Index;
using trine::detail::Touch;

TEST_CASE("steps are ordered by conflicts alone, and no edge is implied by others") {
  const auto read = [](Index first, Index last) {
    return Touch{nullptr, {first, last}, false, false};
  };
  const auto write = [](Index first, Index last) {
    return Touch{nullptr, {first, last}, true, true};
  };
  trine::detail::EdgeFinder finder;
  const auto add = [&](const std::vector<Touch>& touches) { finder.add_step(touches, false); };
  add({write(0, 10)});
  add({read(0, 10), write(10, 20)});
  add({read(0, 10), write(20, 30)});
  add({write(30, 40)});
  add({write(5, 6)});
  finder.add_step({}, true);
  add({read(90, 100)});
  CHECK(finder.edges() == trine::detail::Edges{{}, {0}, {0}, {}, {2, 1}, {4, 3}, {5}});
}

TEST_CASE("a device failure at any point of a replay leaves no wrong data") {
  const auto x = support::random_vector(3000, Cell{0}, Cell{999}, 1);
  std::vector<Cell> expected;
  for (const Cell value : x) expected.push_back(Mix{2}(Mix{1}(value)));
  for (const bool two_devices : {false, true}) {
    bool finished = false;
    int errors = 0;
    for (Index failing = 0; !finished; ++failing) {
      const support::StandIn card;
      const trine::Executor where = two_devices
                                        ? support::on_stand_ins({&card, &card}, {.threads = 1})
                                        : support::on_stand_ins({&card}, {.threads = 1});
      const Array<Cell> input(x);
      Array<Cell> result(x.size());
      const trine::Recording step = trine::record(where, [&] {
        Array<Cell> middle(x.size());
        trine::transform(where, Mix{1}, input, trine::out(middle));
        trine::transform(where, Mix{2}, middle, trine::out(result));
      });
      card->fail_after(failing);
      bool failed = false;
      try {
        step.replay();
      } catch (const trine::Error&) {
        failed = true;
        ++errors;
      }
      finished = card->failure_is_pending();
      card->fail_after(-1);
      CHECK(input.to_vector() == x);
      if (failed) step.replay();
      CHECK(result.to_vector() == expected);
    }
    CHECK(errors > 0);
  }
}

TEST_CASE("a replay on one device is one launch") {
  const support::StandIn card;
  const trine::Executor where = support::on_stand_ins({&card});
  Array<Cell> a(100);
  Array<Cell> b(100);
  const trine::Recording step = trine::record(where, [&] {
    trine::transform(where, Mix{1}, a, trine::out(b));
    trine::transform(where, Mix{1}, b, trine::out(a));
  });
  step.replay(5);
  CHECK(card->launches() == 1);
}
