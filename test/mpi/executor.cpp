// What needs no kernel: executors, partitions, exceptions, large values and large counts.
#include "planner/executor.hpp"

#include <array>
#include <stdexcept>
#include <vector>

#include "argument/around_oracle.hpp"
#include "cpu/threads.hpp"
#include "mpi/cluster.hpp"

using namespace cluster;

TEST_CASE("ranks share the cores, and a CPU rank leaves the GPU alone") {
  const bool had_cuda = trine::stats().cuda_initialized;
  const trine::mpi::Executor ranks(MPI_COMM_WORLD, Mode::ParallelCpu);
  const std::vector threads{trine::detail::ExecutorAccess::state(ranks.local()).threads};
  CHECK(trine::sum(Partition(ranks, ranks.size()), threads) ==
        std::max(trine::detail::usable_threads(0), ranks.size()));
  CHECK(ranks.device() == -1);
  CHECK(trine::stats().cuda_initialized == had_cuda);
}

TEST_CASE("an executor works on any communicator, and fails on all its ranks or none") {
  const auto world = mixed(Mode::SingleCpu);
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, world.rank() % 2, 0, &half);
  const trine::mpi::Executor ranks(half, Mode::SingleCpu);
  MPI_Comm_free(&half);
  CHECK(trine::sum(Partition(ranks, ranks.size()), std::vector{1}) ==
        (world.size() + 1 - world.rank() % 2) / 2);
  CHECK_ERROR(InvalidArgument, "MPI_COMM_NULL", trine::mpi::Executor(half, Mode::SingleCpu));
  CHECK_ERROR(InvalidArgument, "threads is -1",
              trine::mpi::Executor(MPI_COMM_WORLD, Mode::ParallelCpu,
                                   {.threads = is_last(world) ? -1 : 0}));
}

TEST_CASE("a partition is even or as given, and the same on every rank") {
  const auto ranks = mixed(Mode::SingleCpu);
  const int size = ranks.size();
  const bool bad = is_last(ranks);
  const Partition rows(ranks, 2 * size + 1 - size / 5 * 2);
  CHECK(rows.first(0) == 0);
  CHECK(rows.first(size - 1) + rows.count(size - 1) == rows.total());
  CHECK(rows.count(0) - rows.count(size - 1) == (size > 1 ? 1 : 0));
  CHECK_ERROR(OutOfRange, "no rank", rows.count(size));
  CHECK_ERROR(InvalidArgument, "negative", Partition(ranks, bad ? -1 : 5));
  CHECK_ERROR(InvalidArgument, "row counts for",
              Partition(ranks, std::vector<Index>(bad ? 9 : size)));
  if (size == 1) return;
  CHECK_ERROR(InvalidArgument, "too large", Partition(ranks, std::vector(size, Index{1} << 61)));
  CHECK_ERROR(InvalidArgument, "row counts", Partition(ranks, bad ? 6 : 5));
  const Partition longer(ranks, 100);
  const Partition& chosen = bad ? longer : rows;
  CHECK_ERROR(InvalidArgument, "different partitions",
              trine::sum(chosen, std::vector<int>(chosen.count())));
}

TEST_CASE("scatter and gather refuse a bad root or shape on every rank") {
  const auto ranks = mixed(Mode::SingleCpu);
  const Partition rows(ranks, ranks.size());
  std::vector<int> all(ranks.size());
  std::vector<int> own(1);
  CHECK_ERROR(OutOfRange, "no rank -1",
              rows.scatter(all, trine::out(own), is_last(ranks) ? -1 : 0));
  CHECK_ERROR(ShapeMismatch, "shape 9", rows.scatter(std::vector<int>(9), trine::out(own)));
  CHECK_ERROR(Overlap, "gather", rows.gather(trine::slice(all, 0, 1), trine::out(all)));
  if (ranks.size() > 1)
    CHECK_ERROR(InvalidArgument, "root", rows.gather(own, trine::out(all), ranks.rank()));
}

TEST_CASE("a routine's exception reaches its own caller, and the other ranks get an Error") {
  const auto ranks = mixed(Mode::SingleCpu);
  const Partition rows(ranks, 100);
  const auto expect_failure = [&](const auto& call) {
    if (is_last(ranks)) {
      CHECK_THROWS_AS(call(), std::domain_error);
    } else {
      CHECK_ERROR(OtherRank, "on rank " + std::to_string(ranks.size() - 1) + ": 99 is bad", call());
    }
  };
  const auto check = [](Index i) { return i < 99 ? i : throw std::domain_error("99 is bad"); };
  expect_failure([&] { trine::for_each(rows, check, trine::indices(100)); });
  expect_failure([&] { (void)trine::sum(rows, check, trine::indices(100)); });
  expect_failure(
      [&] { ranks.together([&] { trine::for_each(rows, check, trine::indices(100)); }); });
  expect_failure([&] { ranks.together([&] { check(is_last(ranks) ? 99 : 0); }); });
  CHECK(trine::sum(Partition(ranks, 99), check, trine::indices(99)) == 99 * 98 / 2);
}

TEST_CASE("an operator that throws between ranks is an error on all of them") {
  const auto ranks = mixed(Mode::SingleCpu);
  const Partition rows(ranks, ranks.size());
  const auto refuse = [](int a, int b) { return a == 0 ? b : throw std::domain_error("no"); };
  std::vector x{1};
  if (ranks.size() > 1) {
    CHECK_THROWS(trine::reduce(rows, refuse, 0, x));
    CHECK_THROWS(trine::inclusive_scan(rows, refuse, x, trine::out(x)));
  }
  CHECK(trine::sum(rows, std::vector{1}) == ranks.size());
}

TEST_CASE("large values reduce and scan in order") {
  // The positions from `first` to `last`. Joining any but neighbours spoils it.
  struct Interval {
    Index first, last;
    std::array<char, 1008> ballast;
  };
  const auto join = [](const Interval& a, const Interval& b) {
    return Interval{a.last == b.first ? a.first : -1, b.last, {}};
  };
  const auto ranks = mixed(Mode::SingleCpu);
  support::Random random(7);
  for (const Partition& rows : {Partition(ranks, 1001), uneven(ranks, 1001, random)}) {
    std::vector<Interval> x;
    for (Index i = rows.first(); i < rows.first() + rows.count(); ++i) x.push_back({i, i + 1, {}});
    const Interval all = trine::reduce(rows, join, Interval{}, x);
    CHECK(all.first == 0);
    CHECK(all.last == 1001);
    trine::inclusive_scan(rows, join, x, trine::out(x));
    CHECK(std::ranges::count(x, 0, &Interval::first) == rows.count());
  }
}

TEST_CASE("a call with two windows of rank 3 exchanges both halos") {
  using namespace stencils;
  const auto ranks = mixed(Mode::SingleCpu);
  const Partition rows(ranks, 7);
  const Cells all = support::random_vector<Cell>(7 * 4 * 5, 0, 1000);
  const Cells x = own_rows(rows, all, 4 * 5);
  const auto grid = trine::shaped(x, rows.count(), 4, 5);
  Cells y(x.size());
  trine::transform(
      rows, [](const auto& u, const auto& v) { return Digest{}(u) ^ Digest {}(v); },
      trine::around(grid, 1, trine::Edge::Wrap),
      trine::around(grid, {3, 0, 1}, trine::Edge::Mirror),
      trine::out(trine::shaped(y, rows.count(), 4, 5)));
  Cells expected = expected_digests({{7, 4, 5}, {1, 1, 1}, Rule::Wrap}, all);
  std::ranges::transform(expected, expected_digests({{7, 4, 5}, {3, 0, 1}, Rule::Mirror}, all),
                         expected.begin(), std::bit_xor{});
  CHECK(y == own_rows(rows, expected, 4 * 5));
}

TEST_CASE("positions and messages beyond 2^31" * doctest::test_suite("long")) {
  const auto ranks = mixed(Mode::SingleCpu);
  constexpr Index many = (Index{1} << 32) + 5;
  const auto found = trine::arg_max(Partition(ranks, many), trine::indices(many));
  CHECK(found.value == many - 1);
  CHECK(found.index == many - 1);

  constexpr Index bytes = (Index{1} << 31) + 5;
  std::vector<Index> counts(ranks.size());
  counts.back() = bytes;
  const Partition rows(ranks, counts);
  std::vector<std::uint8_t> all(ranks.rank() == 0 ? bytes : 0, 1);
  std::vector<std::uint8_t> own(rows.count());
  rows.scatter(all, trine::out(own));
  CHECK(trine::sum(rows, own) == bytes);
}
