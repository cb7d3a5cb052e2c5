// A replay gives what the calls themselves give, wherever it runs.
#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>
#include <trine/sort.hpp>
#include <vector>

#include "support/modes.hpp"
#include "support/routines.hpp"
#include "support/stand_in.hpp"

using machine::Cell;
using machine::Mix;
using trine::Array;
using trine::Executor;
using trine::Index;
using trine::inout;
using trine::Mode;
using trine::out;
using trine::Recording;
using trine::whole;

namespace {

// The mode itself, one graph, and every way of replaying call by call.
std::vector<Executor> executors(Mode mode) {
  std::vector<Executor> all = support::split_executors(mode, 1 << 16);
  all.emplace_back(mode);
  all.push_back(support::gpu_or_stand_in(mode));
  return all;
}

std::vector<Cell> cells(std::size_t count, std::uint64_t seed) {
  return support::random_vector(count, Cell{0}, Cell{999}, seed);
}

struct Relax {
  TRINE_HD float operator()(float x, trine::View<const float> total) const {
    return x * 0.75F + total[0] * 1e-6F;
  }
};

struct CountDown {
  TRINE_HD void operator()(int& left, std::int64_t& go) const {
    go = --left > 0 ? std::int64_t{1} << 40 : 0;
  }
};

}  // namespace

TEST_MODES("recording runs nothing, and each replay makes the calls with their old values") {
  for (const Executor& where : executors(mode)) {
    std::vector<Cell> expected = cells(20'000, 1);
    const auto x = cells(20'000, 2);
    const Array<Cell> input(x);
    Array<Cell> total(expected);
    Mix mix{7};
    const Recording step =
        trine::record(where, [&] { trine::for_each(where, mix, input, inout(total)); });
    mix.salt = 8;
    CHECK(total.to_vector() == expected);
    step.replay();
    step.replay(0);
    step.replay(3);
    for (std::size_t i = 0; i < x.size(); ++i) expected[i] += 4 * Mix{7}(x[i]);
    CHECK(total.to_vector() == expected);
  }
}

TEST_MODES("a replay of random calls on slices matches a model, among other calls") {
  constexpr Index count = 5000;
  constexpr std::size_t array_count = 6;
  struct Call {
    std::size_t from, to;
    Index from_first, to_first, size;
    Mix mix;
    bool adds;
  };
  std::mt19937 random(11);
  const auto below = [&](Index bound) { return static_cast<Index>(random()) % bound; };
  for (int round = 0; round < 4; ++round) {
    for (const Executor& where : executors(mode)) {
      std::vector<std::vector<Cell>> model;
      std::vector<Array<Cell>> arrays;
      for (std::size_t k = 0; k < array_count; ++k)
        arrays.emplace_back(model.emplace_back(cells(count, k)));
      std::vector<Call> calls(25);
      for (Call& call : calls) {
        call.from = random() % array_count;
        call.to = (call.from + 1 + random() % (array_count - 1)) % array_count;
        call.size = below(3) == 0 ? count : below(count);
        call.from_first = below(count - call.size + 1);
        call.to_first = below(count - call.size + 1);
        call.mix = {static_cast<Cell>(random())};
        call.adds = below(2) == 0;
      }
      const auto make = [&](trine::Where on, const Call& call) {
        const auto from = trine::slice(arrays[call.from], call.from_first, call.size);
        const auto to = trine::slice(arrays[call.to], call.to_first, call.size);
        if (call.adds) return trine::for_each(on, call.mix, from, inout(to));
        trine::transform(on, call.mix, from, out(to));
      };
      const auto apply_to_model = [&](const Call& call) {
        for (Index i = 0; i < call.size; ++i) {
          Cell& to = model[call.to].data()[call.to_first + i];
          to = (call.adds ? to : 0) + call.mix(model[call.from].data()[call.from_first + i]);
        }
      };
      const Recording step = trine::record(where, [&] {
        for (const Call& call : calls) make(where, call);
      });
      for (std::size_t run = 0; run < 3; ++run) {
        step.replay(2);
        for (int twice = 0; twice < 2; ++twice) std::ranges::for_each(calls, apply_to_model);
        make(run == 0 ? trine::Where(where) : Mode::SingleCpu, calls[run]);
        apply_to_model(calls[run]);
      }
      for (std::size_t k = 0; k < array_count; ++k) CHECK(arrays[k].to_vector() == model[k]);
    }
  }
}

TEST_MODES("reductions, scans, sorts and histograms replay with the bits of plain calls") {
  constexpr Index count = 60'000;
  struct State {
    Array<float> x{support::random_vector(count, -1.0F, 1.0F, 3)};
    Array<float> running{count};
    Array<float> total{1};
    Array<float> least{1};
    Array<float> row_sums{count / 100};
    Array<std::int64_t> counts;

    void step(trine::Where where) {
      trine::sum(where, x, trine::into(total));
      trine::min(where, x, trine::into(least));
      Array<float> relaxed(count);
      trine::transform(where, Relax{}, x, whole(total), out(relaxed));
      trine::inclusive_scan(where, trine::Plus{}, relaxed, out(running));
      trine::reduce_axis(where, trine::Plus{}, 0.5F, 1, trine::shaped(running, count / 100, 100),
                         out(row_sums));
      counts = trine::histogram(where, trine::Bins(16, -1.0F, 1.0F), relaxed);
      trine::sort(where, inout(relaxed));
      trine::copy(where, relaxed, out(x));
    }
  };
  State plain;
  for (int run = 0; run < 3; ++run) plain.step(Mode::SingleCpu);
  CHECK(std::ranges::is_sorted(plain.x.to_vector()));
  for (const Executor& where : {Executor(mode), support::gpu_or_stand_in(mode),
                                support::gpu_or_stand_in(mode, {.devices = {0, 0}})}) {
    State replayed;
    trine::record(where, [&] { replayed.step(where); }).replay(3);
    for (const auto member :
         {&State::x, &State::running, &State::total, &State::least, &State::row_sums})
      CHECK(support::same_bits((replayed.*member).to_vector(), (plain.*member).to_vector()));
    CHECK(replayed.counts.to_vector() == plain.counts.to_vector());
  }
}

TEST_MODES("an Array made in the body starts each run as zeros") {
  for (const Executor& where : executors(mode)) {
    const auto x = cells(3000, 4);
    const Array<Cell> input(x);
    Array<Cell> result(3000);
    const Recording step = trine::record(where, [&] {
      Array<Cell> total(3000);
      trine::for_each(where, Mix{1}, input, inout(total));
      trine::copy(where, total, out(result));
    });
    step.replay(3);
    std::vector<Cell> expected(3000);
    std::ranges::transform(x, expected.begin(), [](Cell value) { return Mix{1}(value); });
    CHECK(result.to_vector() == expected);
  }
}

TEST_MODES("a recording outlives its Arrays and its executor, and takes lambdas and host ranges") {
  std::vector<Cell> result(100);
  Recording step;
  {
    const Executor where = support::gpu_or_stand_in(mode);
    const Array<Cell> input(std::vector<Cell>(100, 5));
    const Cell factor = 3;
    const auto scale = TRINE_LAMBDA((Cell value) { return value * factor; });
    step = trine::record(where, [&] { trine::transform(where, scale, input, out(result)); });
  }
  step.replay();
  CHECK(result == std::vector<Cell>(100, 15));
}

TEST_MODES("replay_while tests before each run, and stops at the limit") {
  for (const Executor& where : executors(mode)) {
    Array<int> left(std::vector{9});
    Array<std::int64_t> go(1);
    const Recording step =
        trine::record(where, [&] { trine::for_each(where, CountDown{}, inout(left), out(go)); });
    CHECK(step.replay_while(go, 100) == 0);
    go.write()[0] = -1;
    CHECK(step.replay_while(go, 0) == 0);
    CHECK(step.replay_while(go, 4) == 4);
    CHECK(step.replay_while(go, 100) == 5);
    CHECK(left.read()[0] == 0);
    Array<bool> always(1);
    always.write()[0] = true;
    CHECK(step.replay_while(always, 2) == 2);
    CHECK(left.read()[0] == -2);
  }
}

TEST_MODES("a bad index in a replay is reported, and a later replay is whole") {
  for (const Executor& where : {Executor(mode), support::gpu_or_stand_in(mode)}) {
    const Array<Cell> table(std::vector<Cell>{4, 5, 6});
    Array<int> indices(std::vector{2, 7});
    Array<Cell> result(2);
    const Recording step =
        trine::record(where, [&] { trine::gather(where, indices, table, out(result)); });
    CHECK_ERROR(OutOfRange, "7", step.replay(), trine::wait(where));
    indices.write()[1] = 0;
    step.replay();
    CHECK(result.to_vector() == std::vector<Cell>{6, 4});
  }
}

TEST_GPU("a replay is one launch and moves nothing, even after its Arrays were spilled") {
  const Executor where(mode, {.memory_limit = 4 << 20});
  const Array<Cell> input(std::vector<Cell>(300'000, 1));
  Array<Cell> total(300'000);
  const Recording step = trine::record(where, [&] {
    for (int call = 0; call < 10; ++call) trine::for_each(where, Mix{0}, input, inout(total));
  });
  step.replay();
  Array<Cell> crowd(1'000'000);
  trine::fill(where, Cell{1}, out(crowd));
  step.replay();
  const machine::Traffic traffic;
  const auto launches = trine::stats().kernel_launches;
  step.replay();
  CHECK(trine::stats().kernel_launches == launches + 1);
  CHECK(traffic.all() == 0);
  CHECK(total.to_vector() == std::vector<Cell>(300'000, 30 * Mix{0}(1)));
}
