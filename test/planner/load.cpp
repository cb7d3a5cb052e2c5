// The planner's promises under load: traffic, room and fairness.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <fstream>
#include <numeric>
#include <thread>
#include <vector>

#include "runtime/fair_lock.hpp"
#include "support/layouts.hpp"
#include "support/modes.hpp"
#include "support/stand_in.hpp"

using machine::Cell;
using machine::Mix;
using machine::Traffic;
using support::gpu_or_stand_in;
using support::Random;
using trine::Array;
using trine::Edge;
using trine::Executor;
using trine::Index;
using trine::Mode;
using trine::out;
using trine::shaped;
using trine::slice;

namespace {

std::vector<Cell> cells(Index count, std::uint64_t seed = 1) {
  return support::random_vector(count, Cell{0}, ~Cell{0}, seed);
}

std::uint64_t total_of(const std::vector<Cell>& values) {
  return std::accumulate(values.begin(), values.end(), std::uint64_t{0});
}

struct FarRows {
  TRINE_HD Cell operator()(trine::Window<Cell, 2> near) const {
    return 3 * near(-near.radius(0), 0) + near(near.radius(0), 0);
  }
};

// Runs the stencil on a vector, checks it, and returns how many times its input was uploaded.
double uploads_of_stencil(const Executor& gpu, Index rows, Index columns, Index radius,
                          bool wraps) {
  const auto x = cells(rows * columns);
  std::vector<Cell> y(x.size());
  std::vector<Cell> expected(x.size());
  const auto at = [&](Index row, Index column) {
    row = wraps ? (row % rows + rows) % rows : std::clamp(row, Index{0}, rows - 1);
    return x[row * columns + column];
  };
  for (Index i = 0; i < rows * columns; ++i)
    expected[i] = 3 * at(i / columns - radius, i % columns) + at(i / columns + radius, i % columns);
  const Traffic traffic;
  trine::transform(gpu, FarRows{},
                   trine::around(shaped(x, rows, columns), {radius, 0},
                                 wraps ? Edge(Edge::Wrap) : Edge(Edge::Clamp)),
                   out(shaped(y, rows, columns)));
  CHECK(y == expected);
  return static_cast<double>(traffic.up()) / static_cast<double>(x.size() * sizeof(Cell));
}

// Leaves idle Arrays and cached blocks, some a little larger than `bytes`.
std::vector<Array<Cell>> leave_history(const Executor& gpu, Index bytes, Random& random) {
  std::vector<Array<Cell>> kept;
  for (int i = random.between(1, 5); i > 0; --i) {
    Array<Cell> array(bytes / 4 * random.between(Index{30}, Index{112}) / 100 + 1);
    trine::fill(gpu, 1U, out(array));
    if (random.between(0, 2) == 0) kept.push_back(std::move(array));
  }
  return kept;
}

double resident_mebibytes() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages / 256;
}

// One thread's share of the soak. Returns whether the results were right.
bool mixed_calls(const std::vector<Executor>& executors, const Array<Cell>& table, Random& random) {
  const auto any = [&]() -> const Executor& {
    return executors[random.between(std::size_t{0}, executors.size() - 1)];
  };
  const support::Extents<2> extents{random.between(1, 90), random.between(1, 40)};
  support::Pool pool(support::volume(extents) * support::RandomView<2>::most_growth, random);
  const support::RandomView<2> view(pool, extents, random);
  const Mix mix{static_cast<Cell>(random.bits())};
  auto model = view.dense();
  std::ranges::transform(model, model.begin(), mix);
  view.expect(model);
  trine::transform(any(), mix, view.data, out(view.data));
  bool right = trine::sum(any(), view.data) == total_of(model) && pool.agrees();

  model = cells(random.between(1, 60'000), random.bits());
  Array<Cell> a(model);
  const Executor& where = any();
  trine::record(where, [&] { trine::transform(where, mix, a, out(a)); }).replay(2);
  trine::transform(any(), mix, a, trine::whole(table), out(a));
  trine::inclusive_scan(any(), trine::Plus{}, a, out(a));
  for (Cell& each : model) each = mix(mix(each)) % 1000 + mix.salt;
  std::partial_sum(model.begin(), model.end(), model.begin());
  return right && a.to_vector() == model;
}

}  // namespace

TEST_MODES("a stencil uploads under twice its input, however wide its halo") {
  const Executor gpu = gpu_or_stand_in(mode);
  CHECK(uploads_of_stencil(gpu, 400'000, 1, 132'000, false) < 2);
  CHECK(uploads_of_stencil(gpu, 1024, 1024, 128, false) < 2);
  const Executor with_cpu = gpu_or_stand_in(mode, {.use_cpu = true});
  Random random(1);
  for (int round = 0; round < 24; ++round) {
    const Index columns = Index{1} << random.between(0, 12);
    const Index rows = random.between(200'000, 900'000) / columns;
    const Index radius = random.between(rows, 2 * rows) >> random.between(0, 6);
    CAPTURE(round);
    CHECK(uploads_of_stencil(round % 3 == 0 ? with_cpu : gpu, rows, columns, radius,
                             round % 2 == 0) < 2);
  }
}

TEST_MODES("with room for its halo twice over, a stencil uploads under three times its input") {
  Random random(2);
  for (int round = 0; round < 12; ++round) {
    const Index columns = Index{64} << random.between(0, 4);
    const Index radius = random.between(4, 60);
    const auto limit = static_cast<std::size_t>(4 * radius * columns) * sizeof(Cell);
    const Executor small = gpu_or_stand_in(mode, {.memory_limit = limit});
    const auto history = leave_history(small, static_cast<Index>(limit) / 2, random);
    CAPTURE(round);
    CHECK(uploads_of_stencil(small, random.between(100, 500), columns, radius, false) < 3);
  }
}

TEST_MODES("a scratch that fills much of the limit does not cut a call into crumbs") {
  const std::vector<float> x(120'000, 0.5F);
  for (std::size_t limit = 176 << 10; limit <= 512 << 10; limit += 16 << 10) {
    const std::uint64_t before = trine::stats().kernel_launches;
    const Executor small = gpu_or_stand_in(mode, {.memory_limit = limit});
    const auto counts = trine::histogram(small, trine::Bins{8192, 0, 1}, x).to_vector();
    CAPTURE(limit);
    CHECK(counts[4096] == 120'000);
    CHECK(trine::stats().kernel_launches - before < 100);
  }
}

TEST_MODES("a narrow box uploads its elements alone, and a broadcast row goes up once") {
  const Executor gpu = gpu_or_stand_in(mode);
  constexpr Index rows = 20'000;
  const auto x = cells(rows * 16);
  const Array<Cell, 3> array(shaped(x, rows, 4, 4));
  Random random(3);
  for (int round = 0; round < 6; ++round) {
    const Index high = random.between(1, 3);
    const Index wide = random.between(1, 3);
    std::uint64_t expected = 0;
    for (Index i = 0; i < rows * 16; ++i)
      expected += i / 4 % 4 >= 4 - high && i % 4 >= 4 - wide ? x[i] : 0;
    for (const auto& all : {shaped(x, rows, 4, 4), slice(array, 0, rows)}) {
      const Traffic traffic;
      CHECK(trine::sum(gpu, slice(all, {0, 4 - high, 4 - wide}, {rows, high, wide})) == expected);
      CHECK(traffic.up() <= rows * high * wide * sizeof(Cell));
    }
  }
  std::vector<Cell> y(16 * x.size());
  const Traffic traffic;
  trine::copy(gpu, trine::broadcast(x, 16, rows * 16), out(shaped(y, 16, rows * 16)));
  CHECK(traffic.up() == x.size() * sizeof(Cell));
  CHECK(total_of(y) == 16 * total_of(x));
}

TEST_MODES("a call whose data fits the limit succeeds, whatever ran before it") {
  Random random(4);
  for (int round = 0; round < 40; ++round) {
    CAPTURE(round);
    const Index count = 64 * random.between(20, 400);
    const Index bytes = count * Index{sizeof(Cell)};
    const auto limit = static_cast<std::size_t>(2 * bytes + random.between(Index{0}, bytes / 16));
    const Executor small = gpu_or_stand_in(mode, {.memory_limit = limit});
    const auto history =
        leave_history(round % 2 == 0 ? small : gpu_or_stand_in(mode), bytes, random);
    const Array<Cell> x(std::vector<Cell>(count, 5));
    Array<Cell> y(count);
    if (round % 3 == 0) (void)x.device_read(gpu_or_stand_in(mode));
    trine::transform(small, Mix{1}, y, trine::whole(x), out(y));
    CHECK(y.to_vector() == std::vector<Cell>(count, 6));
    CHECK(x.device_read(gpu_or_stand_in(mode, {.memory_limit = static_cast<std::size_t>(bytes)}))
              .data() != nullptr);
  }
  const Executor limited = gpu_or_stand_in(mode, {.memory_limit = 100'000'000});
  trine::release_cached_memory();
  (void)Array<Cell>(13'500'000).device_write(limited);
  const Array<Cell> x(12'100'000);
  Array<Cell> y(x.size());
  trine::transform(limited, Mix{1}, x, out(y));
  CHECK(trine::sum(limited, y) == 12'100'000);
}

TEST_MODES("the zeros of a new Array are not uploaded after the CPU has read them") {
  const Executor gpu = gpu_or_stand_in(mode);
  Array<Cell> read(1000);
  Array<Cell> written(1000);
  const Traffic traffic;
  CHECK(trine::sum(Mode::SingleCpu, read) + trine::sum(Mode::SingleCpu, written) + read.read()[5] ==
        0);
  CHECK(trine::sum(gpu, read) == 0);
  CHECK(traffic.up() == 0);
  Array<Cell> refused(1000);
  {
    const auto view = read.write();
    CHECK_ERROR(Busy, "view",
                trine::for_each(Mode::SingleCpu, Mix{1}, read, trine::inout(refused)));
  }
  CHECK(trine::sum(gpu, refused) == 0);
  trine::fill(Mode::SingleCpu, 7U, out(slice(written, 3, 1)));
  CHECK(trine::sum(gpu, written) == 7);
}

TEST_MODES("rows that are written in turn on each side are all found") {
  const Executor gpu = gpu_or_stand_in(mode);
  std::vector<Cell> model(4000);
  Array<Cell> array(std::ssize(model));
  Random random(5);
  for (Cell value = 1; value < 3000; ++value) {
    const Index count = random.between(1, value % 50 == 0 ? 400 : 4);
    const Index first = random.between(Index{0}, array.size() - count);
    const trine::Where where = value % 2 == 0 ? trine::Where(gpu) : Mode::SingleCpu;
    trine::fill(where, value, out(slice(array, first, count)));
    std::fill_n(model.begin() + first, count, value);
  }
  CHECK(trine::sum(gpu, array) == total_of(model));
  CHECK(array.to_vector() == model);
}

TEST_MODES("a call that must plan alone gets its turn while other threads keep calling") {
  const Executor gpu = gpu_or_stand_in(mode);
  const Executor small = gpu_or_stand_in(mode, {.memory_limit = 64 << 10});
  const auto too_large = cells(1 << 15);
  std::atomic<int> calls{0};
  constexpr int most_calls = 20'000;
  std::vector<std::jthread> others;
  for (int i = 0; i < 4; ++i) {
    others.emplace_back([&](const std::stop_token& stop) {
      auto own = cells(100'000);
      while (!stop.stop_requested() && ++calls < most_calls)
        trine::transform(gpu, Mix{1}, own, out(own));
    });
  }
  while (calls < 8) std::this_thread::yield();
  std::vector<Cell> y(10);
  for (int round = 0; round < 10; ++round) {
    CHECK_ERROR(OutOfMemory, "cannot be cut",
                trine::transform(small, Mix{1}, y, trine::whole(too_large), out(y)));
    trine::transform(small, Mix{1}, y, out(y));
  }
  CHECK(calls < most_calls);
}

TEST_CASE("a sharer that asks after a writer gets the lock after it") {
  trine::detail::FairLock lock;
  std::atomic<int> value{0};
  int seen = 0;
  lock.lock_shared();
  CHECK(!lock.try_lock());
  std::jthread writer([&] {
    value = 1;
    const std::scoped_lock alone(lock);
    value = 2;
  });
  while (value == 0) std::this_thread::yield();
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  std::jthread reader([&] {
    lock.lock_shared();
    seen = value;
    lock.unlock_shared();
  });
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  lock.unlock_shared();
  writer.join();
  reader.join();
  CHECK(seen == 2);
}

TEST_MODES("12 threads of mixed calls all make progress in flat memory" *
           doctest::test_suite("long")) {
  const std::vector<Executor> executors{Executor{Mode::SingleCpu},
                                        Executor{Mode::ParallelCpu},
                                        gpu_or_stand_in(mode),
                                        gpu_or_stand_in(mode, {.devices = {0, 0}}),
                                        gpu_or_stand_in(mode, {.memory_limit = 128 << 10}),
                                        gpu_or_stand_in(mode, {.memory_limit = 1 << 20}),
                                        gpu_or_stand_in(mode, {.use_cpu = true})};
  std::vector<Cell> counting(1000);
  std::iota(counting.begin(), counting.end(), 0);
  const Array<Cell> table(counting);
  std::vector<std::atomic<Index>> rounds(12);
  std::atomic<Index> all_rounds{0};
  std::atomic<Index> wrong{0};
  std::vector<std::jthread> threads;
  for (std::size_t i = 0; i < rounds.size(); ++i) {
    threads.emplace_back([&, i](const std::stop_token& stop) {
      for (Random random(i); !stop.stop_requested(); ++rounds[i], ++all_rounds)
        wrong += mixed_calls(executors, table, random) ? 0 : 1;
    });
  }
  const std::chrono::seconds period(mode == Mode::ParallelGpu ? 10 : 2);
  double warm_mebibytes = 0;
  for (int i = 0; i < 12; ++i) {
    std::this_thread::sleep_for(period);
    for (std::atomic<Index>& count : rounds) CHECK(count.exchange(0) > 0);
    CHECK(trine::stats().device_bytes_allocated < 256 << 20);
    if (i == 5) warm_mebibytes = resident_mebibytes();
  }
  MESSAGE(all_rounds.load(), " rounds; ", warm_mebibytes, " MiB half way, and then ",
          resident_mebibytes());
  CHECK(resident_mebibytes() <= 1.1 * warm_mebibytes + 64);
  CHECK(wrong == 0);
}
