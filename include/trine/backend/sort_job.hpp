// The launch primitive behind the sorts. `Order` is a RadixOrder or a comparison routine.
#pragma once

#include <cstddef>
#include <type_traits>

#include <trine/backend/call.hpp>
#include <trine/backend/cpu_merge_sort.hpp>
#include <trine/backend/cpu_radix_sort.hpp>
#include <trine/backend/records.hpp>
#include <trine/memory/array.hpp>
#if TRINE_NVCC
#include <trine/backend/cuda_sort.cuh>
#endif

namespace trine::detail {

template <class T>
using Sorted = Elements<T, 1, Intent::ReadWrite>;

inline namespace TRINE_COMPILER_NAMESPACE {

// Has the planner call `action(piece)` once, with the first device of the executor current.
template <class Action>
class DeviceQuery final : public Job {
 public:
  DeviceQuery(const char* name, const Action& action) : Job(name), action_(action) {
    shape = Shape{1};
    cutting = Cutting::Never;
  }

  void run_on_host(Piece& /*piece*/) override {}
  void run_on_device(Piece& piece) override { action_(piece); }

 private:
  const Action& action_;
};

// V is void, or the one type in `Values`.
template <class Order, class K, class V, class... Values>
class SortJob final : public Call<Sorted<K>, Sorted<Values>...> {
  using Table = Records<K, V>;

 public:
  SortJob(const char* name, const Order& order, const Sorted<K>& keys,
          const Sorted<Values>&... values)
      : SortJob::Call(name, keys, values...), order_(order) {
    this->operator_type = routine_name<Order>;
    this->cutting = Cutting::Never;
    // So that keys which are also the values are refused.
    for (Access& access : this->accesses) access.reach = Reach::Whole;
    scratch_bytes_ = spare_bytes();
#if TRINE_NVCC
    if constexpr (!fits) this->device_obstacle = too_large_for_a_launch;
#endif
  }

  // CUB's needs depend on the device, and the planner wants them before it takes one.
  void measure_scratch([[maybe_unused]] Where where) {
#if TRINE_NVCC
    if (where.mode() != Mode::ParallelGpu || count() == 0) return;
    const auto measure = [&](Piece& piece) {
      std::size_t bytes = 0;
      sort_on_device(nullptr, bytes, {}, {}, piece.stream);
      scratch_bytes_ = own_scratch_bytes() + bytes;
    };
    DeviceQuery query("measure a sort", measure);
    run(where, query);
#endif
  }

  [[nodiscard]] std::size_t scratch_bytes(Range /*rows*/) const override { return scratch_bytes_; }

  void run_on_host(Piece& piece) override {
    Array<Block> room(spare_bytes() / sizeof(Block), "a sort's spare copy");
    const auto view = room.write();
    const Table spare = spare_at(view.data());
    if constexpr (is_radix_order<Order>) {
      RadixSort<Order, K, V>::sort(records(piece), spare, count(), piece.threads);
    } else {
      cpu_merge_sort(on_host(order_), records(piece), spare, count(), piece.threads);
    }
  }

#if TRINE_NVCC
  void run_on_device(Piece& piece) override {
    std::size_t bytes = scratch_bytes_ - own_scratch_bytes();
    ++piece.launches;
    sort_on_device(static_cast<std::byte*>(piece.scratch) + own_scratch_bytes(), bytes,
                   records(piece), spare_at(piece.scratch), piece.stream);
  }
#endif

 private:
  struct alignas(256) Block {
    std::byte bytes[256];
  };

  [[nodiscard]] Index count() const { return this->shape.size(); }

  [[nodiscard]] std::size_t padded(std::size_t bytes_each) const {
    return divide_up(static_cast<std::size_t>(count()) * bytes_each, sizeof(Block)) * sizeof(Block);
  }

  [[nodiscard]] std::size_t spare_bytes() const {
    return padded(sizeof(K)) + padded(Table::value_bytes);
  }

  [[nodiscard]] Table spare_at(void* room) const {
    void* values = static_cast<std::byte*>(room) + padded(sizeof(K));
    return {static_cast<K*>(room), static_cast<V*>(values)};
  }

  [[nodiscard]] Table records(const Piece& piece) const {
    const auto cursors = this->bind(piece).cursors;
    Table table{member<0>(cursors).data, nullptr};
    if constexpr (Table::has_values) table.values = member<1>(cursors).data;
    return table;
  }

#if TRINE_NVCC
  static constexpr bool fits = fits_in_a_launch<DeviceRoutine<Order>>;

  // CUB's merge sort counts the spare copy in what it asks for.
  [[nodiscard]] std::size_t own_scratch_bytes() const {
    return sorts_by_radix<Order, K, V> ? spare_bytes() : 0;
  }

  void sort_on_device(void* room, std::size_t& bytes, Table data, Table spare,
                      Stream stream) const {
    if constexpr (sorts_by_radix<Order, K, V>) {
      call_cub(stream,
               [&] { return cub_radix_sort<Order>(room, bytes, data, spare, count(), stream); });
    } else if constexpr (fits) {
      call_cub(stream, [&] {
        return cub_merge_sort(room, bytes, on_device(order_), data, count(), stream);
      });
    }
  }
#endif

  const Order& order_;
  std::size_t scratch_bytes_ = 0;
};

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine::detail
