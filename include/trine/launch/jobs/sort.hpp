// The launch primitive behind the sorts. `Order` is a RadixOrder or a comparison routine.
#pragma once

#include <cstddef>
#include <type_traits>

#include <trine/data/array.hpp>
#include <trine/launch/call.hpp>
#include <trine/launch/cpu/sort.hpp>
#include <trine/launch/gpu/entry_points.hpp>
#include <trine/launch/records.hpp>
namespace trine::detail {

template <class T>
using Sorted = Elements<T, 1, Intent::ReadWrite>;

inline namespace TRINE_COMPILER_NAMESPACE {

// V is void, or the one type in `Values`.
template <class Order, class K, class V, class... Values>
class SortJob final : public Call<Sorted<K>, Sorted<Values>...>, public SortInRuns {
  using Table = Records<K, V>;

 public:
  SortJob(const char* name, const Order& order, const Sorted<K>& keys,
          const Sorted<Values>&... values)
      : SortJob::Call(name, keys, values...), order_(order) {
    this->operator_type = routine_name<Order>;
    this->cutting = Cutting::Never;
    this->sort = this;
    // So that keys which are also the values are refused.
    for (Access& access : this->accesses) access.reach = Reach::Whole;
    this->surveys_device = obstacle == Obstacle::Absent && count() > 0;
    this->template offer_to_gpu<obstacle>(order);
  }

  void survey_device([[maybe_unused]] Stream stream) override {
    if constexpr (obstacle == Obstacle::Absent) {
      scratch_bytes_ = detail::sort_scratch_bytes<DeviceRoutine<Order>, Table>(
          detail::on_device(order_), run_length_, stream);
    }
  }

  [[nodiscard]] std::size_t scratch_bytes(Range /*rows*/) const override { return scratch_bytes_; }

  void run_on_host(Piece& piece) override {
    detail::with_spare<Table>(run_length_, [&](Table spare) {
      for_each_run(piece, [&](Table run, Index length) {
        detail::cpu_sort(order_, run, spare, length, piece.threads);
      });
    });
  }

  void run_on_device([[maybe_unused]] Piece& piece) override {
    if constexpr (obstacle == Obstacle::Absent) {
      for_each_run(piece, [&](Table run, Index length) {
        detail::cuda_sort(piece, detail::on_device(order_), run, length, scratch_bytes_);
      });
    }
  }

  void set_run_length(Index length) override {
    run_length_ = length;
    scratch_bytes_ = Table::spare_bytes(length);
  }

  void merge_runs(const Piece& piece) override {
    detail::with_spare<Table>(count(), [&](Table spare) {
      const auto merge = [&](const auto& before) {
        detail::merge_all_runs(before, records(piece), spare, count(), run_length_, piece.threads);
      };
      if constexpr (is_radix_order<Order>) {
        merge(order_);
      } else {
        merge(detail::on_host(order_));
      }
    });
  }

 private:
  // The values are only moved, as bytes.
  static constexpr Obstacle obstacle = detail::find_obstacle<K, DeviceRoutine<Order>>(0);

  [[nodiscard]] Index count() const { return this->shape.size(); }

  [[nodiscard]] Table records(const Piece& piece) const {
    const auto cursors = this->bind(piece).cursors;
    Table table{detail::member<0>(cursors).data, nullptr};
    if constexpr (Table::has_values) table.values = detail::member<1>(cursors).data;
    return table;
  }

  template <class Sort>
  void for_each_run(const Piece& piece, const Sort& sort_run) const {
    const Table all = records(piece);
    for (Index first = piece.rows.first; first < piece.rows.last; first += run_length_)
      sort_run(all.from(first), detail::lesser(run_length_, piece.rows.last - first));
  }

  const Order& order_;
  Index run_length_ = count();
  std::size_t scratch_bytes_ = Table::spare_bytes(count());
};

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine::detail
