// What a body may not do. Each refusal runs nothing, and leaves the data whole.
#include <memory>
#include <utility>
#include <vector>

#include "support/modes.hpp"
#include "support/routines.hpp"
#include "support/stand_in.hpp"

using machine::Cell;
using machine::Mix;
using trine::Array;
using trine::out;

namespace {

struct Owner {
  std::vector<std::unique_ptr<Cell>> owned;
  void operator()(Cell& value) const { value = static_cast<Cell>(owned.size()); }
};

}  // namespace

TEST_CPU_MODES("a body that a replay could not repeat is refused") {
  for (const trine::Executor& where : {trine::Executor(mode), support::gpu_or_stand_in(mode)}) {
    const std::vector<Cell> ones(10, 1);
    const std::vector<Cell> twos(10, 2);
    Array<Cell> a(ones, "a");
    Array<Cell> b(twos, "b");
    Array<int> go(1);
    const trine::Recording other = trine::record(where, [] {});
    const auto with = [&](const auto& action) {
      return trine::record(where, [&] {
        trine::transform(where, Mix{1}, a, out(b));
        (void)action();
      });
    };
    const auto refuses = [&](const char* part, const auto& action) {
      CHECK_ERROR(InvalidArgument, part, with(action));
      CHECK(a.to_vector() == ones);
      CHECK(b.to_vector() == twos);
    };
    refuses("into(s)", [&] { return trine::sum(where, a); });
    refuses("opens a view", [&] { return a.read(); });
    refuses("opens a view", [&] { return b.to_vector(); });
    refuses("from a vector", [&] { return Array<Cell>(std::vector<Cell>(3)); });
    refuses("device pointer", [&] { return b.device_read(where); });
    refuses("another mode or executor", [&] { trine::transform(mode, Mix{1}, a, out(b)); });
    refuses("swapped", [&] { std::swap(a, b); });
    refuses("Array \"a\" swapped or replaced", [&] { a = Array<Cell>(3); });
    refuses("calls record", [&] { return trine::record(where, [] {}); });
    refuses("replay_while", [&] { return other.replay_while(go, 1); });
    refuses("not trivially copyable", [&] { trine::for_each(where, Owner{}, out(a)); });
    CHECK_ERROR(Overlap, "overlaps", with([&] {
                  trine::transform(where, Mix{1}, trine::slice(a, 0, 5),
                                   out(trine::slice(a, 1, 5)));
                }));
  }
}

TEST_CPU_MODES("a body may swap Arrays back, and may replay another recording") {
  Array<Cell> a(std::vector<Cell>{1});
  Array<Cell> b(1);
  const trine::Recording two_steps = trine::record(mode, [&] {
    for (int step = 0; step < 2; ++step) {
      trine::transform(mode, Mix{1}, a, out(b));
      std::swap(a, b);
    }
  });
  const trine::Recording four_steps = trine::record(mode, [&] { two_steps.replay(2); });
  CHECK(a.read()[0] == 1);
  four_steps.replay(2);
  Cell expected = 1;
  for (int step = 0; step < 8; ++step) expected = Mix{1}(expected);
  CHECK(a.read()[0] == expected);
}

TEST_CPU_MODES("a replay refuses bad arguments and a live view") {
  const trine::Executor where = support::gpu_or_stand_in(mode);
  Array<Cell> a(4, "a");
  const trine::Recording step = trine::record(where, [&] { trine::fill(where, Cell{1}, out(a)); });
  CHECK_ERROR(InvalidArgument, "negative", step.replay(-1));
  CHECK_ERROR(InvalidArgument, "no elements", step.replay_while(Array<int>(), 1));
  CHECK_ERROR(InvalidArgument, "not made by record", trine::Recording().replay());
  const auto view = a.read();
  CHECK_ERROR(Busy, "\"a\"", step.replay());
}
