// The argument kind into(s): where a reduction leaves its result. The routine receives nothing.
#pragma once

#include <type_traits>

#include <trine/argument/argument.hpp>
#include <trine/core/error.hpp>
#include <trine/data/part.hpp>

namespace trine {
namespace detail {

template <class T>
struct OutcomeCursor : CursorBase {
  static constexpr int arity = 0;
  static constexpr bool uniform = true;
  static constexpr bool is_constant = true;
};

// Receives the result of a whole call; see Job::conclude.
template <class T>
struct Outcome : ArgumentBase {
  using Element = T;
  static constexpr int access_count = 1;

  Region region;

  void declare(Declaration& declaration) const {
    declaration.access(region, Intent::Write, Reach::Outcome).strides = Strides::Any;
  }

  OutcomeCursor<T> bind(Binder& binder) const {
    binder.next();
    return {};
  }
};

template <class X>
inline constexpr bool is_outcome = false;
template <class T>
inline constexpr bool is_outcome<Outcome<T>> = true;

}  // namespace detail

// `s` has one element: an Array, or a slice of one. The reduction then returns once it is queued.
template <detail::Data X>
auto into(X&& s) {
  static_assert(!std::is_const_v<typename detail::PartOf<X>::Element>,
                "Trine: into needs data that is not const");
  const auto part = detail::as_part(s);
  if (part.size() != 1) {
    detail::fail(ErrorCode::ShapeMismatch,
                 "into: the target must have exactly one element; pass slice(s, i, 1)");
  }
  return detail::Outcome<detail::ValueOf<X>>{{}, part.region};
}

}  // namespace trine
