// Arrays that change size, against vectors; and copy_if over several arguments.
#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "support/modes.hpp"
#include "support/routines.hpp"
#include "support/stand_in.hpp"

using machine::Cell;
using machine::Mix;
using machine::Traffic;
using support::gpu_or_stand_in;
using trine::Array;
using trine::Executor;
using trine::Index;
using trine::inout;
using trine::Mode;
using trine::out;
using trine::slice;

namespace {

struct Large {
  std::array<Cell, 20> cells;
  friend bool operator==(const Large&, const Large&) = default;
};

struct Below {
  Cell limit;
  TRINE_HD bool operator()(Cell cell, const auto&... /*others*/) const { return cell < limit; }
};

struct IsPeak {
  TRINE_HD bool operator()(Index /*i*/, trine::Window<Cell> near, Cell least) const {
    return near(0) > near(-1) && near(0) > near(1) && near(0) >= least;
  }
  TRINE_HD bool operator()(Cell cell, trine::Window<Cell, 2> near) const {
    return cell > near(-1, 0) && cell > near(0, 1);
  }
};

std::vector<Cell> cells(Index count, std::uint64_t seed = 1) {
  return support::random_vector(count, Cell{0}, ~Cell{0}, seed);
}

}  // namespace

TEST_MODES("random resizes, appends, erasures and calls agree with a vector") {
  auto executors = support::split_executors(mode, 32 << 10);
  executors.insert(executors.end(),
                   {Executor{mode}, gpu_or_stand_in(mode), Executor{Mode::SingleCpu}});
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    CAPTURE(seed);
    support::Random random(seed);
    support::StandInDevice::seed(seed);
    std::vector<Cell> model = cells(seed % 3 == 0 ? 0 : 5000, seed);
    Array<Cell> array = seed % 3 == 0 ? Array<Cell>() : Array<Cell>(std::vector(model));
    for (int step = 0; step < 60; ++step) {
      CAPTURE(step);
      const Executor& where = executors[random.between(std::size_t{0}, executors.size() - 1)];
      const auto salt = static_cast<Cell>(random.bits());
      const int choice = random.between(0, 6);
      if (choice < 2) {
        model.resize(random.between(0U, 1U << random.between(0, 15)));
        array.resize(model.size());
      } else if (choice == 2) {
        const auto more = cells(random.between(0, 4000), salt);
        model.insert(model.end(), more.begin(), more.end());
        trine::append(where, more, inout(array));
      } else if (choice == 3) {
        std::erase_if(model, Below{salt / 2});
        REQUIRE(trine::erase_if(where, Below{salt / 2}, inout(array)) == std::ssize(model));
      } else if (choice < 6) {
        const Index count = choice == 4 ? array.size() : array.size() / 2;
        std::transform(model.begin(), model.begin() + count, model.begin(), Mix{salt});
        trine::transform(where, Mix{salt}, slice(array, 0, count), out(slice(array, 0, count)));
      } else {
        REQUIRE(array.to_vector() == model);
      }
    }
    CHECK(array.to_vector() == model);
  }
}

TEST_MODES("an Array grows where it is, and seldom moves") {
  const Executor gpu = gpu_or_stand_in(mode);
  Array<Cell> on_device(std::vector<Cell>(1, 5));
  Array<Cell> on_host(1);
  CHECK(trine::sum(gpu, on_device) == 5);
  const Traffic traffic;
  std::vector<const Cell*> addresses[2];
  for (Index size = 2; size <= 3000; ++size) {
    on_device.resize(size);
    on_host.resize(size);
    if (size % 2 == 0) trine::fill(gpu, 1U, out(slice(on_device, size - 1, 1)));
    addresses[0].push_back(on_device.device_read(gpu).data());
    addresses[1].push_back(on_host.read().data());
  }
  CHECK(trine::sum(gpu, on_device) == 1505);
  CHECK(traffic.all() == 0);
  for (auto& each : addresses) CHECK(std::unique(each.begin(), each.end()) - each.begin() < 25);
}

TEST_MODES("a matrix gains and loses rows, also its own") {
  Array<int, 2> matrix(trine::shaped(std::vector{1, 2, 3, 4}, 2, 2), "matrix");
  trine::append(mode, trine::transposed(matrix), inout(matrix));
  CHECK(matrix.to_vector() == std::vector{1, 2, 3, 4, 1, 3, 2, 4});
  matrix.resize(1);
  matrix.resize(2);
  CHECK(matrix.to_vector() == std::vector{1, 2, 0, 0});
  CHECK(matrix.label() == "matrix");
  CHECK_ERROR(ShapeMismatch, "axis 1", trine::append(mode, Array<int, 2>(1, 3), inout(matrix)));
  CHECK(matrix.extent(0) == 2);
}

TEST_MODES("erase_if keeps several Arrays in step, however the call is cut") {
  auto executors = support::split_executors(mode);
  executors.emplace_back(mode);
  const auto keys = cells(100'003);
  for (const Cell limit : {0U, 400'000'000U, 4'290'000'000U, ~0U}) {
    std::array<std::vector<Cell>, 2> kept_cells;
    std::array<std::vector<std::uint8_t>, 2> bytes;
    std::array<std::vector<Large>, 2> large;
    for (const Cell key : keys) {
      for (std::size_t after = 0; after < (key < limit ? 1U : 2U); ++after) {
        kept_cells[after].push_back(key);
        bytes[after].push_back(static_cast<std::uint8_t>(key));
        large[after].push_back({{key, ~key}});
      }
    }
    for (const Executor& executor : executors) {
      Array<double> wide(std::vector<double>(keys.begin(), keys.end()));
      Array<Cell> narrow(keys);
      trine::erase_if(executor, Below{limit}, inout(narrow), inout(wide));
      CHECK(std::ranges::equal(wide.read(), kept_cells[1]));
      Array<Cell> a(keys);
      Array<std::uint8_t> b(bytes[0]);
      Array<Large> c(large[0]);
      CHECK(trine::erase_if(executor, Below{limit}, inout(a), inout(b), inout(c)) ==
            std::ssize(large[1]));
      CHECK((a.to_vector() == kept_cells[1] && b.to_vector() == bytes[1] &&
             c.to_vector() == large[1]));
    }
  }
}

TEST_MODES("a change of size that is refused changes nothing") {
  const auto values = cells(10);
  Array<Cell> a(values, "kept");
  Array<Cell> b(values);
  const Below all{~0U};
  {
    const auto view = a.read();
    CHECK_ERROR(Busy, "viewed or lent", a.resize(3));
    CHECK_ERROR(Busy, "\"kept\"", trine::erase_if(mode, all, inout(b), inout(a)));
  }
  {
    const auto lent = a.device_read(gpu_or_stand_in(mode));
    CHECK_ERROR(Busy, "viewed or lent", trine::append(mode, values, inout(a)));
  }
  {
    const auto recording = trine::record(mode, [&] { trine::fill(mode, 1U, out(a)); });
    CHECK_ERROR(Busy, "Recording", a.resize(30));
  }
  {
    const auto view = b.write();
    CHECK_ERROR(Busy, "view", trine::append(mode, b, inout(a)));
  }
  CHECK_ERROR(InvalidArgument, "record", trine::record(mode, [&] { a.resize(3); }));
  CHECK_ERROR(InvalidArgument, "negative", a.resize(-1));
  CHECK_ERROR(OutOfMemory, "no room", a.resize(Index{1} << 58));
  Array<Cell> shorter(9);
  std::vector<Cell> plain(10);
  CHECK_ERROR(ShapeMismatch, "erase_if", trine::erase_if(mode, all, inout(a), inout(shorter)));
  CHECK_ERROR(Overlap, "twice", trine::erase_if(mode, all, inout(a), inout(a)));
  CHECK_ERROR(InvalidArgument, "argument 2", trine::erase_if(mode, all, inout(a), inout(plain)));
  CHECK_ERROR(InvalidArgument, "slice", trine::erase_if(mode, all, inout(slice(a, 0, 10))));
  CHECK((a.to_vector() == values && b.to_vector() == values));
  a.resize(3);
  CHECK(a.size() == 3);
}

TEST_MODES("a slice from before a resize follows the Array, or is refused") {
  Array<Cell> a(std::vector<Cell>{1, 2, 3, 4});
  const auto tail = slice(a, 2, 2);
  CHECK(trine::sum(mode, tail) == 7);
  a.resize(1'000'000);
  CHECK(trine::sum(mode, tail) == 7);
  a.resize(3);
  CHECK_ERROR(OutOfRange, "before it shrank", trine::sum(mode, tail));
  CHECK_ERROR(OutOfRange, "before it shrank", Array<Cell>(tail));
  a.resize(4);
  CHECK(trine::sum(mode, tail) == 3);
}

TEST_MODES("the predicate of copy_if takes several arguments, windows too") {
  constexpr Index side = 300;
  const auto x = cells(side * side);
  std::vector<Index> peaks;
  std::vector<Cell> corners;
  for (Index i = 0; i < side * side; ++i) {
    const auto beats = [&](bool exists, Index other) { return x[i] > (exists ? x[other] : 0); };
    if (beats(i > 0, i - 1) && beats(i + 1 < side * side, i + 1) && x[i] >= 1U << 31)
      peaks.push_back(i);
    if (beats(i >= side, i - side) && beats(i % side + 1 < side, i + 1)) corners.push_back(x[i]);
  }
  auto executors = support::split_executors(mode, 256 << 10);
  executors.emplace_back(mode);
  const auto image = trine::shaped(x, side, side);
  for (const Executor& where : executors) {
    CHECK(trine::copy_if(where, IsPeak{}, trine::indices(side * side), trine::around(x, 1, 0U),
                         1U << 31)
              .to_vector() == peaks);
    CHECK(trine::copy_if(where, IsPeak{}, image, trine::around(image, 1, 0U)).to_vector() ==
          corners);
  }
}
