// The launch primitive behind the sort of each row. `Order` is a RadixOrder or a comparison
// routine.
#pragma once

#include <cstddef>
#include <type_traits>

#include <trine/launch/call.hpp>
#include <trine/launch/cpu/sort.hpp>
#include <trine/launch/gpu/entry_points.hpp>
#include <trine/order/comparisons.hpp>

namespace trine::detail {

// The GPU merges, for which these take fewer steps than ranks do.
template <class K, bool Descending>
std::conditional_t<Descending, Greater, Less> comparison_of(RadixOrder<K, Descending> /*order*/) {
  return {};
}

template <class Compare>
const Compare& comparison_of(const Compare& compare) {
  return compare;
}

inline namespace TRINE_COMPILER_NAMESPACE {

template <class Order, Argument RowsOf>
class RowSortJob final : public Call<RowsOf> {
  using K = typename RowsOf::Element;

 public:
  RowSortJob(const Order& order, const RowsOf& groups)
      : Call<RowsOf>("sort", groups), order_(order) {
    this->operator_type = routine_name<Order>;
    this->template offer_to_gpu<obstacle>(order);
    if (obstacle == Obstacle::Absent && !has_kernel)
      this->device_obstacle =
          "the GPU sorts rows of keys of at most 256 bytes; sort their positions";
  }

  void run_on_host(Piece& piece) override {
    detail::cpu_sort_rows(piece, order_, detail::member<0>(this->bind(piece).cursors));
  }

  [[nodiscard]] std::size_t scratch_bytes([[maybe_unused]] Range rows) const override {
    if constexpr (has_kernel) {
      const Access& keys = this->accesses[0];
      const Index count = RowsOf::placed_size(keys, this->guide_of(keys), rows);
      return detail::row_sort_scratch_bytes<K>(count,
                                               keys.is_guided() ? count : keys.region.extent(1));
    }
    return 0;
  }

  void run_on_device([[maybe_unused]] Piece& piece) override {
    if constexpr (has_kernel) {
      detail::cuda_sort_rows(piece, detail::on_device(detail::comparison_of(order_)),
                             detail::member<0>(this->bind(piece).cursors));
    }
  }

 private:
  static constexpr Obstacle obstacle = RowSortJob::Call::template obstacle_for<K, Order>();
  static constexpr bool has_kernel = obstacle == Obstacle::Absent && sizeof(K) <= 256;

  const Order& order_;
};

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine::detail
