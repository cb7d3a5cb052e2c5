// The argument kind bundle<S>(...): many arguments received as one aggregate.
#pragma once

#include <trine/core/tuple.hpp>
#include <trine/memory/argument.hpp>
#include <trine/memory/group.hpp>
#include <trine/memory/value.hpp>

namespace trine {
namespace detail {

template <class S>
struct Construct {
  template <class... Values>
  TRINE_HD TRINE_INLINE S operator()(Values&... values) const {
    return S{values...};
  }
};

template <class S, class Group>
struct BundleCursor : Group {
  static constexpr int arity = 1;

  template <int K>
  TRINE_HD TRINE_INLINE S give(typename Group::Item& item) const {
    return Group::apply(Construct<S>{}, item);
  }
};

template <class S, Argument... Members>
struct Bundle : ArgumentBase {
  using Group = ArgumentGroup<Members...>;
  static constexpr int rank = Group::rank;
  static constexpr int access_count = Group::access_count;

  Tuple<Members...> members;

  void declare(Declaration& declaration) const {
    unpack(members, [&](const Members&... each) { (each.declare(declaration), ...); });
  }

  BundleCursor<S, typename Group::Cursors> bind(Binder& binder) const {
    return {unpack(members, [&](const Members&... each) { return Group::bind(binder, each...); })};
  }
};

}  // namespace detail

// The routine receives S{...}, initialised from what each argument gives. A member that the
// routine writes must be a reference.
template <class S, class... Arguments>
auto bundle(Arguments&&... arguments) {
  return detail::Bundle<S, detail::ArgumentOf<Arguments>...>{{},
                                                             {{detail::as_argument(arguments)}...}};
}

}  // namespace trine
