// Failures injected through the stand-in, and its count of memory.
#include <algorithm>
#include <stdexcept>
#include <vector>

#include "support/check.hpp"
#include "support/routines.hpp"
#include "support/stand_in.hpp"

using machine::Cell;
using machine::Mix;
using support::on_stand_ins;
using support::StandIn;
using trine::Array;
using trine::Executor;
using trine::Index;
using trine::out;

namespace {

constexpr Index count = 6000;

struct Lookup {
  Cell operator()(Cell a, Cell b, trine::View<const Cell> table, Cell& copy) const {
    copy = a;
    return Mix{b}(a, table);
  }
};

// Runs a call whose `failing`-th device operation fails. Returns false if it had fewer.
bool survives_failure(trine::ExecutorOptions options, bool on_user_memory, Index failing) {
  options.threads = 1;
  const StandIn card;
  const Executor executor = on_stand_ins({&card, &card}, options);
  const auto a = support::random_vector(count, Cell{0}, Cell{999}, 1);
  const auto b = support::random_vector(count, Cell{0}, Cell{999}, 2);
  const auto table = support::random_vector(100, Cell{0}, Cell{999}, 3);
  std::vector<Cell> expected(count);
  for (std::size_t i = 0; i < count; ++i) expected[i] = table[a[i] % 100] + b[i];
  bool failed = false;
  {
    const Array<Cell> on_host(a);
    Array<Cell> on_device(count);
    trine::transform(on_stand_ins({&card}), std::identity{}, b, out(on_device));
    trine::transform(on_stand_ins({&card}), std::identity{}, on_device, out(on_device));
    Array<Cell> copy(count, "copy");
    Array<Cell> result(count, "result");
    const auto call = [&] {
      const auto first =
          on_user_memory ? trine::slice(a, 0, count) : trine::slice(on_host, 0, count);
      trine::transform(executor, Lookup{}, first, on_device, trine::whole(table), out(copy),
                       out(result));
    };

    card->fail_after(failing);
    try {
      call();
    } catch (const trine::Error&) {
      failed = true;
    }
    CHECK(failed != card->failure_is_pending());
    card->fail_after(-1);

    CHECK(on_host.to_vector() == a);
    CHECK(on_device.to_vector() == b);
    try {
      CHECK(result.to_vector() == (failed ? std::vector<Cell>(count) : expected));
    } catch (const trine::Error& error) {
      CHECK((failed && error.code() == trine::ErrorCode::Incomplete));
      CHECK_ERROR(Incomplete, "\"copy\"", trine::sum(executor, copy));
    }
    call();
    CHECK(result.to_vector() == expected);
    CHECK(copy.to_vector() == a);
  }
  trine::release_cached_memory();
  CHECK(card->held_bytes() == 0);
  return failed;
}

}  // namespace

TEST_CASE("each allocation, copy and launch of a split call fails in turn") {
  const trine::ExecutorOptions resident;
  const trine::ExecutorOptions streamed{.memory_limit = 32 << 10};
  for (const auto& options : {resident, streamed}) {
    for (const bool on_user_memory : {false, true}) {
      Index failing = 0;
      while (survives_failure(options, on_user_memory, failing)) ++failing;
      CHECK(failing > 10);
    }
  }
}

TEST_CASE("a routine that throws leaves no stale element readable") {
  const StandIn card;
  Array<Cell> a(count);
  trine::transform(on_stand_ins({&card}), Mix{1}, a, out(a));
  const auto refuse = [](Index i) -> Cell { return i == 5 ? throw std::domain_error("no") : 0; };
  CHECK_THROWS_AS(trine::transform(trine::Mode::SingleCpu, refuse, trine::indices(count), out(a)),
                  std::domain_error);
  CHECK_ERROR(Incomplete, "incomplete", a.read());
}

TEST_CASE("a failure that one argument brings to light stops the next from being read") {
  const StandIn card;
  const Executor gpu = on_stand_ins({&card});
  const Array<Cell> source(std::vector<Cell>{5, 6});
  Array<Cell> pair(2);
  trine::gather(gpu, Array<int>(std::vector{1, 9}), source, out(pair));
  CHECK_ERROR(OutOfRange, "index 9", trine::wait(gpu));
  const auto assign = [](Cell& to, Cell from) { to = from; };
  CHECK_ERROR(Incomplete, "index 9",
              trine::for_each(gpu, assign, out(slice(pair, 0, 1)), slice(pair, 1, 1)));
}

TEST_CASE("a call on resident Arrays whose launch fails leaves them as they were") {
  const StandIn card;
  const Executor gpu = on_stand_ins({&card});
  Array<Cell> a(10);
  trine::fill(gpu, 7, out(a));
  card->fail_after(0);
  CHECK_THROWS_AS(trine::transform(gpu, Mix{1}, a, out(a)), trine::Error);
  CHECK(trine::sum(gpu, a) == 70);
}

TEST_CASE("the limit is never passed, and a repeated call allocates nothing") {
  const StandIn card;
  const Executor small = on_stand_ins({&card}, {.memory_limit = 100'000});
  Array<Cell> large(400'000);
  Array<Cell> little(5000);
  std::vector<Cell> user(400'000);
  const auto work = [&] {
    trine::transform(small, Mix{1}, little, out(little));
    trine::transform(small, Mix{1}, large, out(user));
  };
  work();
  work();
  const Index allocations = card->allocations();
  for (int i = 0; i < 3; ++i) trine::transform(small, Mix{1}, large, out(user));
  CHECK(card->allocations() == allocations);
  CHECK(card->peak_bytes() <= 100'000);
  CHECK(std::ranges::count(user, 1) == 400'000);
}

TEST_CASE("with no limit, a call uses what the device has free") {
  const StandIn card(1 << 20);
  std::byte* taken = card->allocate(700 << 10);
  Array<Cell> a(100'000);
  trine::transform(on_stand_ins({&card}), Mix{1}, a, out(a));
  CHECK(std::ranges::count(a.read(), 1) == 100'000);
  card->release(taken);
}

TEST_CASE("a call that scatters runs in one memory") {
  const StandIn first;
  const StandIn second;
  std::vector<Cell> counts(10);
  const auto tally = [](Index i, trine::View<Cell> all) { ++all(i % 10); };
  trine::for_each(on_stand_ins({&first, &second}, {.use_cpu = true}), tally, trine::indices(1000),
                  trine::inout(trine::whole(counts)));
  CHECK(counts == std::vector<Cell>(10, 100));
  CHECK(second->launches() == 0);
}
