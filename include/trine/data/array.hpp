#pragma once

#include <concepts>
#include <memory>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <trine/core/error.hpp>
#include <trine/core/executor.hpp>
#include <trine/core/shape.hpp>
#include <trine/data/lease.hpp>
#include <trine/data/part.hpp>
#include <trine/data/resize.hpp>
#include <trine/data/watch.hpp>

namespace trine {
namespace detail {

// Copies a region's elements, in row-major order, from wherever they are current.
void copy_to_host(const Region& region, void* destination);

// Makes the memory at `host`, which lasts as long as `owner`, the contents of a new Storage.
void adopt(Storage& storage, void* host, std::shared_ptr<void> owner);

}  // namespace detail

// Row-major elements that stay where they were last used. A new Array reads as zero bytes, and
// takes no memory on a side until that side needs it.
template <class T, int Rank = 1>
class Array {
  static_assert(detail::Bytewise<T> && !std::is_const_v<T>,
                "Trine: an Array's elements must be trivially copyable and not const; see also "
                "trine::enable_bytewise_copy");
  static_assert(Rank >= 1 && Rank <= detail::max_rank, "Trine: the rank must be from 1 to 8");

 public:
  using value_type = T;

  Array() = default;

  template <std::integral Count>
    requires(Rank == 1)
  explicit Array(Count count, std::string_view label = {}) : Array(Sized{{count}}, label) {}

  template <std::integral Rows, std::integral Columns>
    requires(Rank == 2)
  Array(Rows rows, Columns columns, std::string_view label = {})
      : Array(Sized{{rows, columns}}, label) {}

  template <std::integral Planes, std::integral Rows, std::integral Columns>
    requires(Rank == 3)
  Array(Planes planes, Rows rows, Columns columns, std::string_view label = {})
      : Array(Sized{{planes, rows, columns}}, label) {}

  template <std::integral... Extents>
    requires(Rank > 3 && sizeof...(Extents) == Rank)
  Array(Extents... extents) : Array(Sized{{extents...}}, {}) {}

  // The extents, and then a label.
  template <class... Given>
    requires(Rank > 3 && sizeof...(Given) == Rank + 1 &&
             (0 + ... + int{std::integral<Given>}) == Rank)
  Array(const Given&... given) : Array(std::tie(given...), std::make_index_sequence<Rank>{}) {}

  // The shape must have the Array's rank.
  template <std::same_as<Shape> S>
  explicit Array(const S& shape, std::string_view label = {}) : Array(of_own_rank(shape), label) {}

  // Copies any data, through the host.
  template <class X>
    requires(!std::same_as<std::remove_cvref_t<X>, Array> && !std::same_as<X, std::vector<T>> &&
             detail::Data<X> && std::same_as<detail::ValueOf<X>, T> &&
             detail::PartOf<X>::rank == Rank)
  explicit Array(X&& source, std::string_view label = {})
      : Array(Sized{detail::as_part(source).shape()}, label) {
    detail::skip_zeroing(*storage_);
    detail::copy_to_host(detail::as_part(source).region, write().data());
  }

  // Takes over the memory of a vector that is moved in, and leaves the vector empty.
  template <std::same_as<std::vector<T>> X>
    requires(Rank == 1 && detail::Data<X>)
  explicit Array(X&& source, std::string_view label = {}) : Array(source.size(), label) {
    detail::refuse_while_recording("makes an Array from a vector", "make it before record");
    const auto owner = std::make_shared<X>(std::forward<X>(source));
    detail::adopt(*storage_, owner->data(), owner);
  }

  Array(Array&& other) noexcept {
    detail::note_array_changing(other.storage_, other.shape_);
    storage_.swap(other.storage_);
    shape_ = std::exchange(other.shape_, no_elements());
  }

  Array& operator=(Array&& other) noexcept {
    detail::note_array_changing(storage_, shape_);
    detail::note_array_changing(other.storage_, other.shape_);
    shape_ = std::exchange(other.shape_, no_elements());
    storage_ = std::exchange(other.storage_, nullptr);
    return *this;
  }

  ~Array() { detail::note_array_gone(storage_); }

  [[nodiscard]] Index size() const { return shape_.size(); }
  [[nodiscard]] Index extent(int axis) const { return shape_.extent(axis); }
  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] std::string_view label() const { return detail::label_of(storage_.get()); }

  // Changes the extent of the first axis. What fits stays where it is, and the rest is zero bytes.
  // Growing takes amortised constant time for each row, and shrinking frees nothing.
  template <std::integral Rows>
  void resize(Rows rows) {
    resize_for("resize", static_cast<Index>(rows));
  }

  // Both views hold the current contents, and wait for queued work to produce them.
  [[nodiscard]] HostView<const T, Rank> read() const {
    return {{storage_, bytes(), detail::Intent::Read}, shape_, guard()};
  }
  [[nodiscard]] HostView<T, Rank> write() {
    return {{storage_, bytes(), detail::Intent::ReadWrite}, shape_, guard()};
  }

  [[nodiscard]] std::vector<T> to_vector() const {
    const auto view = read();
    return std::vector<T>(view.begin(), view.end());
  }

  // Lend the contents to other CUDA code, on the first device of a ParallelGpu `where`.
  [[nodiscard]] DevicePointer<const T> device_read(Where where) const {
    return DevicePointer<const T>({storage_, bytes(), detail::Intent::Read, where});
  }
  [[nodiscard]] DevicePointer<T> device_write(Where where) {
    return DevicePointer<T>({storage_, bytes(), detail::Intent::ReadWrite, where});
  }

 private:
  friend struct detail::ArrayAccess;

  struct Sized {
    Shape shape;
  };

  Array(const Sized& sized, std::string_view label)
      : storage_(detail::make_storage(sized.shape, detail::bytes_of<T>, alignof(T), label)),
        shape_(sized.shape) {}

  template <class Given, std::size_t... Each>
  Array(const Given& given, std::index_sequence<Each...> /*axes*/)
      : Array(Sized{{std::get<Each>(given)...}}, std::get<Rank>(given)) {}

  void resize_for(const char* verb, Index rows) {
    detail::resize_array(verb, {&storage_, &shape_, detail::bytes_of<T>, alignof(T)}, rows);
  }

  static Sized of_own_rank(const Shape& shape) {
    if (shape.rank != Rank)
      detail::fail(ErrorCode::ShapeMismatch, "Array: the shape has another rank than the Array");
    return {shape};
  }

  static constexpr Shape no_elements() {
    Shape shape;
    shape.rank = Rank;
    for (int axis = 0; axis < Rank; ++axis) shape.extents[axis] = 0;
    return shape;
  }

  [[nodiscard]] Index bytes() const { return size() * detail::bytes_of<T>; }

  [[nodiscard]] TRINE_INLINE detail::Region region() const {
    detail::Region result = detail::region_of_all<T>(shape_.extents, Rank);
    result.storage = storage_.get();
    return result;
  }

  [[nodiscard]] detail::DebugGuard guard() const {
    if constexpr (detail::checked_build)
      return detail::Guard{nullptr, detail::lasting_name(region())};
    return {};
  }

  [[nodiscard]] TRINE_INLINE detail::Part<T, Rank> as_part() { return {region()}; }
  [[nodiscard]] TRINE_INLINE detail::Part<const T, Rank> as_part() const { return {region()}; }

  std::shared_ptr<detail::Storage> storage_;
  Shape shape_ = no_elements();
};

namespace detail {

// An Array of which a verb reads, and hands on, only what it has written.
template <class T>
Array<T> unwritten_array(Index count, std::string_view label = {}) {
  Array<T> array(count, label);
  detail::skip_zeroing(*detail::as_part(array).region.storage);
  return array;
}

}  // namespace detail

template <detail::Data X>
Array(X&&) -> Array<detail::ValueOf<X>, detail::PartOf<X>::rank>;

template <detail::Data X>
Array(X&&, std::string_view) -> Array<detail::ValueOf<X>, detail::PartOf<X>::rank>;

}  // namespace trine
