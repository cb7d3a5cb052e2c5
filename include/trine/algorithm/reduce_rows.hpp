// Reductions of each row and along an axis. A group gets the bits that `reduce` gives it alone.
#pragma once

#include <memory>
#include <type_traits>
#include <utility>

#include <trine/algorithm/dense.hpp>
#include <trine/algorithm/elementwise.hpp>
#include <trine/argument/rows.hpp>
#include <trine/argument/strips.hpp>
#include <trine/launch/jobs/rows.hpp>
#include <trine/order/accumulator.hpp>
#include <trine/order/short_tree.hpp>

namespace trine {
namespace detail {

// Throws unless `y` is the shape of x without that axis.
void check_axis(int axis, const Region& x, const Region& y);

// Const or not, an input is one type.
template <class T>
Rows<const T, 2> read_only(const Rows<T, 2>& groups) {
  return {{}, groups.region};
}

template <class T, class Offset>
RaggedRows<const T, Offset> read_only(const RaggedRows<T, Offset>& groups) {
  return {{}, groups.values, groups.offsets};
}

template <class RowsOf>
concept RowsArgument = requires(const RowsOf& groups) { detail::read_only(groups); };

// The branchless form is the faster only where the CPU runs it as vectors, which takes a vector's
// worth of columns.
inline constexpr Index least_branchless_columns = 16;

template <class T, bool Branchless>
struct ReduceStrip {
  T identity;
  bool is_root;

  template <class Op, class Element>
  TRINE_HD TRINE_CALLS_ROUTINE void operator()(const Op& op, const Strip<Element>& strip,
                                               T& node) const {
    const Strided<T, Element> leaf{strip.data, strip.stride};
    if constexpr (Branchless) {
      const T tree = detail::branchless_tree<0, strip_size, T>(op, leaf, strip.count);
      node = detail::blend<T>(is_root, op(identity, tree), tree);
    } else {
      constexpr auto spare = TRINE_DEVICE_PASS ? SpareLoads::Skipped : SpareLoads::Repeated;
      node = detail::short_tree<strip_size, T, spare>(op, leaf, strip.count);
      if (is_root) node = op(identity, node);
    }
  }
};

inline namespace TRINE_COMPILER_NAMESPACE {

template <class T, class Op, class RowsOf, class Y>
void run_reduce_rows(Where where, const Reduction<T, Op>& reduction, const RowsOf& groups,
                     const Elements<Y, 1, Intent::Write>& y) {
  ReduceRowsJob<T, Op, RowsOf, Y> job(reduction, groups, y);
  detail::submit(where, job, detail::run_reduce_rows<T, Op, RowsOf, Y>, reduction, groups, y);
}

// Climbs the trees of all columns by one strip's levels a pass. `y` is dense.
template <class T, class Op, class Element>
void reduce_strips(Where where, const Reduction<T, Op>& reduction, const Strips<Element>& strips,
                   const Region& y) {
  const Shape shape = strips.shape();
  const bool is_root = shape.extent(strips.axis) == 1;
  Array<T> room;
  if (!is_root) room = Array<T>(shape.size());
  const Region nodes = detail::reshape_region(is_root ? y : detail::as_part(room).region, shape);
  const auto run_pass = [&](const auto& routine) {
    detail::run_loop(where, reduction.verb, routine, strips,
                     Elements<T, 3, Intent::Write>{{}, nodes});
  };
  const auto plain =
      detail::adapt(ReduceStrip<T, false>{*reduction.initial, is_root}, reduction.op);
  if (shape.extent(2) >= least_branchless_columns) {
    const ReduceStrip<T, HasOrdinal<T>> branchless{*reduction.initial, is_root};
    run_pass(detail::twin(detail::adapt(branchless, reduction.op), plain));
  } else {
    run_pass(detail::twin(plain, plain));
  }
  if (!is_root) detail::reduce_strips(where, reduction, Strips<T>{{}, nodes, strips.axis}, y);
}

// `x` holds data of this shape densely, and `y` is dense or has rank 1.
template <class Element, class T, class Op>
void reduce_dense_axis(Where where, const Reduction<T, Op>& reduction, int axis, const Shape& shape,
                       const Region& x, const Region& y) {
  const Index size = shape.extent(axis);
  const Index groups = y.size();
  Index inner = 1;
  for (int later = axis + 1; later < shape.rank; ++later) inner *= shape.extent(later);
  if (inner == 1 || size == 0 || groups == 0) {
    detail::run_reduce_rows(where, reduction,
                            Rows<const Element, 2>{{}, reshape_region(x, {groups, size})},
                            Elements<T, 1, Intent::Write>{{}, reshape_region(y, {groups})});
  } else {
    const bool is_first = groups == inner;
    const Shape lines = is_first ? Shape{size, 1, inner} : Shape{groups / inner, size, inner};
    detail::reduce_strips(where, reduction,
                          Strips<Element>{{}, reshape_region(x, lines), is_first ? 0 : 1}, y);
  }
}

template <class Op, class T, class RowsOf, class Y>
void reduce_each_row(Where where, const Op& op, const T& identity, const RowsOf& groups,
                     const Elements<Y, 1, Intent::Write>& y) {
  if constexpr (detail::operator_is_sound<Op, T, typename RowsOf::Element>()) {
    using A = Accumulator<Op, T>;
    const A& initial = detail::converted<A>(identity);
    detail::run_reduce_rows(where, Reduction<A, Op>{"reduce_rows", op, std::addressof(initial)},
                            detail::read_only(groups), y);
  }
}

template <class Op, class T, class X, class Y, int Rank, Intent intent>
void reduce_each_line(Where where, const Op& op, const T& identity, int axis, X& x,
                      const Elements<Y, Rank, intent>& y) {
  using Element = ValueOf<X>;
  using A = Accumulator<Op, T>;
  static_assert(PartOf<X>::rank == Rank + 1,
                "Trine: the result of reduce_axis has one axis fewer than its input");
  if constexpr (detail::operator_is_sound<Op, T, Element>()) {
    const auto all = detail::read_only_part(x);
    detail::check_axis(axis, all.region, y.region);
    const A& initial = detail::converted<A>(identity);
    Array<Element> input_room;
    const auto reduce_into = [&](const Region& result) {
      detail::reduce_dense_axis<Element>(
          where, Reduction<A, Op>{"reduce_axis", op, std::addressof(initial)}, axis, all.shape(),
          detail::dense(where, all, input_room), result);
    };
    if (std::is_same_v<A, Y> && (Rank == 1 || y.region.contiguous())) {
      reduce_into(y.region);
    } else if constexpr (!std::is_same_v<A, Y> || Rank > 1) {
      Array<A> room(y.region.size());
      const Region result = detail::reshape_region(detail::as_part(room).region, y.region.shape());
      reduce_into(result);
      trine::copy(where, Part<const A, Rank>{result}, y);
    }
  }
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace detail

inline namespace TRINE_COMPILER_NAMESPACE {

// y[i] is the reduction of row i of rows(values, offsets), or of rows(x) for x of rank 2.
// Accumulates in the identity's type.
template <class Op, class T, detail::RowsArgument RowsOf, class Y, detail::Intent intent>
void reduce_rows(Where where, const Op& op, const T& identity, const RowsOf& groups,
                 const detail::Elements<Y, 1, intent>& y) {
  detail::reduce_each_row(where, op, identity, groups, trine::out(y));
}

template <class Op, class T, detail::RowsArgument RowsOf, class Y, detail::Intent intent>
  requires detail::Narrows<T, Op, typename RowsOf::Element>
TRINE_START_VALUE_NARROWS void reduce_rows(Where where, const Op& op, const T& identity,
                                           const RowsOf& groups,
                                           const detail::Elements<Y, 1, intent>& y) {
  detail::reduce_each_row(where, op, identity, groups, trine::out(y));
}

// y has the shape of x without the axis. Accumulates in the identity's type.
template <class Op, class T, detail::Data X, class Y, int Rank, detail::Intent intent>
void reduce_axis(Where where, const Op& op, const T& identity, int axis, X&& x,
                 const detail::Elements<Y, Rank, intent>& y) {
  detail::reduce_each_line(where, op, identity, axis, x, y);
}

template <class Op, class T, detail::Data X, class Y, int Rank, detail::Intent intent>
  requires detail::Narrows<T, Op, detail::ValueOf<X>>
TRINE_START_VALUE_NARROWS void reduce_axis(Where where, const Op& op, const T& identity, int axis,
                                           X&& x, const detail::Elements<Y, Rank, intent>& y) {
  detail::reduce_each_line(where, op, identity, axis, x, y);
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine
