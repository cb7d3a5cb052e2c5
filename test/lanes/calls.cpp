// in_lanes through the verbs, against the same routine in a plain loop.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "support/modes.hpp"
#include "support/stand_in.hpp"
#include "support/tree.hpp"

namespace {

using support::random_vector, support::same_bits;
using trine::Index, trine::in_lanes, trine::Like, trine::out, trine::select, trine::View;

struct Site {
  float x;
  short kind;
  double charge;
};

template <class F>
struct Vec2 {
  F x, y;
};

// Counts the steps to 1, which would never end from the 0 of an unfilled lane.
struct Collatz {
  template <class Numbers>
  TRINE_HD auto operator()(Numbers n) const {
    Like<Numbers, int> steps = 0;
    while (trine::any(n != 1)) {
      steps += n != 1;
      n = select(n == 1, n, select(n % 2 == 0, n / 2, 3 * n + 1));
    }
    return steps;
  }
};

struct Pull {
  template <class F>
  TRINE_HD void operator()(auto which, auto own, View<const Site> sites, float scale,
                           Vec2<F>& place, auto& near) const {
    const auto site = sites[which];
    place.x += scale * trine::field(site, &Site::x) + trine::field(own, &Site::x);
    place.y =
        trine::cast<float>(trine::field(site, &Site::charge) * trine::field(own, &Site::kind));
    near = place.x < 0;
  }
};

struct Weigh {
  TRINE_HD auto operator()(auto i, auto j, auto u, View<const int, 2> table) const {
    auto total = table(i % 3, j % 5) + table[(i + j) % 15] + u(i % 3 - 1, 0);
    for (Index di = -u.radius(0); di <= u.radius(0); ++di) {
      for (Index dj = -u.radius(1); dj <= u.radius(1); ++dj) total = total * 3 % 10007 + u(di, dj);
    }
    return total;
  }
};

std::vector<trine::Executor> executors(trine::Mode mode) {
  std::vector<trine::Executor> all = support::split_executors(mode);
  all.emplace_back(mode);
  return all;
}

}  // namespace

TEST_MODES("a loop of uneven length, whatever is left for the last vector") {
  for (const Index n : {1, 7, 31, 32, 33, 100003}) {
    const auto starts = random_vector<std::int64_t>(n, 1, 1000, n);
    std::vector<int> expected(starts.size());
    std::ranges::transform(starts, expected.begin(), Collatz{});
    const auto longest = std::ranges::max_element(expected);
    for (const trine::Executor& where : executors(mode)) {
      std::vector<int> steps(starts.size() + 1, -1);
      trine::transform(where, in_lanes(Collatz{}), starts, out(trine::slice(steps, 0, n)));
      CHECK(steps.back() == -1);
      steps.pop_back();
      CHECK(steps == expected);
      const auto found = trine::arg_max(where, in_lanes(Collatz{}), starts);
      CHECK(found.value == *longest);
      CHECK(found.index == longest - expected.begin());
    }
  }
}

TEST_MODES("a sum of a lambda in lanes has the bits of the tree") {
  const auto x = random_vector(70001, 0.0F, 9.0F);
  const float shift = 0.25F;
  const auto root = TRINE_LAMBDA((auto v) { return trine::math::sqrt(v + shift); });
  std::vector<float> terms;
  for (const float v : x) terms.push_back(std::sqrt(v + shift));
  const float expected = support::pairwise_sum(terms);
  for (const trine::Executor& where : executors(mode))
    CHECK(same_bits(trine::sum(where, in_lanes(root), x), expected));
}

TEST_MODES("structs as elements, and the members of gathered ones") {
  constexpr Index n = 1001;
  support::Random random(1);
  std::vector<Site> sites(n);
  for (Site& s : sites)
    s = {random.between(-1.0F, 1.0F), random.between<short>(0, 9), random.between(-1.0, 1.0)};
  const auto which = random_vector<unsigned>(n, 0, n - 1);
  std::vector<Vec2<float>> places(n, {0.5F, 1});
  auto expected = places;
  trine::Array<bool> near(n);
  trine::for_each(mode, in_lanes(Pull{}), which, sites, trine::whole(sites), 2.0F,
                  trine::inout(places), out(near));
  const auto flags = near.read();
  for (Index i = 0; i < n; ++i) {
    bool flag = false;
    Pull{}(which[i], sites[i], View<const Site>(sites.data(), n), 2.0F, expected[i], flag);
    REQUIRE(flags[i] == flag);
  }
  CHECK(same_bits(places, expected));
}

TEST_MODES("windows with run-time offsets, on seeded shapes and slices") {
  const auto table = random_vector(15, 0, 99);
  support::Random random(2);
  for (int trial = 0; trial < 60; ++trial) {
    const Index rows = random.between(1, 9), columns = random.between(1, trial % 2 == 0 ? 12 : 150);
    const Index first = random.between<Index>(0, columns - 1), width = columns - first;
    const int across = random.between(0, trial % 5 == 0 ? 40 : 3), down = random.between(1, 2);
    const auto data = random_vector(rows * columns, 0, 999, trial);
    const auto part = trine::slice(trine::shaped(data, rows, columns), {0, first}, {rows, width});
    const trine::Edge edges[] = {trine::Edge::Clamp, trine::Edge::Wrap, trine::Edge::Mirror};
    const auto window = trial % 4 == 3 ? trine::around(part, {down, across}, -5)
                                       : trine::around(part, {down, across}, edges[trial % 4]);
    std::vector<int> found(rows * width), expected(rows * width);
    const auto weigh = [&](trine::Mode where, const auto& routine, std::vector<int>& result) {
      trine::transform(where, routine, trine::indices(rows, width), window,
                       trine::whole(trine::shaped(table, 3, 5)),
                       out(trine::shaped(result, rows, width)));
    };
    weigh(mode, in_lanes(Weigh{}), found);
    weigh(trine::Mode::SingleCpu, Weigh{}, expected);
    REQUIRE_MESSAGE(found == expected, "trial ", trial);
  }
}
