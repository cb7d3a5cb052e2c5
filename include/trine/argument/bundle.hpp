// The argument kind bundle<S>(...): many arguments received as one aggregate.
#pragma once

#include <type_traits>
#include <utility>

#include <trine/argument/argument.hpp>
#include <trine/argument/outputs_check.hpp>
#include <trine/argument/pack.hpp>
#include <trine/argument/value.hpp>
#include <trine/core/tuple.hpp>

namespace trine {
namespace detail {

template <class S>
struct Construct {
  template <class... Values>
  TRINE_HD TRINE_INLINE S operator()(Values&... values) const {
    return S{values...};
  }
};

template <class S, class Given>
inline constexpr bool has_more_members = false;
template <class S, class... Given>
inline constexpr bool has_more_members<S, TypeList<Given...>> = std::is_aggregate_v<S> && requires {
  S{std::declval<Given>()..., {}};
};

template <class S, class Pack>
struct BundleCursor : Pack {
  static constexpr int arity = 1;

  template <int K>
  TRINE_HD TRINE_INLINE S give(typename Pack::Item& item) const {
    return Pack::apply(Construct<S>{}, item);
  }
};

template <class S, Argument... Members>
struct Bundle : ArgumentBase {
  using Pack = ArgumentPack<Members...>;
  using Sequence = std::index_sequence_for<Members...>;
  using Element = TypeList<typename Members::Element...>;
  static constexpr int rank = Pack::rank;
  static constexpr int access_count = Pack::access_count;

  static_assert(!has_more_members<S, GivenBy<typename Pack::Cursors>>,
                "Trine: bundle<S> needs a value for every member of S");
  static_assert(!std::is_aggregate_v<S> || !aggregate_loses_output<S, typename Pack::Cursors>,
                "Trine: in bundle<S>, the member for out(x) or inout(x) must be a T&");

  Tuple<Members...> members;

  void declare(Declaration& declaration) const {
    detail::unpack(members, [&](const Members&... each) { (each.declare(declaration), ...); });
  }

  BundleCursor<S, typename Pack::Cursors> bind(Binder& binder) const {
    return {detail::unpack(members,
                           [&](const Members&... each) { return Pack::bind(binder, each...); })};
  }
};

template <class A>
inline constexpr bool is_bundle = false;
template <class S, class... Members>
inline constexpr bool is_bundle<Bundle<S, Members...>> = true;

// Visits an argument, or each one in a bundle.
template <Argument A, class Visit>
TRINE_INLINE void visit_leaves(A& argument, const Visit& visit) {
  if constexpr (is_bundle<std::remove_const_t<A>>) {
    [&]<std::size_t... K>(std::index_sequence<K...> /*each*/) {
      (detail::visit_leaves(detail::member<K>(argument.members), visit), ...);
    }(typename A::Sequence{});
  } else {
    visit(argument);
  }
}

}  // namespace detail

// The routine receives S{...}, initialised from what each argument gives.
template <class S, class... Arguments>
auto bundle(Arguments&&... arguments) {
  return detail::Bundle<S, detail::ArgumentOf<Arguments>...>{{},
                                                             {{detail::as_argument(arguments)}...}};
}

}  // namespace trine
