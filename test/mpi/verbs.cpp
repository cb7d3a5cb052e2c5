// The verbs across ranks, in every mode.
#include <array>
#include <numeric>
#include <vector>

#include "argument/around_oracle.hpp"
#include "mpi/cluster.hpp"
#include "mpi/ranks.hpp"
#include "support/tree.hpp"

namespace {

using namespace cluster;
using stencils::Cell;
using stencils::Cells;
using stencils::Problem;
using stencils::Rule;

constexpr Index sizes[] = {1, 2, 7, 1000, 70'001, 1'200'007};

struct Place {
  Index row;
  Index column;
  Cell& y;
};

struct Draw {
  TRINE_HD void operator()(const Place& place) const {
    place.y = trine::math::Random(5, place.row * 1000 + place.column).bits();
  }
};

struct Slope {
  TRINE_HD auto operator()(auto i, auto u) const { return i * (u(2) - u(-1)); }
};

// The same rows of `problem` as one rank has them. Its slice may cut the first axis too.
template <int Rank>
void check_stencil(const trine::mpi::Executor& ranks, const Partition& parents,
                   const Problem& problem, bool in_arrays) {
  std::vector<Index> counts;
  const auto sliced = [&](int rank) {
    return trine::detail::intersection(
        {parents.first(rank), parents.first(rank) + parents.count(rank)},
        {problem.first[0], problem.first[0] + problem.count[0]});
  };
  for (int rank = 0; rank < ranks.size(); ++rank)
    counts.push_back(std::max(sliced(rank).size(), Index{0}));
  const Partition rows(ranks, counts);
  Problem own = problem;
  own.parent[0] = parents.count();
  own.count[0] = rows.count();
  own.first[0] = rows.count() == 0 ? 0 : sliced(ranks.rank()).first - parents.first();

  const Cells all = support::random_vector<Cell>(stencils::volume(problem.parent), 0, ~Cell{0});
  const Cells x = own_rows(parents, all, problem.parent[1] * problem.parent[2]);
  trine::Array<Cell> y(stencils::volume(own.count));
  const auto step = [&](const auto& from) {
    trine::transform(rows, stencils::Digest{}, stencils::window_on<Rank>(from, own),
                     trine::out(stencils::with_shape<Rank>(y, own.count)));
  };
  in_arrays ? step(trine::Array(x)) : step(x);
  CHECK(y.to_vector() == own_rows(rows, stencils::expected_digests(problem, all),
                                  problem.count[1] * problem.count[2]));
}

template <int Rank>
void check_random_stencils(const trine::mpi::Executor& ranks) {
  support::Random random(Rank);
  for (int trial = 0; trial < 48; ++trial) {
    CAPTURE(trial);
    Problem problem{{1, 1, 1}, {0, 0, 0}, stencils::rules[trial % 4]};
    for (int axis = 0; axis < Rank; ++axis) {
      const Index extent = random.between<Index>(1, random.bits() % 2 == 0 ? 4 : 16);
      problem.parent[axis] = problem.count[axis] = extent;
      problem.radius[axis] = random.between<Index>(0, axis == 0 ? 9 : 1);
      if (trial % 12 < 8) continue;
      problem.first[axis] = random.between<Index>(0, extent - 1);
      problem.count[axis] = random.between<Index>(1, extent - problem.first[axis]);
    }
    check_stencil<Rank>(ranks, uneven(ranks, problem.parent[0], random), problem, trial % 8 < 4);
  }
}

// Takes a long time over each element.
struct Churn {
  TRINE_HD Cell operator()(Index i) const {
    auto value = static_cast<Cell>(i);
    for (int round = 0; round < 200'000; ++round) value = value * value + 12345;
    return value + static_cast<Cell>(i);
  }
};

std::uint64_t bus_bytes() { return trine::stats().bytes_to_device + trine::stats().bytes_to_host; }

}  // namespace

TEST_MODES("indices and Random see global positions, also in a bundle") {
  const auto ranks = mixed(mode);
  support::Random random(1);
  const Partition rows = uneven(ranks, 37, random);
  Cells all(37 * 5);
  for (Index n = 0; n < std::ssize(all); ++n) Draw{}({n / 5, n % 5, all[n]});
  for (const Index extent : {rows.count(), rows.total()}) {
    Cells y(rows.count() * 5);
    const auto grid = trine::shaped(y, rows.count(), 5);
    trine::for_each(rows, Draw{},
                    trine::bundle<Place>(trine::indices(extent, 5), trine::out(grid)));
    CHECK(y == own_rows(rows, all, 5));
  }
}

TEST_MODES("a sum has the bits of one process for any cuts") {
  const auto ranks = mixed(mode);
  support::Random random(2);
  for (const Index size : sizes) {
    const auto all = support::random_vector<float>(size, -1e3F, 1e3F);
    const float expected = support::pairwise_sum(all);
    CHECK(support::same_bits(trine::sum(Mode::SingleCpu, all), expected));
    for (const Partition& rows :
         {Partition(ranks, size), uneven(ranks, size, random), uneven(ranks, size, random)}) {
      const auto x = own_rows(rows, all);
      CHECK(support::same_bits(trine::sum(rows, x), expected));
      trine::Array<float> kept(1);
      trine::sum(rows, trine::Array(x), trine::into(kept));
      CHECK(support::same_bits(kept.read()[0], expected));
    }
  }
  CHECK(trine::sum(Partition(ranks, 0), std::vector<float>()) == 0);
}

TEST_MODES("arg_max gives the first global position, and nothing has no maximum") {
  const auto ranks = mixed(mode);
  support::Random random(3);
  for (const Index height : {1, 9, 70'001}) {
    const auto all = support::random_vector<int>(height * 3, -500, -1, height);
    const Partition rows = uneven(ranks, height, random);
    const auto x = own_rows(rows, all, 3);
    const auto found = trine::arg_max(rows, trine::shaped(x, rows.count(), 3));
    CHECK(found.value == std::ranges::max(all));
    CHECK(found.index == std::ranges::max_element(all) - all.begin());
  }
  const std::vector<int> none;
  CHECK_ERROR(InvalidArgument, "no elements",
              trine::arg_max(Partition(ranks, 0), trine::shaped(none, 0, 3)));
}

TEST_MODES("scans have the bits of one process for any cuts") {
  const auto ranks = mixed(mode);
  support::Random random(4);
  for (const Index size : sizes) {
    const auto all = support::random_vector<float>(size, -1e3F, 1e3F);
    const Partition rows = uneven(ranks, size, random);
    std::vector<float> expected(size);
    std::vector<float> y = own_rows(rows, all);
    trine::inclusive_scan(Mode::SingleCpu, trine::Plus{}, all, trine::out(expected));
    trine::inclusive_scan(rows, trine::Plus{}, y, trine::out(y));
    CHECK(support::same_bits(y, own_rows(rows, expected)));
    trine::exclusive_scan(Mode::SingleCpu, trine::Plus{}, 0.5F, all, trine::out(expected));
    trine::exclusive_scan(rows, trine::Plus{}, 0.5F, own_rows(rows, all), trine::out(y));
    CHECK(support::same_bits(y, own_rows(rows, expected)));
  }
}

TEST_MODES("a histogram counts the elements of all ranks") {
  const auto ranks = mixed(mode);
  support::Random random(5);
  const auto all = support::random_vector<int>(5001, -3, 42);
  std::vector<std::int64_t> expected(10);
  for (const int value : all) {
    if (value >= 0 && value < 40) ++expected[value / 4];
  }
  const Partition rows = uneven(ranks, std::ssize(all), random);
  const auto count = [&](Index bins, int high) {
    return trine::histogram(rows, trine::Bins{bins, 0, high}, own_rows(rows, all)).to_vector();
  };
  CHECK(count(10, 40) == expected);
  CHECK_ERROR(InvalidArgument, "histogram", count(is_last(ranks) ? 0 : 10, 40));
  if (ranks.size() > 1) CHECK_ERROR(InvalidArgument, "bins", count(10, 40 + ranks.rank()));
}

TEST_MODES("windows reach across ranks for any cuts, radius, edge and slice") {
  const auto ranks = mixed(mode);
  check_random_stencils<1>(ranks);
  check_random_stencils<2>(ranks);
}

TEST_MODES("lanes get global indices, and their windows reach across ranks") {
  const auto ranks = mixed(mode);
  support::Random random(6);
  const auto all = support::random_vector<int>(1001, 0, 99);
  const Partition rows = uneven(ranks, 1001, random);
  Index expected = 0;
  for (Index i = 0; i < 1001; ++i) expected += i * (all[(i + 2) % 1001] - all[(i + 1000) % 1001]);
  const auto own = own_rows(rows, all);
  CHECK(trine::sum(rows, trine::in_lanes(Slope{}), trine::indices(1001),
                   trine::around(own, 2, trine::Edge::Wrap)) == expected);
}

TEST_MODES("a neighbour gets the final values of a slow fill") {
  const auto ranks = mixed(mode);
  const Partition rows(ranks, 11);
  Cells all(11);
  for (Index i = 0; i < 11; ++i) all[i] = Churn{}(i);
  trine::Array<Cell> x(rows.count());
  trine::Array<Cell> y(rows.count());
  std::vector<Index> positions(rows.count());
  std::iota(positions.begin(), positions.end(), rows.first());
  trine::transform(ranks.local(), Churn{}, trine::Array(positions), trine::out(x));
  trine::transform(rows, stencils::Digest{}, trine::around(x, 1, trine::Edge::Wrap), trine::out(y));
  CHECK(y.to_vector() ==
        own_rows(rows, stencils::expected_digests({{11, 1, 1}, {1, 0, 0}, Rule::Wrap}, all)));
}

// A stand-in's memory is the host's, so any MPI library can play one that is CUDA-aware.
TEST_MODES("only halos leave a device, and none do if MPI is CUDA-aware") {
  const trine::mpi::Executor ranks(MPI_COMM_WORLD, support::gpu_or_stand_in(mode));
  bool& cuda_aware = trine::detail::Collective(ranks, "").ranks().cuda_aware;
  const Partition rows(ranks, 60);
  const Problem problem{{60, 50, 1}, {2, 1, 0}, Rule::Wrap};
  const Cells all = support::random_vector<Cell>(60 * 50, 0, 1000);
  const Cells twice = stencils::expected_digests(problem, stencils::expected_digests(problem, all));
  for (const bool aware : {cuda_aware, cuda_aware || mode != Mode::ParallelGpu}) {
    cuda_aware = aware;
    const Cells own = own_rows(rows, all, 50);
    trine::Array<Cell, 2> x(trine::shaped(own, rows.count(), 50));
    trine::Array<Cell, 2> y(rows.count(), 50);
    const auto step = [&](const auto& from, auto& to) {
      trine::transform(rows, stencils::Digest{}, trine::around(from, {2, 1}, trine::Edge::Wrap),
                       trine::out(to));
    };
    step(x, y);
    const std::uint64_t before = bus_bytes();
    step(y, x);
    CHECK(bus_bytes() - before == (aware ? 0 : sizeof(Cell) * 50 * 8));
    CHECK(x.to_vector() == own_rows(rows, twice, 50));

    std::ranges::copy(own, x.write().begin());
    step(x, y);
    const auto lent = y.device_read(ranks.local());
    step(trine::device_span(lent.data(), rows.count(), 50), x);
    CHECK(x.to_vector() == own_rows(rows, twice, 50));
  }
}

TEST_MODES("scatter and gather move rows between Arrays, boxes and the user's memory") {
  const auto ranks = mixed(mode);
  support::Random random(6);
  const Cells all = support::random_vector<Cell>(23 * 4, 0, 1000);
  for (const int root : {0, ranks.size() - 1}) {
    const Partition rows = uneven(ranks, 23, random);
    const Index held = ranks.rank() == root ? 23 : 0;
    trine::Array<Cell, 2> padded(rows.count(), 6);
    const auto box = trine::slice(padded, {0, 1}, {rows.count(), 4});
    rows.scatter(trine::slice(trine::shaped(all, 23, 4), 0, held), trine::out(box), root);
    trine::Array<Cell, 2> x(rows.count(), 4);
    trine::transform(rows, stencils::Digest{}, trine::around(box, 0, 0), trine::out(x));
    CHECK(x.to_vector() == own_rows(rows, all, 4));
    for (const bool from_box : {false, true}) {
      Cells back(held * 4);
      rows.gather(from_box ? box : trine::slice(x, 0, rows.count()),
                  trine::out(trine::shaped(back, held, 4)), root);
      CHECK(back == (held > 0 ? all : Cells()));
    }
  }
}

TEST_MODES("bad input on one rank is an error on every rank, and changes nothing") {
  const auto ranks = mixed(mode);
  const Partition rows(ranks, 4 * ranks.size());
  const bool bad = is_last(ranks);
  Cells x(40, 1);
  Cells y(40, 0);
  const auto step = [&](Index height, Index width, Index radius, Cells& to) {
    const auto grid = [&](Cells& cells) {
      return trine::shaped(trine::slice(cells, 0, height * width), height, width);
    };
    trine::transform(rows, stencils::Digest{}, trine::around(grid(x), radius, trine::Edge::Wrap),
                     trine::out(grid(to)));
  };
  CHECK_ERROR(ShapeMismatch, "the shape is 5 x 3", step(bad ? 5 : 4, 3, 1, y));
  CHECK_ERROR(InvalidArgument, "radius -1", step(4, 3, bad ? -1 : 1, y));
  CHECK_ERROR(Overlap, "overlaps", step(4, 3, 1, bad ? x : y));
  CHECK_ERROR(OutOfRange, "slice", ranks.together([&] { step(4, bad ? 11 : 3, 1, y); }));
  CHECK_ERROR(ShapeMismatch, "sum", trine::sum(rows, std::vector<float>(bad ? 3 : 4)));
  if (ranks.size() > 1) {
    CHECK_ERROR(ShapeMismatch, "3 x 1 and 4 x 1", step(4, bad ? 4 : 3, 1, y));
    CHECK_ERROR(InvalidArgument, "windows", step(4, 3, bad ? 9 : 1, y));
    CHECK_ERROR(InvalidArgument, "different calls: transform and sum",
                bad ? (void)trine::sum(rows, std::vector<float>(4)) : step(4, 3, 1, y));
  }
  CHECK(x == Cells(40, 1));
  CHECK(y == Cells(40, 0));
  step(4, 3, 0, y);
  CHECK(y[11] == 1);
}
