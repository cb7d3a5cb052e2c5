// The argument kinds x, out(x) and inout(x): one element for each call of the routine.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>

#include <trine/argument/argument.hpp>
#include <trine/core/gcc_faults.hpp>
#include <trine/core/uninitialised.hpp>
#include <trine/data/part.hpp>

namespace trine {
namespace detail {

// Fills an object with what TRINE_CHECKED puts in an `out`: a NaN as a float or a double.
template <class T>
TRINE_HD void poison(T& object) {
  constexpr unsigned word = 0x7ff7deadU;
  auto* bytes = reinterpret_cast<unsigned char*>(std::addressof(object));
  for (std::size_t i = 0; i < sizeof(T); ++i) {
    bytes[i] = std::is_same_v<T, bool> ? 1 : static_cast<unsigned char>(word >> (8 * (i % 4)));
  }
}

// clang vectorises a loop that steps by a plain variable only for a step of 1, and runs any other
// step scalar. No stride reaches this bound.
TRINE_HD TRINE_INLINE Index any_step(Index stride) {
  return TRINE_CLANG ? lesser(stride, Index{1} << 62) : stride;
}

// The routine works on a copy of a small element, so that it reads its inputs as they were before
// it wrote anything, in every mode.
template <class T, int Rank, Intent intent, bool Strided = false>
struct ElementCursor : CursorBase {
  static constexpr bool copied = intent == Intent::Write || sizeof(T) <= 32;
  static constexpr bool stores = copied && intent != Intent::Read;
  static constexpr bool gives_output = intent != Intent::Read;
  static constexpr bool starts_blank =
      intent == Intent::Write && std::is_default_constructible_v<T>;
  static constexpr AccessPattern pattern{
      .streams = 1,
      .written_streams = gives_output ? 1 : 0,
      .stores_compounds = gives_output && is_compound<T>,
      .reads_integer_structs = !gives_output && is_compound<T> && sizeof(T) >= 2 * sizeof(int) &&
                               std::has_unique_object_representations_v<T>,
      .strided = Strided};
  using Element = ElementFor<T, intent>;
  using Item = std::conditional_t<copied, std::remove_const_t<T>, Element*>;
  // A contiguous line needs none, and a narrow type halves what a kernel is sent.
  using Stride = std::conditional_t<Rank == 1 && !Strided, signed char, Index>;
  static constexpr int last = Rank - 1;

  Element* data;
  // In bytes if it is Strided. Otherwise in elements, and for all axes but the last.
  Stride strides[Strided ? Rank : greater(last, 1)];
  bool in_place;
  bool prefilled;

  [[nodiscard]] TRINE_HD TRINE_INLINE Index line_stride() const {
    if constexpr (Strided) return strides[last];
    return bytes_of<T>;
  }

  TRINE_INLINE void survey([[maybe_unused]] Survey& survey) const {
    if constexpr (Rank > 1) survey.note_strides(strides, Strided ? line_stride() : 1, Rank);
    if constexpr (Rank > 1 && !Strided && stores) survey.note_output(strides, last);
    if constexpr (Strided) survey.unit_strides &= line_stride() == bytes_of<T>;
    if constexpr (Strided && Rank > 1) {
      const Index across = detail::greater(strides[last - 1], -strides[last - 1]);
      survey.crosses |= survey.extents[last - 1] > 1 && across > 0 &&
                        across < detail::greater(line_stride(), -line_stride());
    }
  }

  [[nodiscard]] TRINE_HD TRINE_INLINE Element* address(const AnyPosition auto& position) const {
    Index offset = 0;
    TRINE_EACH_AXIS
    for (int axis = 0; axis < last; ++axis)
      offset += position.at[axis] * detail::any_step(strides[axis]);
    if constexpr (Strided) {
      return position.unit_strides
                 ? detail::shifted(data, offset) + position.at[last]
                 : detail::shifted(data,
                                   offset + position.at[last] * detail::any_step(line_stride()));
    } else {
      if constexpr (requires { position.line_offset; }) {
        if (position.has_offset) offset = position.line_offset;
        position.line_offset = offset;
        position.has_offset = true;
      }
      return data + (offset + position.at[last]);
    }
  }

  [[nodiscard]] TRINE_HD TRINE_INLINE Item load(const AnyPosition auto& position) const {
    if constexpr (!copied) {
      return address(position);
    } else if constexpr (intent == Intent::Write && checked_build) {
      Item item = *address(position);
      if (!in_place) detail::poison(item);
      return item;
    } else if constexpr (starts_blank) {
      if (!TRINE_DEVICE_PASS && prefilled) return *address(position);
      return Item{};
    } else {
      return *address(position);
    }
  }

  template <int K>
  TRINE_HD TRINE_INLINE Element& give(Item& item) const {
    if constexpr (copied) {
      return item;
    } else {
      return *item;
    }
  }

  TRINE_HD TRINE_INLINE void store(const AnyPosition auto& position, const Item& item) const
    requires stores
  {
    *address(position) = item;
  }

  template <int Count>
  using Held = Buffered<T, Count>;

  template <class AnyHeld>
  TRINE_INLINE void hold(AnyHeld& held, Index slot, const Item& item) const {
    held[slot] = item;
  }

  template <class AnyHeld>
  TRINE_INLINE void release(const AnyHeld& held, const AnyPosition auto& first, Index count) const {
    held.copy_to(address(first), count, first.unit_strides ? bytes_of<T> : line_stride());
  }

  TRINE_ONE_SIDED
  template <AddressUse use, class Visit>
  TRINE_HD TRINE_INLINE void visit_address(const AnyPosition auto& position,
                                           const Visit& visit) const {
    constexpr AddressUse own = intent == Intent::Write ? AddressUse::Output : AddressUse::Input;
    if constexpr (copied && use == own)
      visit(address(position), position.unit_strides ? bytes_of<T> : line_stride());
  }
};

template <class C>
inline constexpr bool is_element_cursor = false;
template <class T, int Rank, Intent intent, bool Strided>
inline constexpr bool is_element_cursor<ElementCursor<T, Rank, intent, Strided>> = true;

template <class T, int Rank, Intent intent = Intent::Read>
struct Elements : ArgumentBase {
  static_assert(intent == Intent::Read || !std::is_const_v<T>,
                "Trine: out and inout need data that is not const");
  using Element = std::remove_const_t<T>;
  static constexpr int rank = Rank;
  static constexpr int access_count = 1;

  Region region;
  void* array = nullptr;  // the Array, if this is inout of one, for a verb that changes its size

  void declare(Declaration& declaration) const {
    declaration.shape(region);
    declaration.access(region, intent, Reach::Own);
  }

  ElementCursor<Element, Rank, intent> bind(Binder& binder) const {
    const Binding binding = binder.next();
    ElementCursor<Element, Rank, intent> cursor{
        {}, binding.data<Element>(), {}, binding.access.in_place, binding.access.prefilled};
    if constexpr (Rank > 1) {
      for (int axis = 0; axis + 1 < Rank; ++axis) cursor.strides[axis] = binding.stride<T>(axis);
    }
    return cursor;
  }

  template <Intent other>
  [[nodiscard]] TRINE_INLINE Elements<T, Rank, other> writing() const {
    return {{}, region};
  }
};

// Takes any strides as they are. A verb that asks for Elements gets a packed copy where it must.
template <class T, int Rank, Intent intent = Intent::Read>
struct StridedElements : Elements<T, Rank, intent> {
  using Cursor = ElementCursor<std::remove_const_t<T>, Rank, intent, true>;

  void declare(Declaration& declaration) const {
    declaration.shape(this->region);
    declaration.access(this->region, intent, Reach::Own).strides = Strides::Any;
  }

  Cursor bind(Binder& binder) const {
    const Binding binding = binder.next();
    const Layout& layout = binding.layout();
    Cursor cursor{{},
                  binding.data<std::remove_const_t<T>>(),
                  {},
                  binding.access.in_place,
                  binding.access.prefilled};
    // An axis of extent 1 takes the stride before it, so that it does not end a merged line.
    Index stride = bytes_of<T>;
    for (int axis = 0; axis < Rank; ++axis) {
      if (layout.axes[axis].extent > 1) stride = layout.axes[axis].stride;
      cursor.strides[axis] = stride;
    }
    return cursor;
  }

  template <Intent other>
  [[nodiscard]] StridedElements<T, Rank, other> writing() const {
    return {{{}, this->region}};
  }
};

template <class T, int Rank, bool Strided>
TRINE_INLINE auto elements_in(const Region& region) {
  if constexpr (Strided) {
    return StridedElements<T, Rank>{{{}, region}};
  } else {
    return Elements<T, Rank>{{}, region};
  }
}

template <Data X>
TRINE_INLINE auto elements(X&& x) {
  using Part = PartOf<X>;
  return detail::elements_in<typename Part::Element, Part::rank, Part::strided>(
      detail::as_part(x).region);
}

template <class X>
concept Writable = Data<X> || requires(X& x) { x.template writing<Intent::ReadWrite>(); };

template <Intent intent, Writable X>
TRINE_INLINE auto writing(X& x) {
  if constexpr (ArrayLike<X> && intent == Intent::ReadWrite && !std::is_const_v<X>) {
    return Elements<ValueOf<X>, PartOf<X>::rank, intent>{
        {}, detail::as_part(x).region, std::addressof(x)};
  } else if constexpr (Data<X>) {
    return detail::elements(x).template writing<intent>();
  } else {
    return x.template writing<intent>();
  }
}

template <class X>
inline constexpr bool is_output = false;
template <class T, int Rank, Intent intent>
inline constexpr bool is_output<Elements<T, Rank, intent>> = intent != Intent::Read;
template <class T, int Rank, Intent intent>
inline constexpr bool is_output<StridedElements<T, Rank, intent>> = intent != Intent::Read;

// out(y) or inout(y), with any layout.
template <class X>
concept Output = is_output<X>;

}  // namespace detail

// The routine must assign every element. The old contents are neither uploaded nor seen.
template <detail::Writable X>
TRINE_INLINE auto out(X&& x) {
  return detail::writing<detail::Intent::Write>(x);
}

// The routine sees the old contents and may change them.
template <detail::Writable X>
TRINE_INLINE auto inout(X&& x) {
  return detail::writing<detail::Intent::ReadWrite>(x);
}

}  // namespace trine
