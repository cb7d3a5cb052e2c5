// The layouts that users often have: transposes, fields, steps and pitched images.
#include <algorithm>
#include <array>
#include <cstdint>
#include <trine/sort.hpp>
#include <vector>

#include "support/layouts.hpp"
#include "support/modes.hpp"
#include "support/stand_in.hpp"

using machine::Traffic;
using support::Cell;
using trine::Edge;
using trine::Index;
using trine::inout;
using trine::Mode;
using trine::out;
using Cells = std::vector<Cell>;

namespace {

struct Body {
  double mass;
  Cell tag;
  float position[3];
};

}  // namespace

TEST_MODES("a large transposing copy moves every element") {
  constexpr Index rows = 1031;
  constexpr Index columns = 777;
  const Cells x = support::random_vector(rows * columns, Cell{0}, ~Cell{0});
  Cells expected(x.size());
  for (Index i = 0; i < rows * columns; ++i) expected[i % columns * rows + i / columns] = x[i];
  const trine::Array<Cell, 2> array(trine::shaped(x, rows, columns));
  trine::Array<Cell, 2> y(columns, rows);
  trine::copy(mode, trine::transposed(array), out(y));
  CHECK(y.to_vector() == expected);
  CHECK(trine::Array(trine::transposed(array)).to_vector() == expected);
}

// Later calls know their cost, and are cut into other tasks. The last shape outgrows the caches.
TEST_MODES("threads that share tiles run each element once") {
  constexpr Cell calls = 3;
  constexpr Index shapes[][2] = {{2, 70'001}, {301, 97}, {70'001, 9}, {2053, 2111}};
  for (const auto& shape : shapes) {
    const Index rows = shape[0];
    const Index columns = shape[1];
    CAPTURE(rows);
    const Cells x = support::random_vector(rows * columns, Cell{0}, ~Cell{0});
    Cells expected(x.size());
    for (Index i = 0; i < std::ssize(x); ++i)
      expected[i] = calls * x[i % columns * rows + i / columns];
    Cells y(x.size());
    const auto total = trine::shaped(y, rows, columns);
    const auto across = trine::transposed(trine::shaped(x, columns, rows));
    for (Cell call = 0; call < calls; ++call)
      trine::transform(mode, trine::Plus{}, total, across, out(total));
    CHECK(y == expected);
  }
}

TEST_MODES("many short lines run each element once") {
  constexpr Index rows = 20'011;
  for (const Index columns : {1, 2, 3, 7, 8, 11}) {
    CAPTURE(columns);
    const Cells shift = support::random_vector(columns, Cell{0}, ~Cell{0});
    Cells x = support::random_vector(2 * rows * columns, Cell{0}, ~Cell{0}, 2);
    Cells expected = x;
    for (Index i = 0; i < std::ssize(x); ++i) expected[i] += shift[i % columns];
    const auto all = trine::shaped(x, 2, rows, columns);
    trine::transform(mode, trine::Plus{}, all, trine::broadcast(shift, 2, rows, columns), out(all));
    CHECK(x == expected);
  }
}

TEST_MODES("fields of one array are separate data") {
  const auto try_on = [](trine::Where where, auto& bodies) {
    const auto tags = trine::field(bodies, &Body::tag);
    const auto positions = trine::field(bodies, &Body::position);
    trine::copy(where, trine::field(bodies, &Body::mass), out(tags));
    trine::copy(where, trine::transposed(trine::broadcast(tags, 3, 1000)), out(positions));
  };
  std::vector<Body> start(1000);
  for (int i = 0; i < 1000; ++i) start[i].mass = i;
  std::vector<Body> expected = start;
  for (Body& body : expected) {
    body.tag = static_cast<Cell>(body.mass);
    std::ranges::fill(body.position, static_cast<float>(body.mass));
  }
  std::vector<trine::Executor> executors = support::split_executors(mode, 16 << 10);
  executors.emplace_back(mode);
  for (const trine::Executor& executor : executors) {
    std::vector<Body> user = start;
    trine::Array<Body> array(start);
    try_on(executor, user);
    try_on(executor, array);
    CHECK(support::same_bits(user, expected));
    CHECK(support::same_bits(array.to_vector(), expected));
  }
}

TEST_MODES("only the elements of the user's memory cross the bus") {
  const trine::Executor gpu = support::gpu_or_stand_in(mode);
  Cells x(60000, 1);
  const auto traffic_of = [&](const auto& view) {
    const Traffic traffic;
    CHECK(trine::sum(gpu, view) == static_cast<std::uint64_t>(view.size()));
    return traffic.up() / sizeof(Cell);
  };
  CHECK(traffic_of(trine::stepped(x, {3})) == 20000);
  CHECK(traffic_of(trine::broadcast(trine::shaped(trine::slice(x, 0, 100), 1, 100), 2, 30, 100)) ==
        100);
  CHECK(traffic_of(trine::strided(x.data() + 59999, {20, 10, 5}, {-3000, -7, -100})) == 1000);
}

TEST_MODES("a pitched image's padding is neither read nor written") {
  // The pitch is no multiple of the size of a pixel.
  using Pixel = std::array<std::uint8_t, 3>;
  std::vector<std::uint8_t> bytes{1, 1, 1, 2, 2, 2, 99, 3, 3, 3, 4, 4, 4, 99};
  const auto image = trine::pitched(reinterpret_cast<Pixel*>(bytes.data()), 2, 2, 7);
  std::vector<Pixel> right(4);
  trine::transform(mode, TRINE_LAMBDA((trine::Window<Pixel, 2> u) { return u(0, 1); }),
                   trine::around(image, 1, Edge::Reflect), out(trine::shaped(right, 2, 2)));
  trine::copy(mode, trine::shaped(right, 2, 2), out(image));
  CHECK(bytes == std::vector<std::uint8_t>{2, 2, 2, 2, 2, 2, 99, 4, 4, 4, 4, 4, 4, 99});
}

TEST_MODES("strided device memory is used where it is") {
  const trine::Executor gpu = support::gpu_or_stand_in(mode);
  trine::Array<Cell> array(Cells{9, 1, 7, 2, 8, 3});
  {
    const auto lent = array.device_write(gpu);
    const auto evens = trine::strided(lent.data(), {3}, {2}, trine::Location::Device);
    trine::wait(gpu);
    const Traffic traffic;
    trine::sort(gpu, inout(evens));
    trine::iota(
        gpu, 4,
        out(trine::strided(lent.data() + 5, {1, 1, 3}, {0, 0, -2}, trine::Location::Device)));
    CHECK(traffic.all() == 0);
    CHECK_ERROR(InvalidArgument, "is in device memory", trine::sum(Mode::SingleCpu, evens));
  }
  CHECK(array.to_vector() == Cells{7, 6, 8, 5, 9, 4});
}
