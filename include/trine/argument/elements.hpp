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

// The routine works on a copy of a small element, so that it reads its inputs as they were before
// it wrote anything, in every mode.
template <class T, int Rank, Intent intent>
struct ElementCursor : CursorBase {
  static constexpr bool copied = intent == Intent::Write || sizeof(T) <= 32;
  static constexpr bool stores = copied && intent != Intent::Read;
  static constexpr bool gives_output = intent != Intent::Read;
  static constexpr AccessPattern pattern{
      .streams = 1,
      .written_streams = gives_output ? 1 : 0,
      .stores_compounds = gives_output && is_compound<T>,
      .reads_integer_structs = !gives_output && is_compound<T> && sizeof(T) >= 2 * sizeof(int) &&
                               std::has_unique_object_representations_v<T>};
  using Element = ElementFor<T, intent>;
  using Item = std::conditional_t<copied, std::remove_const_t<T>, Element*>;
  // In rank 1 the pitches are 1, and a narrow type halves what a kernel is sent.
  using Pitch = std::conditional_t<Rank == 1, signed char, Index>;

  Element* data;
  Pitch pitches[max_rank - 1];  // the parent's extents after the first
  bool dense;
  bool in_place;
  bool prefilled;

  [[nodiscard]] bool contiguous() const { return dense; }

  [[nodiscard]] TRINE_HD TRINE_INLINE Element* address(const Position& position) const {
    Index offset = position.at[0];
    if constexpr (Rank > 1) offset = offset * pitches[0] + position.at[1];
    if constexpr (Rank > 2) offset = offset * pitches[1] + position.at[2];
    return data + offset;
  }

  [[nodiscard]] TRINE_HD TRINE_INLINE Item load(const Position& position) const {
    if constexpr (!copied) {
      return address(position);
    } else if constexpr (intent == Intent::Write && checked_build) {
      Item item = *address(position);
      if (!in_place) detail::poison(item);
      return item;
    } else if constexpr (intent == Intent::Write && std::is_default_constructible_v<Item>) {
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

  TRINE_HD TRINE_INLINE void store(const Position& position, const Item& item) const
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
  TRINE_INLINE void release(const AnyHeld& held, const Position& first, Index count) const {
    held.copy_to(address(first), count);
  }

  TRINE_ONE_SIDED
  template <AddressUse use, class Visit>
  TRINE_HD TRINE_INLINE void visit_address(const Position& position, const Visit& visit) const {
    constexpr AddressUse own = intent == Intent::Write ? AddressUse::Output : AddressUse::Input;
    if constexpr (copied && use == own) visit(address(position));
  }
};

template <class C>
inline constexpr bool is_element_cursor = false;
template <class T, int Rank, Intent intent>
inline constexpr bool is_element_cursor<ElementCursor<T, Rank, intent>> = true;

template <class T, int Rank, Intent intent = Intent::Read>
struct Elements : ArgumentBase {
  static_assert(intent == Intent::Read || !std::is_const_v<T>,
                "Trine: out and inout need data that is not const");
  using Element = std::remove_const_t<T>;
  static constexpr int rank = Rank;
  static constexpr int access_count = 1;

  Region region;

  void declare(Declaration& declaration) const {
    declaration.shape(region.shape, region.storage);
    declaration.access(region, intent, Reach::Own);
  }

  ElementCursor<std::remove_const_t<T>, Rank, intent> bind(Binder& binder) const {
    const Binding binding = binder.next();
    const Region& bound = binding.access.region;
    using Pitch = typename ElementCursor<Element, Rank, intent>::Pitch;
    return {
        {},
        binding.data<std::remove_const_t<T>>(),
        {static_cast<Pitch>(bound.parent.extent(1)), static_cast<Pitch>(bound.parent.extent(2))},
        bound.contiguous(),
        binding.access.in_place,
        binding.access.prefilled};
  }

  template <Intent other>
  [[nodiscard]] TRINE_INLINE Elements<T, Rank, other> writing() const {
    return {{}, region};
  }
};

template <Data X>
TRINE_INLINE auto elements(X&& x) {
  return Elements<typename PartOf<X>::Element, PartOf<X>::rank>{{}, detail::as_part(x).region};
}

template <class X>
concept Writable = Data<X> || requires(X& x) { x.template writing<Intent::ReadWrite>(); };

template <Intent intent, Writable X>
TRINE_INLINE auto writing(X& x) {
  if constexpr (Data<X>) {
    return detail::elements(x).template writing<intent>();
  } else {
    return x.template writing<intent>();
  }
}

template <class X>
inline constexpr bool is_output = false;
template <class T, int Rank, Intent intent>
inline constexpr bool is_output<Elements<T, Rank, intent>> = intent != Intent::Read;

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
