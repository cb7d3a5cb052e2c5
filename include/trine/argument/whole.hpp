// The argument kinds whole(x) and inout(whole(x)): a View of all of the data.
#pragma once

#include <type_traits>

#include <trine/argument/argument.hpp>
#include <trine/core/view.hpp>
#include <trine/data/part.hpp>

namespace trine {
namespace detail {

template <class Element, int Rank>
struct WholeCursor : CursorBase {
  static constexpr AccessPattern pattern{.streams = any_streams,
                                         .independent = std::is_const_v<Element>,
                                         .stores_compounds = !std::is_const_v<Element>};
  static constexpr bool uniform = std::is_const_v<Element>;
  static constexpr bool is_constant = true;
  using Item = View<Element, Rank>;

  Item view;

  [[nodiscard]] TRINE_HD TRINE_INLINE Item load(const AnyPosition auto& /*position*/) const {
    return ViewAccess::copy_by_field(view, view.data());
  }
};

template <class T, int Rank, Intent intent = Intent::Read>
struct Whole : ArgumentBase {
  static_assert(intent == Intent::Read || !std::is_const_v<T>,
                "Trine: inout needs data that is not const");
  using Element = std::remove_const_t<T>;
  static constexpr int access_count = 1;

  Region region;

  void declare(Declaration& declaration) const { declaration.access(region, intent, Reach::Whole); }

  WholeCursor<ElementFor<T, intent>, Rank> bind(Binder& binder) const {
    return {{}, binder.next().view<ElementFor<T, intent>, Rank>()};
  }

  template <Intent other>
  [[nodiscard]] Whole<T, Rank, other> writing() const {
    static_assert(other == Intent::ReadWrite,
                  "Trine: write inout(whole(x)), since a routine need not assign all of x");
    return {{}, region};
  }
};

}  // namespace detail

template <detail::Data X>
auto whole(X&& x) {
  using Part = detail::PartOf<X>;
  return detail::Whole<typename Part::Element, Part::rank>{{}, detail::as_part(x).region};
}

}  // namespace trine
