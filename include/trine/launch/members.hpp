// What a type shows of the values that it holds. C++20 has no reflection, so an aggregate is asked
// which initialisers it takes. The members of other classes stay hidden.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <trine/core/config.hpp>
#include <trine/core/tuple.hpp>

namespace trine::detail {

// The types that one of nvcc's extended lambdas has captured. The host compiler gets such a lambda
// as a class template that lists them; nvcc's own passes see a closure, and find nothing.
template <class T>
struct Captures {};

#if defined(__CUDACC_EXTENDED_LAMBDA__)
template <class T>
inline constexpr bool is_device_lambda = __nv_is_extended_device_lambda_closure_type(T);

template <template <class, class...> class Wrapper, class Tag, class... Types>
  requires is_device_lambda<Wrapper<Tag, Types...>>
struct Captures<Wrapper<Tag, Types...>> {
  using List = TypeList<std::remove_cv_t<Types>...>;
  using Layout = Tuple<std::remove_cv_t<Types>...>;
};

template <template <bool, bool, bool, class, class, class...> class Wrapper, bool A, bool B, bool C,
          class Tag, class Signature, class... Types>
  requires(!std::is_aggregate_v<Wrapper<A, B, C, Tag, Signature, Types...>>)
struct Captures<Wrapper<A, B, C, Tag, Signature, Types...>> {
  using List = TypeList<std::remove_cv_t<Types>...>;
};
#endif

// Braces may be left out around these, so a flat list of initialisers reaches their members.
template <class T>
concept Opens = std::is_aggregate_v<T> && !std::is_empty_v<T>;

// An initialiser for any member that Source accepts.
template <class Source, std::size_t = 0>
struct Initialiser {
  template <class Member>
    requires(!Opens<Member> && Source::template accepts<Member>)
  operator Member() const {
    return Source::template make<Member>();
  }
};

template <class T, class Source, std::size_t... K>
consteval bool takes_initialisers(std::index_sequence<K...> /*each*/) {
  return requires { T{Initialiser<Source, K>{}...}; };
}

struct AnyMember {
  template <class Member>
  static constexpr bool accepts = true;
};

// Each further member costs compile time in every call.
inline constexpr std::size_t most_members_seen = 48;

// How many members an aggregate has, counting those of the arrays and aggregates in it.
template <class T, std::size_t Count = 1>
consteval std::size_t member_count() {
  constexpr bool takes =
      detail::takes_initialisers<T, AnyMember>(std::make_index_sequence<Count>{});
  if constexpr (Count == most_members_seen) {
    return takes ? Count : 0;
  } else if constexpr (takes && !detail::takes_initialisers<T, AnyMember>(
                                    std::make_index_sequence<Count + 1>{})) {
    return Count;
  } else {
    return detail::member_count<T, Count + 1>();
  }
}

template <class Kind, class T>
consteval bool holds();

template <class Kind>
struct MemberWithout {
  template <class Member>
  static constexpr bool accepts = !detail::holds<Kind, Member>();
};

// Whether T is of a kind, or shows a member that is. Kind::is<T> tells the first, and
// Kind::may_be_in<T> spares most types the search.
template <class Kind, class T>
consteval bool holds() {
  if constexpr (is_type_list<T>) {
    return []<class... Types>(TypeList<Types...> /*list*/) {
      return (... || detail::holds<Kind, Types>());
    }(T{});
  } else if constexpr (std::is_void_v<T> || std::is_reference_v<T>) {
    return false;
  } else if constexpr (requires { typename Captures<T>::List; }) {
    return detail::holds<Kind, typename Captures<T>::List>();
  } else if constexpr (!Opens<T>) {
    return Kind::template is<T>;
  } else if constexpr (Kind::template may_be_in<T>) {
    constexpr std::size_t count = detail::member_count<T>();
    return count > 0 &&
           !detail::takes_initialisers<T, MemberWithout<Kind>>(std::make_index_sequence<count>{});
  } else {
    return false;
  }
}

}  // namespace trine::detail
