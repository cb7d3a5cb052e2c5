// What moves and when. The CPU modes' cases run on the stand-in, and ParallelGpu's on the card.
#include <algorithm>
#include <numeric>
#include <vector>

#include "support/modes.hpp"
#include "support/routines.hpp"
#include "support/stand_in.hpp"
#include "support/tree.hpp"

using machine::Cell;
using machine::Mix;
using machine::Traffic;
using support::gpu_or_stand_in;
using support::random_vector;
using trine::Array;
using trine::Executor;
using trine::Index;
using trine::inout;
using trine::Mode;
using trine::out;
using trine::slice;

namespace {

std::vector<Cell> cells(Index count, std::uint64_t seed = 1) {
  return random_vector(count, Cell{0}, ~Cell{0}, seed);
}

std::vector<Cell> mixed(std::vector<Cell> values, Cell salt) {
  std::ranges::transform(values, values.begin(), Mix{salt});
  return values;
}

std::uint64_t total_of(const std::vector<Cell>& values) {
  return std::accumulate(values.begin(), values.end(), std::uint64_t{0});
}

// An Array or a vector, beside the plain vector that models it.
struct Modelled {
  static constexpr Index rows = 96;
  static constexpr Index columns = 160;

  std::vector<Cell> model;
  std::vector<Cell> user;
  Array<Cell, 2> array;

  explicit Modelled(int kind)
      : model(kind == 0 ? std::vector<Cell>(rows * columns)
                        : cells(rows * columns, 9U + static_cast<unsigned>(kind))) {
    if (kind == 0) array = Array<Cell, 2>(rows, columns);
    if (kind == 1 || kind == 2) array = Array(trine::shaped(model, rows, columns));
    if (kind > 2) user = model;
  }

  auto all() { return user.empty() ? slice(array, 0, rows) : trine::shaped(user, rows, columns); }
  [[nodiscard]] bool agrees() const { return (user.empty() ? array.to_vector() : user) == model; }
};

struct Corner {
  Index row;
  Index column;
  [[nodiscard]] std::size_t at(Index i, Index j) const {
    return static_cast<std::size_t>((row + i) * Modelled::columns + column + j);
  }
};

void run_random_call(support::Random& random, trine::Where where, Modelled& from, Modelled& to) {
  const bool full_rows = random.between(0, 2) != 0;
  const Index rows =
      random.between(0, 3) == 0 ? Modelled::rows : random.between(Index{0}, Modelled::rows);
  const Index columns = full_rows ? Modelled::columns : random.between(Index{1}, Modelled::columns);
  const auto corner = [&] {
    return Corner{random.between(Index{0}, Modelled::rows - rows),
                  random.between(Index{0}, Modelled::columns - columns)};
  };
  const Corner source = corner();
  const Corner target = &from == &to ? source : corner();
  const auto x = slice(from.all(), {source.row, source.column}, {rows, columns});
  const auto y = slice(to.all(), {target.row, target.column}, {rows, columns});
  const Mix mix{static_cast<Cell>(random.bits())};
  const int verb = random.between(0, 2);
  std::uint64_t total = 0;
  for (Index i = 0; i < rows; ++i) {
    for (Index j = 0; j < columns; ++j) {
      const Cell value = from.model[source.at(i, j)];
      if (verb == 0) to.model[target.at(i, j)] = mix(value);
      if (verb == 1) mix(value, to.model[target.at(i, j)]);
      total += value;
    }
  }
  if (verb == 0) trine::transform(where, mix, x, out(y));
  if (verb == 1) trine::for_each(where, mix, x, inout(y));
  if (verb == 2) REQUIRE(trine::sum(where, x) == total);
}

}  // namespace

TEST_MODES("an Array stays where it was last used") {
  const Executor gpu = gpu_or_stand_in(mode);
  const auto x = cells(1000);
  const Traffic traffic;
  Array<Cell> a(x);
  Array<Cell> b(1000);
  CHECK(trine::sum(gpu, b) == 0);
  CHECK(traffic.all() == 0);
  trine::transform(gpu, Mix{1}, a, out(b));
  trine::transform(gpu, Mix{2}, b, out(b));
  CHECK(trine::sum(Mode::SingleCpu, a) == total_of(x));
  CHECK((traffic.up() == 4000 && traffic.down() == 0));
  CHECK(trine::sum(Mode::SingleCpu, slice(b, 10, 5)) == trine::sum(gpu, slice(b, 10, 5)));
  CHECK(traffic.down() == 20);
  CHECK(b.to_vector() == mixed(mixed(x, 1), 2));
  CHECK((traffic.up() == 4000 && traffic.down() == 4000));

  a.write()[0] = 1;
  trine::transform(gpu, Mix{2 - Mix{0}(1)}, slice(a, 0, 1), out(slice(a, 0, 1)));
  CHECK(a.read()[0] == 2);
  CHECK((traffic.up() == 4004 && traffic.down() == 4004));
}

TEST_MODES("the user's memory moves only as the call declares") {
  const Executor gpu = gpu_or_stand_in(mode);
  const auto x = cells(3 << 20);
  std::vector<Cell> y(x.size());
  const Traffic traffic;
  trine::transform(gpu, Mix{1}, x, out(y));
  CHECK(y == mixed(x, 1));
  CHECK((traffic.up() == 12 << 20 && traffic.down() == 12 << 20));

  const auto held = trine::stats().device_bytes_allocated;
  trine::transform(gpu, Mix{1}, x, out(y));
  CHECK(trine::stats().device_bytes_allocated == held);

  const Traffic box_traffic;
  const auto box = slice(trine::shaped(y, 1024, 3072), {5, 7}, {10, 3});
  trine::transform(gpu, Mix{1}, box, out(box));
  CHECK((box_traffic.up() == 120 && box_traffic.down() == 120));
}

TEST_MODES("a large copy is right at any alignment, and touches nothing beside it") {
  const Executor gpu = gpu_or_stand_in(mode);
  constexpr Index count = (5 << 20) + 13;
  const auto x = cells(count + 16);
  for (const Index first : {1, 6, 15}) {
    std::vector<Cell> y(x.size(), 7), expected = y;
    std::transform(x.begin() + 3, x.begin() + 3 + count, expected.begin() + first, Mix{1});
    trine::transform(gpu, Mix{1}, slice(x, 3, count), out(slice(y, first, count)));
    CHECK(y == expected);
  }
}

TEST_MODES("a live view refuses what conflicts with it") {
  Array<Cell> a(cells(10), "held");
  Array<Cell> b(10);
  {
    const auto reading = a.read();
    trine::transform(mode, Mix{1}, a, out(b));
    CHECK_ERROR(Busy, "argument 2 (\"held\") cannot be written",
                trine::transform(mode, Mix{1}, b, out(a)));
    CHECK_ERROR(Busy, "Array \"held\"", a.write());
    CHECK(a.read()[3] == reading[3]);
  }
  {
    const auto writing = a.write();
    CHECK_ERROR(Busy, "cannot be read", trine::sum(mode, a));
    CHECK_ERROR(Busy, "held", a.to_vector());
    CHECK(trine::sum(mode, writing) == total_of(cells(10)));
  }
  CHECK(b.to_vector() == mixed(cells(10), 1));
}

TEST_CASE("an Array refuses an impossible size, and is empty once moved from") {
  CHECK_ERROR(InvalidArgument, "negative", Array<float>(-1));
  CHECK_ERROR(InvalidArgument, "Array \"big\"", Array<double>(Index{1} << 61, "big"));
  CHECK_ERROR(InvalidArgument, "too large", Array<char, 3>(1 << 21, 1 << 21, 1 << 21));
  CHECK_ERROR(OutOfMemory, "the host has no room", Array<char>(Index{1} << 60).read());
  Array<Cell> a(cells(4));
  const auto view = a.read();
  Array<Cell> b = std::move(a);
  CHECK(a.to_vector().empty());  // NOLINT(bugprone-use-after-move)
  b = Array<Cell>(2);
  CHECK(view[3] == cells(4)[3]);
}

TEST_MODES("every way of cutting gives the bits of the uncut call") {
  const auto x = random_vector(1'300'003, -1.F, 1.F);
  const float expected = support::pairwise_sum(x);
  for (const Executor& executor : support::split_executors(mode)) {
    const Array<float> resident(x);
    Array<float> total(1);
    CHECK(support::same_bits(trine::sum(executor, x), expected));
    CHECK(support::same_bits(trine::sum(executor, resident), expected));
    trine::sum(executor, resident, trine::into(total));
    CHECK(support::same_bits(total.read()[0], expected));
  }
}

TEST_MODES("each device keeps its share from call to call") {
  const Executor both = gpu_or_stand_in(mode, {.devices = {0, 0}});
  Array<Cell> a(cells(100001));
  const Traffic traffic;
  for (int i = 0; i < 3; ++i) trine::transform(both, Mix{1}, a, out(a));
  CHECK(trine::sum(both, slice(a, 70000, 9)) != 0);
  CHECK(traffic.all() == 400004);
  CHECK(trine::sum(gpu_or_stand_in(mode), a) ==
        total_of(mixed(mixed(mixed(cells(100001), 1), 1), 1)));
  CHECK(traffic.across() == 200000);
}

TEST_MODES("data sixteen times the limit streams through it") {
  constexpr std::size_t limit = 1 << 20;
  trine::release_cached_memory();
  const auto held = trine::stats().device_bytes_allocated;
  const Executor small = gpu_or_stand_in(mode, {.memory_limit = limit});
  const auto x = cells(4 << 20);
  const auto table = cells(1000, 2);
  const Array<Cell> a(x);
  Array<Cell> b(a.size());
  trine::transform(small, Mix{5}, a, trine::whole(table), out(b));
  CHECK(trine::stats().device_bytes_allocated <= held + limit);
  const auto result = b.read();
  CHECK(std::ranges::equal(result, x, {}, {}, [&](Cell value) { return table[value % 1000] + 5; }));

  const Array<Cell> large(1 << 19, "table");
  Array<Cell> c(1000);
  CHECK_ERROR(OutOfMemory, "argument 2 (\"table\"), of 2097152 bytes",
              trine::transform(small, Mix{5}, table, trine::whole(large), out(c)));
  CHECK_ERROR(OutOfMemory, "room for 1048576",
              trine::transform(small, Mix{5}, table, trine::whole(large), out(c)));
  CHECK_ERROR(OutOfMemory, "one row", trine::sum(small, trine::shaped(x, 2, 2 << 20)));
}

TEST_MODES("idle Arrays spill, least recently used first, and come back") {
  constexpr Index count = 1 << 16;
  const Executor small = gpu_or_stand_in(mode, {.memory_limit = 3 * count * sizeof(Cell)});
  std::vector<Array<Cell>> arrays;
  for (int i = 0; i < 4; ++i) arrays.emplace_back(count);
  const auto step = [&](std::size_t i) {
    trine::transform(small, Mix{1}, arrays[i], out(arrays[i]));
  };
  const Traffic traffic;
  for (const std::size_t i : {0U, 1U, 2U, 0U, 3U, 0U, 2U, 3U}) step(i);
  CHECK((traffic.down() == count * sizeof(Cell) && traffic.up() == 0));
  step(1);
  CHECK(traffic.up() == count * sizeof(Cell));
  CHECK(arrays[0].to_vector() == mixed(mixed(mixed(std::vector<Cell>(count), 1), 1), 1));
  CHECK(arrays[1].to_vector() == mixed(mixed(std::vector<Cell>(count), 1), 1));
}

TEST_MODES("the CPU takes a share of a call on host data") {
  // A size for each mode, since later calls of one size may follow what the first measured.
  const auto x = cells(2 << 20 << static_cast<int>(mode));
  std::vector<Cell> y(x.size());
  const Traffic traffic;
  trine::transform(gpu_or_stand_in(mode, {.use_cpu = true}), Mix{1}, x, out(y));
  CHECK(y == mixed(x, 1));
  CHECK((traffic.up() > 0 && traffic.up() < x.size() * sizeof(Cell)));
}

TEST_MODES("random calls, slices, modes, limits and device lists agree with a vector model") {
  std::vector<Executor> executors{Executor{Mode::SingleCpu}};
  if (mode != Mode::SingleCpu) executors.emplace_back(Mode::ParallelCpu);
  for (const std::vector<int>& devices : {std::vector{0}, {0, 0}, {0, 0, 0}}) {
    for (const std::size_t limit : {0U, 16U << 10, 70U << 10, 150U << 10}) {
      executors.push_back(gpu_or_stand_in(mode, {.devices = devices, .memory_limit = limit}));
    }
    executors.push_back(gpu_or_stand_in(mode, {.devices = devices, .use_cpu = true}));
  }
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    support::Random random(seed);
    support::StandInDevice::seed(seed);
    std::vector<Modelled> data;
    for (int kind = 0; kind < 4; ++kind) data.emplace_back(kind);
    const auto any = [&](auto& list) -> auto& {
      return list[random.between(std::size_t{0}, list.size() - 1)];
    };
    for (int step = 0; step < 120; ++step) {
      CAPTURE(step);
      Modelled& from = any(data);
      Modelled& to = any(data);
      run_random_call(random, any(executors), from, to);
      if (random.between(0, 15) == 0) REQUIRE(to.agrees());
      if (random.between(0, 30) == 0 && to.user.empty()) to.model[7] = ++to.array.write()[7];
    }
    for (const Modelled& each : data) CHECK(each.agrees());
  }
}
