#pragma once

#include <concepts>
#include <type_traits>

#include <trine/argument/into.hpp>
#include <trine/argument/per_block.hpp>
#include <trine/argument/value.hpp>
#include <trine/core/block_view.hpp>
#include <trine/launch/jobs/block.hpp>

namespace trine {
namespace detail {

inline constexpr Index most_block_threads = 1024;

template <class Routine>
concept BlockRoutine = std::same_as<decltype(Routine::block), const Shape> &&
                       requires { typename std::integral_constant<Index, Routine::block.size()>; };

template <class Routine, class... Given>
consteval bool takes_block(TypeList<Given...> /*given*/) {
  using Shared = typename SharedBy<Routine>::Type;
  using Threads = ThreadBlock<ThreadsOf<Routine>>;
  if constexpr (std::is_same_v<Shared, NothingShared>) {
    return std::is_invocable_v<const Routine&, Threads&, Given...>;
  } else {
    return std::is_invocable_v<const Routine&, Threads&, Shared&, Given...>;
  }
}

// Gives the one compile-time message for a call that cannot work.
template <class Routine, Argument... Arguments>
consteval bool block_call_is_sound() {
  constexpr bool has_block = BlockRoutine<Routine>;
  static_assert(has_block,
                "Trine: the routine of for_each_block is a function object with a member such as "
                "static constexpr trine::Shape block{256}");
  if constexpr (has_block) {
    using Pack = ArgumentPack<Arguments...>;
    using Shared = typename SharedBy<Routine>::Type;
    constexpr Shape block = Routine::block;
    constexpr bool sized = block.extent(0) > 0 && block.extent(1) > 0 && block.extent(2) > 0 &&
                           block.size() <= most_block_threads;
    constexpr bool shaped = block.rank == Pack::rank;
    constexpr bool plain = std::is_trivially_copyable_v<Shared> &&
                           std::default_initializable<Shared> && alignof(Shared) <= 128;
    static_assert(sized, "Trine: a block has from 1 to 1,024 threads");
    static_assert(block.rank <= max_block_rank, "Trine: a block has at most 3 axes");
    static_assert(shaped,
                  "Trine: the call needs a shape with as many axes as the block; pass data or "
                  "indices(...) of that rank");
    static_assert(plain,
                  "Trine: Shared must be trivially copyable, default constructible, and aligned "
                  "to 128 bytes at most");
    if constexpr (sized && shaped && plain && block.rank <= max_block_rank) {
      constexpr bool fits = detail::takes_block<Routine>(GivenBy<typename Pack::Cursors>{});
      if constexpr (!fits) {
        using Threads = ThreadBlock<ThreadsOf<Routine>>;
        if constexpr (std::is_same_v<Shared, NothingShared>) {
          misfit::explain<Routine, Threads&>(TypeList<Arguments...>{});
        } else {
          misfit::explain<Routine, Threads&, Shared&>(TypeList<Arguments...>{});
        }
      }
      return fits;
    }
  }
  return false;
}

}  // namespace detail

inline namespace TRINE_COMPILER_NAMESPACE {

// Covers the call's shape with blocks of Routine::block threads, one thread for each element, and
// calls the routine once for each block, in no promised order.
template <class Routine, class... Arguments>
void for_each_block(Where where, const Routine& routine, Arguments&&... arguments) {
  static_assert(!(detail::is_outcome<detail::ArgumentOf<Arguments>> || ...),
                "Trine: only a reduction takes into(s)");
  if constexpr (detail::block_call_is_sound<Routine, detail::BlockArgumentOf<Arguments>...>()) {
    detail::run_blocks(where, routine, detail::per_block(detail::as_argument(arguments))...);
  }
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine
