// The tree of each row on the CPU, however uneven the rows are.
#pragma once

#include <cstddef>
#include <type_traits>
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

// The tree with Plus over at most 64 floats or doubles, of which it loads all 64. There is none for
// the baseline target.
template <class T>
using ShortSum = T (*)(const T* row, int count);
template <class T>
ShortSum<T> short_sum_for_target();

template <class T, class Op, class Element>
class RowTree {
 public:
  // The values before `end` may be loaded.
  RowTree(const Op& op, const Element* end, int threads) : op_(op), end_(end), threads_(threads) {
    if constexpr (is_sum) short_sum_ = detail::short_sum_for_target<T>();
  }

  TRINE_INLINE T operator()(const Element* values, Index count) const {
    const Strided<T, Element> leaf{values};
    if (count <= 4) return detail::short_tree<4, T>(op_, leaf, static_cast<int>(count));
    if constexpr (is_sum) {
      if (count <= 64 && end_ - values >= 64 && short_sum_ != nullptr)
        return short_sum_(values, static_cast<int>(count));
    }
    if (count <= 32) return detail::subtree<0, 32, T>(op_, leaf, static_cast<int>(count));
    return detail::long_tree<T>(op_, values, count, threads_);
  }

 private:
  static constexpr bool is_sum =
      Real<T> && std::is_same_v<T, Element> && std::is_same_v<Op, HostRoutine<Plus>>;

  const Op& op_;
  const Element* end_;
  int threads_;
  ShortSum<T> short_sum_ = nullptr;
};

// Rows of this constant size that follow each other, which vectors take several at a time.
template <int Size, class T, class Op, class Element, class Y>
void reduce_tiny_rows(const Op& op, T identity, const Element* values, Index count, Y* y) {
  detail::vectorised<SafeLoops::All>([=] {
    for (Index row = 0; row < count; ++row) {
      const Strided<T, Element> leaf{values + row * Size};
      y[row] = detail::convert<Y>(T(op(identity, detail::subtree<0, 4, T>(op, leaf, Size))));
    }
  });
}

template <class T, class Op, RowCursor Rows, class Y>
void cpu_reduce_rows(const Piece& piece, const Op& op, const T& identity, const Rows& cursor,
                     Y* y) {
  using Element = std::remove_cvref_t<decltype(*cursor.data)>;
  const auto reduce_each = [&](Range rows, int threads) {
    const Rows local = cursor;
    // What lies between rows may be in use by another thread.
    bool is_gapless = true;
    if constexpr (Real<T> && Real<Element> && requires { local.stride; }) {
      is_gapless = local.longest() == local.stride;
      const Index size = is_gapless ? local.stride : 0;
      const Element* first = local.data + rows.first * size;
      if (size == 2)
        return detail::reduce_tiny_rows<2>(op, identity, first, rows.size(), y + rows.first);
      if (size == 3)
        return detail::reduce_tiny_rows<3>(op, identity, first, rows.size(), y + rows.first);
      if (size == 4)
        return detail::reduce_tiny_rows<4>(op, identity, first, rows.size(), y + rows.first);
    }
    const RowTree<T, Op, Element> tree(op, local.data + (is_gapless ? local.placed.last : 0),
                                       threads);
    for (Index row = rows.first; row < rows.last; ++row) {
      const Range span = local.checked_span(row);
      y[row] = detail::convert<Y>(
          span.empty() ? identity : T(op(identity, tree(local.data + span.first, span.size()))));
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
