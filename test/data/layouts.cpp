// Every verb and argument kind on random layouts, against a dense model.
#include "support/layouts.hpp"

#include <trine/sort.hpp>

#include "support/modes.hpp"
#include "support/stand_in.hpp"

using machine::Mix;
using support::Cell;
using support::Extents;
using support::Pool;
using support::RandomView;
using support::volume;
using trine::Edge;
using trine::Index;
using trine::inout;
using trine::Mode;
using trine::out;
using Cells = std::vector<Cell>;

namespace {

constexpr Index most_elements = 1500;

// Two views of one shape, in pools that outlast many calls.
template <int Rank>
struct Trial {
  trine::Where where;
  support::Random& random;
  RandomView<Rank> x;
  RandomView<Rank> y;

  [[nodiscard]] Index size() const { return volume(x.extents); }

  template <class Value>
  void expect_each(const Value& value) const {
    for (Index i = 0; i < size(); ++i) y[i] = value(i);
  }
};

template <int Rank>
Extents<Rank> random_extents(support::Random& random) {
  Extents<Rank> extents{};
  extents.fill(1);
  for (int round = 0; round < 2 * Rank; ++round) {
    Index& extent = extents[random.between(0, Rank - 1)];
    extent = 1;
    const Index most = most_elements / volume(extents);
    extent = random.between(Index{1}, random.between(0, 2) == 0 ? most : std::min(most, Index{4}));
  }
  return extents;
}

// `call` makes one call, and does the same to the model.
template <int Rank, class Call>
void on_random_layouts(Mode mode, int trials, const Call& call) {
  std::vector<trine::Executor> executors = support::split_executors(mode, 96 << 10);
  executors.emplace_back(mode);
  executors.push_back(support::gpu_or_stand_in(mode));
  support::Random random(Rank);
  for (int done = 0; done < trials;) {
    constexpr Index size = most_elements * RandomView<Rank>::most_growth;
    Pool first(size, random);
    Pool second(size, random);
    for (int step = 0; step < 10; ++step, ++done) {
      CAPTURE(done);
      const Extents<Rank> extents = random_extents<Rank>(random);
      const bool swaps = random.between(0, 1) == 0;
      call(Trial<Rank>{executors[random.between(std::size_t{0}, executors.size() - 1)],
                       random,
                       {swaps ? second : first, extents, random},
                       {swaps ? first : second, extents, random}});
    }
    REQUIRE_MESSAGE((first.agrees() && second.agrees()), "rank ", Rank, ", before trial ", done);
  }
}

struct Triple {
  template <class F>
  TRINE_HD F operator()(F x) const {
    return x * 3U;
  }
};

struct WeighIndices {
  template <class... Indices>
  TRINE_HD Cell operator()(Indices... indices) const {
    Cell digest = 0;
    (void(digest = digest * 31 + static_cast<Cell>(indices)), ...);
    return digest;
  }
};

// Reads the centre, the farthest neighbours along each axis, and a corner.
struct Cross {
  template <class F, int Rank>
  TRINE_HD F operator()(const trine::Window<F, Rank>& u) const {
    return digest(u, std::make_integer_sequence<int, Rank>{});
  }

  template <class F, int Rank, int... Axis>
  TRINE_HD static F digest(const trine::Window<F, Rank>& u,
                           std::integer_sequence<int, Axis...> /*axes*/) {
    F total = u(u.radius(Axis)...);
    for (int along = 0; along < Rank; ++along)
      total = total * 31U + u((Axis == along ? -u.radius(Axis) : 0)...);
    return total;
  }
};

constexpr int constant_rule = 4;

// Walks to an index one step at a time. -1 stands for the constant.
Index walk(int rule, Index from, Index offset, Index extent) {
  Index direction = offset < 0 ? -1 : 1;
  for (Index steps = std::abs(offset); steps > 0; --steps) {
    if (from + direction >= 0 && from + direction < extent) {
      from += direction;
    } else if (rule == constant_rule) {
      return -1;
    } else if (rule == Edge::Wrap) {
      from = extent - 1 - from;
    } else if (rule != Edge::Clamp) {
      direction = -direction;
      if (rule == Edge::Mirror && extent > 1) from += direction;
    }
  }
  return from;
}

template <int Rank, class Routine>
void try_window(const Trial<Rank>& t, const Routine& routine) {
  Extents<Rank> radii{};
  std::array<int, Rank> rules{};
  for (int axis = 0; axis < Rank; ++axis) {
    radii[axis] = std::max(0, t.random.between(-1, 3));
    rules[axis] = t.random.between(0, constant_rule);
  }
  const auto read = [&](Index position, const Extents<Rank>& offsets) {
    Extents<Rank> at = support::coordinates(position, t.x.extents);
    for (int axis = Rank - 1; axis >= 0; --axis) {
      at[axis] = walk(rules[axis], at[axis] + t.x.origin[axis], offsets[axis], t.x.parent[axis]);
      if (at[axis] < 0) return static_cast<Cell>(70 + axis);
    }
    return t.x.in_parent(at);
  };
  t.expect_each([&](Index i) {
    Cell total = read(i, radii);
    for (int axis = 0; axis < Rank; ++axis) {
      Extents<Rank> offsets{};
      offsets[axis] = -radii[axis];
      total = total * 31 + read(i, offsets);
    }
    return total;
  });
  using AxisEdge = trine::detail::AxisEdge<Cell>;
  const auto edge = [&](int axis) {
    return rules[axis] == constant_rule ? AxisEdge(Edge::constant(70 + axis))
                                        : AxisEdge(static_cast<Edge::Rule>(rules[axis]));
  };
  [&]<int... Axis>(std::integer_sequence<int, Axis...> /*axes*/) {
    trine::transform(t.where, routine, trine::around(t.x.data, {radii[Axis]...}, {edge(Axis)...}),
                     out(t.y.data));
  }(std::make_integer_sequence<int, Rank>{});
}

template <int Rank>
void try_elements(const Trial<Rank>& t) {
  const Mix mix{static_cast<Cell>(t.random.bits())};
  t.expect_each([&](Index i) { return t.y[i] + mix(t.x[i]); });
  trine::for_each(t.where, mix, t.x.data, inout(t.y.data));
  REQUIRE(trine::Array(t.y.data).to_vector() == t.y.dense());
}

template <int Rank>
void try_copy(const Trial<Rank>& t) {
  t.y.expect(t.x.dense());
  trine::copy(t.where, t.x.data, out(t.y.data));
}

template <int Rank>
void try_ordered(const Trial<Rank>& t) {
  Cells x = t.x.dense();
  REQUIRE(trine::sum(t.where, t.x.data) == std::accumulate(x.begin(), x.end(), std::uint64_t{0}));
  std::partial_sum(x.begin(), x.end(), x.begin());
  t.y.expect(x);
  trine::inclusive_scan(t.where, trine::Plus{}, t.x.data, out(t.y.data));
}

struct IsOdd {
  TRINE_HD bool operator()(Cell value) const { return value % 2 == 1; }
};

struct ReverseRow {
  template <int Rank>
  TRINE_HD void operator()(trine::View<const Cell, Rank> from, trine::View<Cell, Rank> to) const {
    for (Index i = 0; i < to.size(); ++i) to[i] = from[to.size() - 1 - i];
  }
};

struct CopyBlock {
  static constexpr trine::Shape block{4, 8};

  TRINE_HD void operator()(auto& threads, auto from, auto to) const {
    threads.each([&](int i, int j) {
      to(threads.origin(0) + i, threads.origin(1) + j) =
          from(threads.origin(0) + i, threads.origin(1) + j);
    });
  }
};

}  // namespace

TEST_MODES("element-wise calls take any layout") {
  on_random_layouts<1>(mode, 40, try_elements<1>);
  on_random_layouts<2>(mode, 80, try_elements<2>);
  on_random_layouts<4>(mode, 120, try_elements<4>);
  on_random_layouts<8>(mode, 60, try_copy<8>);
  on_random_layouts<2>(mode, 40, [](const Trial<2>& t) {
    t.expect_each([&](Index i) { return t.x[i] * 3; });
    trine::transform(t.where, trine::in_lanes(Triple{}), t.x.data, out(t.y.data));
  });
}

TEST_MODES("positions count in row-major order, whatever the strides") {
  on_random_layouts<5>(mode, 40, [](const Trial<5>& t) {
    t.expect_each(
        [&](Index i) { return std::apply(WeighIndices{}, support::coordinates(i, t.y.extents)); });
    const auto indices =
        std::apply([](auto... each) { return trine::indices(each...); }, t.y.extents);
    trine::transform(t.where, WeighIndices{}, indices, out(t.y.data));
  });
  on_random_layouts<3>(mode, 40, [](const Trial<3>& t) {
    t.expect_each([](Index i) { return static_cast<Cell>(i + 5); });
    trine::iota(t.where, 5, out(t.y.data));
  });
  on_random_layouts<1>(mode, 30, try_ordered<1>);
  on_random_layouts<3>(mode, 60, try_ordered<3>);
}

TEST_MODES("a window takes any layout, and an edge for each axis") {
  on_random_layouts<1>(mode, 60, [](const Trial<1>& t) { try_window(t, Cross{}); });
  on_random_layouts<4>(mode, 200, [](const Trial<4>& t) { try_window(t, Cross{}); });
  on_random_layouts<3>(mode, 150,
                       [](const Trial<3>& t) { try_window(t, trine::in_lanes(Cross{})); });
}

TEST_MODES("views, rows and blocks take any layout") {
  on_random_layouts<3>(mode, 60, [](const Trial<3>& t) {
    const Index row = t.size() / t.x.extents[0];
    t.expect_each([&](Index i) { return t.x[i - i % row + row - 1 - i % row]; });
    trine::for_each(t.where, ReverseRow{}, trine::rows(t.x.data), out(trine::rows(t.y.data)));
  });
  on_random_layouts<2>(mode, 60, [](const Trial<2>& t) {
    t.y.expect(t.x.dense());
    trine::for_each_block(t.where, CopyBlock{}, t.x.data, out(t.y.data));
  });
}

TEST_MODES("the other verbs take any layout") {
  on_random_layouts<2>(mode, 40, [](const Trial<2>& t) {
    Cells odd = t.x.dense();
    const auto counts = trine::histogram(t.where, trine::Bins{1, 0U, 1U << 31U}, t.x.data);
    REQUIRE(counts.read()[0] == std::ranges::count_if(odd, [](Cell x) { return x < 1U << 31U; }));
    std::erase_if(odd, std::not_fn(IsOdd{}));
    REQUIRE(trine::copy_if(t.where, IsOdd{}, t.x.data).to_vector() == odd);
  });
  on_random_layouts<4>(mode, 60, [](const Trial<4>& t) {
    const int axis = t.random.between(0, 3);
    Extents<3> left{};
    for (int kept = 0; kept < 3; ++kept) left[kept] = t.x.extents[kept + (kept < axis ? 0 : 1)];
    Pool pool(volume(left) * RandomView<3>::most_growth, t.random);
    const RandomView<3> y(pool, left, t.random);
    Cells sums(volume(left));
    for (Index i = 0; i < t.size(); ++i) {
      const Extents<4> at = support::coordinates(i, t.x.extents);
      Index position = 0;
      for (int k = 0; k < 4; ++k)
        position = k == axis ? position : position * t.x.extents[k] + at[k];
      sums[position] += t.x[i];
    }
    y.expect(sums);
    trine::reduce_axis(t.where, trine::Plus{}, Cell{0}, axis, t.x.data, out(y.data));
    REQUIRE(pool.agrees());
  });
}

TEST_MODES("the verbs that need all of their data at once take any layout") {
  const auto roomy = [&](trine::Where where) {
    return where.mode() == Mode::ParallelGpu ? support::gpu_or_stand_in(mode)
                                             : trine::Executor(mode);
  };
  on_random_layouts<1>(mode, 30, [&](const Trial<1>& t) {
    Cells sorted = t.y.dense();
    std::ranges::sort(sorted);
    t.y.expect(sorted);
    trine::sort(roomy(t.where), inout(t.y.data));
  });
  on_random_layouts<2>(mode, 40, [&](const Trial<2>& t) {
    std::vector<Index> backwards(t.size());
    std::iota(backwards.rbegin(), backwards.rend(), 0);
    const auto indices = trine::shaped(backwards, t.x.extents[0], t.x.extents[1]);
    t.expect_each([&](Index i) { return t.x[t.size() - 1 - i]; });
    if (t.random.between(0, 1) == 0) {
      trine::gather(roomy(t.where), indices, t.x.data, out(t.y.data));
    } else {
      trine::scatter(roomy(t.where), t.x.data, indices, inout(t.y.data));
    }
  });
}

TEST_MODES("a recording takes any layout") {
  on_random_layouts<2>(mode, 40, [](const Trial<2>& t) {
    const bool packs = t.random.between(0, 1) == 0;
    const trine::Recording recording = trine::record(t.where, [&] {
      if (packs) trine::for_each_block(t.where, CopyBlock{}, t.x.data, out(t.y.data));
      trine::for_each(t.where, Mix{1}, t.x.data, inout(t.y.data));
    });
    recording.replay(2);
    t.expect_each(
        [&](Index i) { return packs ? t.x[i] + Mix{1}(t.x[i]) : t.y[i] + 2 * Mix{1}(t.x[i]); });
  });
}
