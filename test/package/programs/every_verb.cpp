// Every verb and kind of argument, on types of a namespace that is hostile to unqualified calls.
// test_names.py writes traps.inc, which declares a function for each name in Trine's headers.
#include <array>
#include <cstddef>
#include <trine/sort.hpp>
#include <vector>
#if defined(OMPI_SKIP_MPICXX)
#include <trine/mpi.hpp>
#endif

namespace user {

// A trap's signature fails to compile as soon as it is considered, even if another function wins.
template <class... Arguments>
struct Trap {
  static_assert(sizeof...(Arguments) > 1000, "a call found this function by its arguments");
};
#define TRAP(name)                          \
  template <class... A>                     \
  typename Trap<A...>::Result name(A&&...); \
  template <auto, class... A>               \
  typename Trap<A...>::Result name(A&&...); \
  template <auto, auto, class... A>         \
  typename Trap<A...>::Result name(A&&...); \
  template <class, auto, class... A>        \
  typename Trap<A...>::Result name(A&&...);
#include "traps.inc"

// Operators that take anything, as those of expression templates may.
#define GREEDY_UNARY(symbol) \
  template <class A>         \
  TRINE_HD void operator symbol(const A&) = delete;
#define GREEDY_BINARY(...)    \
  template <class A, class B> \
  TRINE_HD void operator __VA_ARGS__(const A&, const B&) = delete;
// clang-format off
GREEDY_UNARY(&) GREEDY_UNARY(!) GREEDY_UNARY(-) GREEDY_UNARY(~) GREEDY_UNARY(*)
GREEDY_BINARY(+) GREEDY_BINARY(-) GREEDY_BINARY(*) GREEDY_BINARY(/) GREEDY_BINARY(%)
GREEDY_BINARY(&) GREEDY_BINARY(|) GREEDY_BINARY(^) GREEDY_BINARY(<<) GREEDY_BINARY(>>)
GREEDY_BINARY(&&) GREEDY_BINARY(||) GREEDY_BINARY(,)
GREEDY_BINARY(==) GREEDY_BINARY(!=) GREEDY_BINARY(<) GREEDY_BINARY(>) GREEDY_BINARY(<=) GREEDY_BINARY(>=)
    // clang-format on

    struct Item {
  float x, y;
};
TRINE_HD inline Item operator+(Item a, Item b) { return {a.x + b.x, a.y + b.y}; }
TRINE_HD inline bool operator<(Item a, Item b) { return a.x < b.x; }
TRINE_HD inline bool operator==(Item a, Item b) { return a.x == b.x; }

struct Add {
  TRINE_HD Item operator()(Item a, Item b) const { return a + b; }
};
struct Before {
  TRINE_HD bool operator()(Item a, Item b) const { return a < b; }
};
struct Keep {
  TRINE_HD bool operator()(Item a) const { return a.x > 0; }
};
struct Pair {
  Item from;
  Item& to;
};
struct Anything {
  template <class... Values>
  TRINE_HD Item operator()(Values&&... /*values*/) const {
    return {};
  }
};
struct Neighbours {
  TRINE_HD Item operator()(trine::Window<Item, 2> near) const { return near(0, 1) + near(1, 0); }
};
struct InLanes {
  TRINE_HD auto operator()(auto i, auto item, auto near, auto table) const {
    return trine::select(trine::field(table[i], &Item::x) > 0, item, near(1));
  }
};
TRINE_HD inline Item twice(Item a) { return a + a; }

struct Phases {
  static constexpr trine::Shape block{64};
  struct Shared {
    Item items[64];
  };

  TRINE_HD void operator()(auto& threads, Shared& shared, auto input, auto window,
                           auto output) const {
    auto own = threads.per_thread(Item{});
    threads.each([&](int i) { own(i) = input(threads.origin(0) + i); });
    threads.each_padded(2, [&](int i, int /*step*/) { shared.items[i] = own(i); });
    const auto flag = [&](int i) { return own(i).x > 0; };
    if (threads.any(flag) && threads.all(flag) && threads.ballot(flag)[0]) {
      threads.once([&] { shared.items[0] = window(threads.origin(0))(1); });
    }
    const Item total = threads.reduce(Add{}, own) + threads.broadcast(own, 0);
    auto upto = threads.inclusive_scan(Add{}, own);
    auto below = threads.exclusive_scan(Add{}, total, own);
    threads.each([&](int i) { output(threads.origin(0) + i) = upto(i) + below(i); });
  }
};

}  // namespace user

using user::Item;
using Items = trine::Array<Item>;

// The verbs that also run across MPI ranks.
template <class Place>
void shared_verbs(const Place& where, Items& x, Items& y, trine::Array<Item, 2>& plane,
                  trine::Array<Item, 2>& next) {
  trine::for_each(where, user::Anything{}, x, Item{}, trine::whole(x), trine::indices(8),
                  trine::bundle<user::Pair>(x, trine::inout(y)));
  trine::transform(where, user::Neighbours{}, trine::around(plane, 1, Item{}), trine::out(next));
  trine::reduce(where, user::Add{}, Item{}, x, trine::into(y));
  trine::arg_min(where, trine::fn<user::twice>, x);
  trine::inclusive_scan(where, user::Add{}, x, trine::out(y));
}

void every_verb(trine::Mode mode, Items& x, Items& y, std::vector<Item>& host,
                trine::Array<Item, 2>& plane, trine::Array<trine::Index>& at) {
  shared_verbs(mode, x, y, plane, plane);
  trine::for_each(mode, user::Anything{}, trine::inout(trine::rows(x, at)));
  trine::for_each(mode, user::Anything{}, trine::rows(trine::shaped(host, 2, 4)));
  trine::for_each_block(mode, user::Phases{}, x, trine::around(x, 1, trine::Edge::Wrap),
                        trine::out(y));
  trine::transform(mode, trine::in_lanes(user::InLanes{}), trine::indices(8), x,
                   trine::around(x, 1, Item{}), trine::whole(x), trine::out(y));
  trine::sum(mode, trine::slice(host, 1, 2));
  trine::max(mode, trine::device_span(host.data(), 8));
  trine::count_if(mode, user::Keep{}, x);
  (void)trine::copy_if(mode, user::Keep{}, x).to_vector();
  (void)trine::unique(mode, x).read();
  trine::exclusive_scan(mode, user::Add{}, Item{}, x, trine::out(y));
  (void)trine::reduce_by_key(mode, user::Add{}, x, y);
  trine::reduce_rows(mode, user::Add{}, Item{}, trine::rows(x, at), trine::out(y));
  trine::reduce_axis(mode, user::Add{}, Item{}, 0, plane, trine::out(y));
  trine::fill(mode, Item{}, trine::out(y));
  trine::copy(mode, Items(host), trine::out(y));
  trine::gather(mode, at, x, trine::out(y));
  trine::scatter(mode, x, at, trine::inout(y));
  trine::lower_bound(mode, user::Before{}, x, y, trine::out(at));
  trine::sort(mode, user::Before{}, trine::inout(x));
  trine::sort_by_key(mode, trine::inout(at), trine::inout(x));
  trine::sort(mode, user::Before{}, trine::inout(trine::rows(x, at)));
  trine::argsort(mode, x, trine::out(at));
  trine::top_k(mode, user::Before{}, x, trine::out(y), trine::out(at));
  trine::append(mode, y, trine::inout(x));
  trine::erase_if(mode, user::Keep{}, trine::inout(x));
  (void)x.device_write(mode);
}

#if defined(OMPI_SKIP_MPICXX)
void across_ranks(const trine::mpi::Executor& ranks, Items& x, trine::Array<Item, 2>& plane) {
  const trine::mpi::Partition partition(ranks, 8);
  shared_verbs(partition, x, x, plane, plane);
  partition.gather(x, trine::out(x));
}
#endif
