// TRINE_COMPARE=1, which the build sets for this program, in the CPU modes and on the stand-in.
#include <bit>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <trine/sort.hpp>
#include <vector>

#include "runtime/environment.hpp"
#include "support/modes.hpp"
#include "support/stand_in.hpp"

using trine::Array;
using trine::Executor;
using trine::Index;
using trine::indices;
using trine::inout;
using trine::out;

namespace {

bool is_reference() { return trine::detail::ReferenceRun::is_active(); }

// Goes wrong at one value, and not in the reference run, as a miscompiled routine might.
struct Slip {
  int at;
  [[nodiscard]] int error(int value) const { return value == at && !is_reference() ? 1 : 0; }
  int operator()(int value) const { return value + error(value); }
  int operator()(int left, int right) const { return left + right + error(right) + error(left); }
};

struct SlipOrder {
  Slip slip;
  bool operator()(int a, int b) const { return slip(a) + slip.error(a) < slip(b) + slip.error(b); }
};

struct Padded {
  char tag;
  double value;
  float weight;
};

struct SkipLast {
  static constexpr trine::Shape block{8};
  void operator()(auto& threads, trine::BlockView<int> y) const {
    threads.each([&](int t) {
      if (const Index i = threads.origin(0) + t; i < 15) y(i) = 1;
    });
  }
};

std::vector<Executor> all_ways(trine::Mode mode) {
  std::vector<Executor> ways = support::split_executors(mode, 64 << 10);
  ways.emplace_back(mode);
  ways.push_back(support::gpu_or_stand_in(mode));
  return ways;
}

}  // namespace

TEST_CPU_MODES("each kind of job passes when it is right, and names its first difference") {
  constexpr int count = 30000;
  constexpr int bad = 20001;
  std::vector<int> x(count);
  std::vector<int> keys(count);
  for (int i = 0; i < count; ++i) {
    x[i] = i == bad ? -7 : 2 * (i % 50);
    keys[i] = i / 100;
  }
  for (const Executor& where : all_ways(mode)) {
    Array<int> y(count, "y");
    Array<std::int64_t> total(1, "total");
    const auto grid = trine::slice(trine::shaped(y, 300, 100), {100, 0}, {200, 9});
    const auto box = trine::slice(trine::shaped(x, 300, 100), {100, 0}, {200, 9});
    const auto passes_and_fails = [&](const char* message, const auto& call) {
      call(Slip{-1});
      CHECK_ERROR(DifferentBits, message, call(Slip{-7}));
    };
    passes_and_fails("argument 2 (\"y\") at index 20001 is -6 against -7. The usual causes",
                     [&](Slip slip) { trine::transform(where, slip, x, out(y)); });
    passes_and_fails("Slip differs between",
                     [&](Slip slip) { trine::transform(where, slip, x, out(y)); });
    passes_and_fails("at index (100, 1) is",
                     [&](Slip slip) { trine::transform(where, slip, box, out(grid)); });
    passes_and_fails("the result is 1469992 against 1469991",
                     [&](Slip slip) { trine::sum(where, slip, x); });
    passes_and_fails("argument 2 (\"total\") at index 0",
                     [&](Slip slip) { trine::sum(where, slip, x, trine::into(total)); });
    passes_and_fails("inclusive_scan with",
                     [&](Slip slip) { trine::inclusive_scan(where, slip, x, out(y)); });
    passes_and_fails("the result at index 200 is",
                     [&](Slip slip) { (void)trine::reduce_by_key(where, slip, keys, x); });
    passes_and_fails("the result has 29399 elements against 29400", [&](Slip slip) {
      (void)trine::copy_if(
          where, [slip](int value) { return value == -7 ? slip(value) == -7 : value > 0; }, x);
      if (slip.at == -1)
        CHECK(trine::histogram(where, trine::Bins{2, 0, 100}, x).read()[1] == 15000);
    });
  }
  std::vector<int> few{3, 1, 2};
  trine::sort(mode, SlipOrder{{-1}}, inout(few));
  CHECK_ERROR(DifferentBits, "at index 0 is 2 against 1",
              trine::sort(mode, SlipOrder{{1}}, inout(few)));
}

TEST_CPU_MODES("the reference runs on the baseline target, and moves and counts nothing") {
  const auto target = [](Index) { return static_cast<int>(trine::detail::cpu_target()); };
  Array<int> y(9);
  if (target(0) != 0)
    CHECK_ERROR(DifferentBits, "against 0", trine::transform(mode, target, indices(9), out(y)));

  const Executor gpu = support::gpu_or_stand_in(mode);
  const trine::Stats before = trine::stats();
  Array<int> zeros(9);
  trine::transform(gpu, Slip{-1}, zeros, out(y));
  trine::transform(gpu, Slip{-1}, y, out(y));
  CHECK(trine::stats().bytes_to_device == before.bytes_to_device);
  CHECK(trine::stats().bytes_to_host == before.bytes_to_host);
}

TEST_CPU_MODES("an out that is not assigned is found") {
  constexpr const char* message = "until it is assigned";
  std::vector<int> y(16);
  const auto some = [](Index i, int& cell) {
    if (i != 5) cell = 0;
  };
  CHECK_ERROR(DifferentBits, "index 5 is 0 against",
              trine::for_each(mode, some, indices(16), out(y)));
  const auto first = [](trine::View<int> row) { row[0] = 1; };
  CHECK_ERROR(DifferentBits, message,
              trine::for_each(mode, first, out(trine::rows(trine::shaped(y, 8, 2)))));
  CHECK_ERROR(DifferentBits, "index 15", trine::for_each_block(mode, SkipLast{}, out(y)));
  Array<Padded> records(3);
  const auto partly = [](Padded& record) { record.tag = static_cast<char>(record.value = 1); };
  CHECK_ERROR(DifferentBits, "at byte 16 of the element",
              trine::for_each(mode, partly, out(records)));
}

TEST_CPU_MODES("races and floating-point atomics are found, and integer atomics pass") {
  std::vector<float> cell(1);
  const auto update = [](Index i, bool adds, trine::View<float> all) {
    if (adds) trine::atomic_add(all[0], i == 0 ? 0x1p24F : 1.F);
    if (!adds) all[0] = static_cast<float>(i);
  };
  const Executor one{mode, {.threads = 1}};
  for (const bool adds : {false, true}) {
    cell[0] = 0;
    CHECK_ERROR(DifferentBits, "a race",
                trine::for_each(one, update, indices(8), adds, inout(trine::whole(cell))));
  }
  std::vector<int> counts(3);
  const auto tally = [](Index i, trine::View<int> all) { trine::atomic_add(all[i % 3], 1); };
  trine::for_each(mode, tally, indices(30000), inout(trine::whole(counts)));
  CHECK(counts == std::vector(3, 10000));
}

TEST_CPU_MODES("NaNs are equal and padding is ignored, but a zero's sign counts") {
  const auto make = [](Index i, Padded& record) {
    std::memset(&record, is_reference() ? 1 : 2, sizeof record);
    const double nan = std::numeric_limits<double>::quiet_NaN();
    record.tag = 'a';
    record.value = is_reference() ? -nan : nan;
    record.weight = std::bit_cast<float>(is_reference() ? 0xffc00000 : 0x7fffffffU);
    if (i == 4) record.weight = is_reference() ? 0.F : -0.F;
  };
  Array<Padded> records(5);
  CHECK_ERROR(DifferentBits, "at index 4 is 0x80000000 (-0 as a float",
              trine::for_each(mode, make, indices(5), out(records)));
  std::vector<float> y(2);
  const auto payload = [](Index) {
    return std::bit_cast<float>(0x7fc00001 + (is_reference() ? 1 : 0));
  };
  trine::transform(mode, payload, indices(2), out(y));
  CHECK(std::bit_cast<int>(y[1]) == 0x7fc00001);
}

TEST_CPU_MODES("a routine's exception reaches the caller, and a routine may call Trine") {
  std::vector<int> y(4);
  const auto act = [&](Index i, int thrower) {
    if (thrower == (is_reference() ? 1 : 2) || thrower == 3) throw std::domain_error("no");
    return static_cast<int>(
        trine::sum(trine::Mode::SingleCpu, Slip{-1}, std::vector{1, static_cast<int>(i)}));
  };
  trine::transform(mode, act, indices(4), 0, out(y));
  CHECK(y == std::vector{1, 2, 3, 4});
  CHECK_ERROR(DifferentBits, "only the one core threw \"no\"",
              trine::transform(mode, act, indices(4), 1, out(y)));
  CHECK_THROWS_AS(trine::transform(mode, act, indices(4), 3, out(y)), std::domain_error);
}

TEST_CASE("a device_span is compared") {
  const support::StandIn card;
  const Executor gpu = support::on_stand_ins({&card});
  const auto span = trine::device_span(reinterpret_cast<int*>(card->allocate(12)), 3);
  trine::transform(gpu, Slip{-1}, std::vector{1, 2, 3}, out(span));
  trine::transform(gpu, Slip{-1}, span, out(span));
  CHECK_ERROR(DifferentBits, "index 1 is 3 against 2",
              trine::transform(gpu, Slip{2}, span, out(span)));
  CHECK_ERROR(InvalidArgument, "device_span", trine::sum(trine::Mode::SingleCpu, Slip{-1}, span));
}

TEST_CPU_MODES("a routine that depends on its neighbouring lanes is found") {
  std::vector<int> x(100000, 9);
  x[50001] = 1;
  const auto halve = [&](bool guarded) {
    std::vector<int> y(x.size());
    const auto routine = [guarded](auto n) {
      while (trine::any(n > 1)) n = trine::select(n > 1 || !guarded, n / 2, n);
      return n;
    };
    trine::transform(mode, trine::in_lanes(routine), x, out(y));
    return y;
  };
  CHECK(halve(true) == std::vector(x.size(), 1));
  CHECK_ERROR(DifferentBits, "other lanes", halve(false));
}
