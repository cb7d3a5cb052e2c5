// view[i] and view(i, j) with lanes for the indices, and one member of a struct in each lane.
#pragma once

#include <type_traits>

#include <trine/core/view.hpp>
#include <trine/lanes/map.hpp>
#include <trine/lanes/operators.hpp>

namespace trine {
namespace detail {
namespace lanes {

template <class S, class Member>
using MemberOf = Member S::*;

template <class T>
struct ReadAt {
  const T* data;

  template <class Offset>
  TRINE_HD TRINE_INLINE T operator()(Offset offset) const {
    return data[offset];
  }
};

template <class S, class Member>
struct ReadMemberAt {
  const S* data;
  MemberOf<S, Member> member;

  template <class Offset>
  TRINE_HD TRINE_INLINE Member operator()(Offset offset) const {
    return data[offset].*member;
  }
};

template <class S, class Member>
struct ReadMember {
  MemberOf<S, Member> member;

  TRINE_HD TRINE_INLINE Member operator()(const S& whole) const { return whole.*member; }
};

// A struct in each lane, of which only the members that `field` names are read.
template <class S, class Offsets>
struct Gathered {
  const S* data;
  Offsets offsets;

  TRINE_HD TRINE_INLINE operator Lanes<S, count_of<Offsets>>() const {
    return lanes::map(ReadAt<S>{data}, offsets);
  }
};

template <class T, class Offsets>
TRINE_HD TRINE_INLINE auto gather(const T* data, const Offsets& offsets) {
  if constexpr (std::is_class_v<T> && !is_operand<T> && is_lanes<Widened<T, count_of<Offsets>>>) {
    return Gathered<T, Offsets>{data, offsets};
  } else {
    return lanes::map(ReadAt<T>{data}, offsets);
  }
}

// Where an element lies, found as the View finds it, with its checks.
template <class AnyView, bool ByPosition>
struct OffsetIn {
  const AnyView& view;

  template <class... Indices>
  TRINE_HD TRINE_INLINE Index operator()(Indices... indices) const {
    if constexpr (ByPosition) {
      return std::addressof(view[(indices, ...)]) - view.data();
    } else {
      return std::addressof(view(indices...)) - view.data();
    }
  }
};

}  // namespace lanes

template <Integer T, int N>
inline constexpr bool is_lane_index<lanes::Lanes<T, N>> = true;

template <class T, int Rank, class... Indices>
TRINE_HD TRINE_INLINE auto gather_from(const View<T, Rank>& view, const Indices&... indices) {
  const std::remove_const_t<T>* data = view.data();
  if constexpr (checked_build || sizeof...(Indices) != Rank) {
    using Offset = lanes::OffsetIn<View<T, Rank>, sizeof...(Indices) != Rank>;
    return lanes::gather(data, lanes::map<lanes::Length::Long>(Offset{view}, indices...));
  } else if constexpr (Rank == 1) {
    return lanes::gather(data, indices...);
  } else {
    constexpr int count = lanes::count_of<Indices...>;
    lanes::Lanes<Index, count> offsets = 0;
    int axis = 0;
    (void(offsets += indices * view.stride(axis++)), ...);
    return lanes::gather(data, offsets);
  }
}

}  // namespace detail

// `whole.*member`, for a struct or for one in each lane.
template <class S, class Member>
TRINE_HD TRINE_INLINE Member field(const std::type_identity_t<S>& whole, Member S::*member) {
  return whole.*member;
}

template <class S, int N, class Member>
TRINE_HD TRINE_INLINE auto field(const Lanes<S, N>& whole, Member S::*member) {
  return detail::lanes::map(detail::lanes::ReadMember<S, Member>{member}, whole);
}

template <class S, class Offsets, class Member>
TRINE_HD TRINE_INLINE auto field(const detail::lanes::Gathered<S, Offsets>& whole,
                                 Member S::*member) {
  return detail::lanes::map(detail::lanes::ReadMemberAt<S, Member>{whole.data, member},
                            whole.offsets);
}

}  // namespace trine
