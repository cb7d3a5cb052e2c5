// The launch primitive behind reduce_rows: the tree of each row, counted from the row's start.
#pragma once

#include <cstddef>

#include <trine/launch/call.hpp>
#include <trine/launch/cpu/rows.hpp>
#include <trine/launch/gpu/entry_points.hpp>
#include <trine/launch/jobs/reduce.hpp>
namespace trine::detail {
inline namespace TRINE_COMPILER_NAMESPACE {

// `RowsOf` is a kind from rows.hpp, and the reduction has an initial value.
template <class T, class Op, class RowsOf, class Y>
class ReduceRowsJob final : public Call<RowsOf, Elements<Y, 1, Intent::Write>> {
 public:
  ReduceRowsJob(const Reduction<T, Op>& reduction, const RowsOf& groups,
                const Elements<Y, 1, Intent::Write>& y)
      : ReduceRowsJob::Call(reduction.verb, groups, y), reduction_(reduction) {
    this->operator_type = routine_name<Op>;
    this->stack_bytes = cpu_tuning::combining_stack_bytes(sizeof(T));
    this->template offer_to_gpu<obstacle>(reduction.op);
  }

  void run_on_host(Piece& piece) override {
    const auto cursors = this->bind(piece).cursors;
    detail::cpu_reduce_rows(piece, detail::on_host(reduction_.op), *reduction_.initial,
                            detail::member<0>(cursors), detail::member<1>(cursors).data);
  }

  [[nodiscard]] std::size_t scratch_bytes([[maybe_unused]] Range rows) const override {
    if constexpr (obstacle == Obstacle::Absent) {
      const Access& values = this->accesses[0];
      return detail::rows_scratch_bytes<T>(
          RowsOf::placed_size(values, this->guide_of(values), rows));
    }
    return 0;
  }

  void run_on_device([[maybe_unused]] Piece& piece) override {
    if constexpr (obstacle == Obstacle::Absent) {
      const auto cursors = this->bind(piece).cursors;
      detail::cuda_reduce_rows(piece, detail::on_device(reduction_.op), *reduction_.initial,
                               detail::member<0>(cursors), detail::member<1>(cursors).data);
    }
  }

 private:
  static constexpr Obstacle obstacle = ReduceRowsJob::Call::template obstacle_for<T, Op>(sizeof(T));

  Reduction<T, Op> reduction_;
};

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine::detail
