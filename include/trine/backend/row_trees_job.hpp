// The launch primitive behind reduce_rows: the tree of each row, counted from the row's start.
#pragma once

#include <cstddef>

#include <trine/backend/call.hpp>
#include <trine/backend/cpu_row_trees.hpp>
#include <trine/backend/reduce_job.hpp>
#if TRINE_NVCC
#include <trine/backend/cuda_row_trees.cuh>
#endif

namespace trine::detail {
inline namespace TRINE_COMPILER_NAMESPACE {

// `Groups` is a kind from rows.hpp, and the reduction has an initial value.
template <class T, class Op, class Groups, class Y>
class RowTreesJob final : public Call<Groups, Elements<Y, 1, Intent::Write>> {
 public:
  RowTreesJob(const Reduction<T, Op>& reduction, const Groups& groups,
              const Elements<Y, 1, Intent::Write>& y)
      : RowTreesJob::Call(reduction.verb, groups, y), reduction_(reduction) {
    this->operator_type = routine_name<Op>;
#if TRINE_NVCC
    if constexpr (!fits) this->device_obstacle = too_large_for_a_launch;
#endif
  }

  void run_on_host(Piece& piece) override {
    const auto cursors = this->bind(piece).cursors;
    cpu_reduce_rows(piece, on_host(reduction_.op), *reduction_.initial, member<0>(cursors),
                    member<1>(cursors).data);
  }

#if TRINE_NVCC
  [[nodiscard]] std::size_t scratch_bytes(Range rows) const override {
    return row_trees_scratch_bytes<T>(Groups::placed_size(this->accesses[0], rows));
  }

  void run_on_device(Piece& piece) override {
    if constexpr (fits) {
      const auto cursors = this->bind(piece).cursors;
      cuda_reduce_rows(piece, on_device(reduction_.op), *reduction_.initial, member<0>(cursors),
                       member<1>(cursors).data);
    }
  }
#endif

 private:
#if TRINE_NVCC
  static constexpr bool fits = fits_in_a_launch<DeviceRoutine<Op>, T>;
#endif

  Reduction<T, Op> reduction_;
};

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine::detail
