// The tree of each row on the CPU, however uneven the rows are.
#pragma once

#include <cstddef>
#include <vector>

#include <trine/launch/cpu/threads.hpp>
#include <trine/launch/cpu/tree.hpp>
#include <trine/launch/job.hpp>
#include <trine/order/short_tree.hpp>

namespace trine::detail {

// The tree over more than a few values.
template <class T, class Op, class Element>
TRINE_NOINLINE T long_tree(const Op& op, const Element* values, Index count, int threads) {
  using Cursors = CursorPack<ElementCursor<Element, 1, Intent::Read>>;
  const Identity identity;
  const Cursors cursors{{{{{}, values, {}, false, false}}}};
  const Body<T, HostRoutine<Identity>, Cursors, 1> body{on_host(identity), cursors,
                                                        plain_domain<1>(Shape{count}, {0, count})};
  if (threads == 1) return detail::reduce_range(body, op, {0, count});
  Forest forest = Forest::of<T>(op);
  detail::cpu_reduce(body, op, threads, 0, forest);
  return forest.total<T>();
}

template <class T, class Op, class Element>
TRINE_INLINE T row_tree(const Op& op, const Element* values, Index count, int threads) {
  const Strided<T, Element> leaf{values};
  if (count <= 4) return detail::short_tree<4, T>(op, leaf, static_cast<int>(count));
  if (count <= 32) return detail::subtree<0, 32, T>(op, leaf, static_cast<int>(count));
  return detail::long_tree<T>(op, values, count, threads);
}

template <class T, class Op, RowCursor Rows, class Y>
void cpu_reduce_rows(const Piece& piece, const Op& op, const T& identity, const Rows& cursor,
                     Y* y) {
  const auto reduce_each = [&](Range rows, int threads) {
    const Rows local = cursor;
    for (Index row = rows.first; row < rows.last; ++row) {
      const Range span = local.checked_span(row);
      y[row] = detail::convert<Y>(
          span.empty() ? identity
                       : T(op(identity, detail::row_tree<T>(op, local.data + span.first,
                                                            span.size(), threads))));
    }
  };
  const auto reduce = [&](Range rows, int threads) {
    if constexpr (TRINE_GCC_MISVECTORISES && is_compound<T>) {
      detail::vectorised<SafeLoops::None>([&] { reduce_each(rows, threads); });
    } else {
      reduce_each(rows, threads);
    }
  };
  if (piece.threads == 1) return reduce(piece.rows, 1);

  // Tasks have equal work, counted in values. Bad offsets must not leave a row out.
  const auto work_before = [&](Index row) {
    const Index start = detail::greater(cursor.span(row).first, cursor.placed.first);
    return detail::lesser(start, cursor.placed.last) + row * cpu_tuning::row_work;
  };
  const Index total = cursor.placed.size() + piece.rows.size() * cpu_tuning::row_work;
  const Index task_work =
      greater(total / (cpu_tuning::row_tasks * piece.threads), cpu_tuning::least_row_task_work);
  std::vector<Range> tasks;
  std::vector<Index> long_rows;
  for (Range left = piece.rows; !left.empty();) {
    Index last = left.first;  // the task's last row
    for (Index step = Index{1} << floor_log2(left.size()); step > 0; step /= 2) {
      if (last + step < left.last &&
          work_before(last + step) - work_before(left.first) < task_work) {
        last += step;
      }
    }
    const bool is_long = cursor.checked_span(last).size() > 2 * task_work;
    if (is_long) long_rows.push_back(last);
    tasks.push_back({left.first, is_long ? last : last + 1});
    left.first = last + 1;
  }
  detail::run_tasks(piece.threads, std::ssize(tasks),
                    [&](Index task) { reduce(tasks[static_cast<std::size_t>(task)], 1); });
  for (const Index row : long_rows) reduce({row, row + 1}, piece.threads);
}

}  // namespace trine::detail
