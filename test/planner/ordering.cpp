// Every wait of the planner, on the stand-in, where a missing one gives a wrong result.
#include <algorithm>
#include <numeric>
#include <thread>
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
using trine::slice;

namespace {

constexpr Index count = 256;
constexpr std::size_t bytes = count * sizeof(Cell);

// Writes nothing but its scratch, which the stand-in fills with rubbish.
struct Scribble final : trine::detail::Job {
  Scribble() : Job("scribble") {
    shape = trine::Shape{1};
    cutting = trine::detail::Cutting::Never;
  }
  void run_on_host(trine::detail::Piece& /*piece*/) override {}
  [[nodiscard]] std::size_t scratch_bytes(trine::detail::Range /*rows*/) const override {
    return bytes;
  }
};

// An Array, and the vector that it should equal.
struct Modelled {
  Array<Cell> array{count};
  std::vector<Cell> model = std::vector<Cell>(count);
};

// Calls that seldom wait for each other, on a few small Arrays and a card that holds few of them.
class RandomProgram {
 public:
  explicit RandomProgram(std::uint64_t seed) : random_(seed) {
    const std::size_t limit = random_.between(std::size_t{3}, std::size_t{8}) * bytes;
    for (int i = 0; i < 3; ++i) executors_.push_back(on_stand_ins({&card_}, {1, {}, limit}));
    executors_.push_back(on_stand_ins({&card_, &card_}, {1, {}, limit}));
  }

  void step() {
    const Executor& where = any(executors_);
    Modelled& from = any(data_);
    Modelled& to = any(data_);
    const Index size = count >> random_.between(0, 2);
    const Index first = size * random_.between(Index{0}, count / size - 1);
    const auto x = slice(from.array, first, size);
    const auto y = slice(to.array, first, size);
    const auto source = from.model.begin() + first;
    const Mix mix{static_cast<Cell>(random_.bits())};
    const int choice = random_.between(0, 15);
    if (choice < 8) {
      trine::transform(choice == 0 ? trine::Where(trine::Mode::SingleCpu) : where, mix, x, out(y));
      std::transform(source, source + size, to.model.begin() + first, mix);
    } else if (choice < 10) {
      trine::transform(where, mix, slice(from.model, first, size), out(y));
      std::transform(source, source + size, to.model.begin() + first, mix);
    } else if (choice == 10) {
      REQUIRE(trine::sum(where, x) == std::accumulate(source, source + size, std::uint64_t{0}));
    } else if (choice == 11) {
      const auto lent = to.array.device_write(where);
      card_->zero(lent.stream(), reinterpret_cast<std::byte*>(lent.data()), {0, sizeof(Cell)});
      to.model[0] = 0;
    } else if (choice == 12) {
      Scribble job;
      trine::detail::run(where, job);
    } else {
      to = {};
    }
  }

  bool agrees() {
    return std::ranges::all_of(data_,
                               [](Modelled& each) { return each.array.to_vector() == each.model; });
  }

 private:
  template <class T>
  T& any(std::vector<T>& list) {
    return list[random_.between(std::size_t{0}, list.size() - 1)];
  }

  support::Random random_;
  StandIn card_;
  std::vector<Executor> executors_;
  std::vector<Modelled> data_{4};
};

template <class Body>
void in_many_orders(std::uint64_t orders, const Body& body) {
  for (std::uint64_t seed = 0; seed < orders; ++seed) {
    CAPTURE(seed);
    support::StandInDevice::seed(seed);
    body(seed);
  }
}

}  // namespace

TEST_CASE("queued calls give the same results in any legal order") {
  in_many_orders(150, [](std::uint64_t seed) {
    RandomProgram program(seed);
    for (int step = 0; step < 60; ++step) program.step();
    REQUIRE(program.agrees());
  });
}

TEST_CASE("a streamed scan waits for each piece's carry, and for its download") {
  const std::vector<Cell> ones(8 * count, 1);
  std::vector<Cell> expected(ones.size());
  std::iota(expected.begin(), expected.end(), 1);
  in_many_orders(10, [&](std::uint64_t /*seed*/) {
    const StandIn card;
    std::vector<Cell> y(ones.size());
    trine::inclusive_scan(on_stand_ins({&card}, {1, {}, 6 * bytes}), trine::Plus{}, ones, out(y));
    REQUIRE(y == expected);
  });
}

TEST_CASE("a staging buffer is not reused while a copy or a failed call's kernel needs it") {
  in_many_orders(20, [](std::uint64_t seed) {
    const StandIn card;
    const StandIn failing;
    const Executor both = on_stand_ins({&card, &failing});
    const Array<Cell> zeros(count);
    CHECK(trine::sum(both, zeros) == 0);
    failing->fail_after(0);
    CHECK_ERROR(Device, "injected", trine::sum(both, zeros));
    std::vector<Array<Cell>> arrays;
    for (Cell i = 1; i <= (seed % 2 == 0 ? 1 : 12); ++i)
      (void)arrays.emplace_back(std::vector(count, i)).device_read(both);
    for (const Array<Cell>& each : arrays)
      REQUIRE(trine::sum(both, each) == each.read()[0] * count);
  });
}

TEST_CASE("an Array that grows into a dropped one's memory waits for that one's kernel") {
  in_many_orders(10, [](std::uint64_t /*seed*/) {
    const StandIn card;
    const Executor first = on_stand_ins({&card}, {1, {}, 2 * bytes});
    const Executor second = on_stand_ins({&card});
    Array<Cell> a(count);
    Array<Cell> dropped(count);
    trine::fill(on_stand_ins({&card, &card}), 1U, out(a));
    trine::fill(second, 7U, out(dropped));
    dropped = {};
    trine::fill(first, 1U, out(slice(a, count / 2, count / 2)));
    trine::wait(first);
    trine::wait(second);
    REQUIRE(trine::sum(first, a) == count);
  });
}

TEST_CASE("a result that the host combines reaches a device_span in order") {
  in_many_orders(10, [](std::uint64_t /*seed*/) {
    const StandIn card;
    const Executor gpu = on_stand_ins({&card});
    std::byte* cell = card->allocate(256);
    const std::uint64_t earlier = 5;
    card->copy(card->default_stream(), cell, reinterpret_cast<const std::byte*>(&earlier),
               {0, sizeof earlier});
    auto* total = reinterpret_cast<std::uint64_t*>(cell);
    trine::sum(gpu, std::vector<Cell>(), trine::into(trine::device_span(total, 1)));
    CHECK(*total == 0);
    trine::wait(gpu);
    CHECK(*total == 0);
  });
}

TEST_CASE("a device_span call follows the default stream, and refuses other memory") {
  const StandIn card;
  const Executor gpu = on_stand_ins({&card});
  const std::vector<Cell> ones(64, 1);
  for (int round = 0; round < 20; ++round) {
    std::byte* cells = card->allocate(256);
    card->copy(card->default_stream(), cells, reinterpret_cast<const std::byte*>(ones.data()),
               {0, 256});
    CHECK(trine::sum(gpu, trine::device_span(reinterpret_cast<Cell*>(cells), 64)) == 64);
  }
  CHECK_ERROR(InvalidArgument, "argument 1 is a device_span, but it points to host memory",
              trine::sum(gpu, trine::device_span(ones.data(), 64)));
}

TEST_CASE("a per-thread stream keeps the order of calls from several threads") {
  const StandIn card;
  const Executor shared = on_stand_ins({&card}, {.stream = card->per_thread_stream()});
  Array<Cell> a(64);
  Array<Cell> other(64);
  auto* cell = reinterpret_cast<Cell*>(card->allocate(256));
  for (Cell salt = 1; salt < 20; ++salt) {
    std::jthread([&] { trine::fill(shared, salt, out(a)); }).join();
    if (salt % 2 == 0) trine::fill(shared, salt, out(other));
    if (salt % 2 == 0) CHECK(other.read()[0] == salt);
    CHECK(trine::sum(shared, a) == 64 * salt);

    std::jthread([&] { trine::fill(shared, salt, out(trine::device_span(cell, 1))); }).join();
    trine::wait(shared);
    CHECK(*cell == salt);
  }
}

TEST_CASE("a call on a stream that is being captured is refused, and changes nothing") {
  const StandIn card;
  const auto stream = card->create_stream();
  const Executor mine = on_stand_ins({&card}, {.stream = stream});
  Array<Cell> a(64);
  card->set_captured(stream);
  CHECK_ERROR(InvalidArgument, "being captured", trine::fill(mine, 1U, out(a)));
  CHECK_ERROR(InvalidArgument, "being captured", a.device_write(mine));
  CHECK_ERROR(InvalidArgument, "being captured", trine::wait(mine));
  card->set_captured(nullptr);
  CHECK(trine::sum(mine, a) == 0);
}
