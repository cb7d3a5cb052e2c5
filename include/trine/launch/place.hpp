// The types that a verb takes as its `where`.
#pragma once

#include <type_traits>

#include <trine/core/config.hpp>
#include <trine/core/executor.hpp>
#include <trine/data/watch.hpp>

namespace trine::detail {

// The base of a `where` that is not a Mode or an Executor. W also specialises Runner.
template <class W>
struct PlaceBase {
  using PlaceType = W;
};

template <class W>
concept OtherPlace = std::is_base_of_v<PlaceBase<typename W::PlaceType>, W>;

template <class W>
concept Place = std::is_convertible_v<const W&, Where> || OtherPlace<W>;

inline void refuse_recording_elsewhere() {
  detail::refuse_while_recording("makes a call across ranks", "make it between replays");
}

inline namespace TRINE_COMPILER_NAMESPACE {

// The ends of the verbs for a W. Unlike an overload, a specialisation may come after the verbs, and
// is still found without argument-dependent lookup.
template <class W>
struct Runner;

template <OtherPlace W, class... Rest>
void run_loop(const W& where, const char* verb, const Rest&... rest) {
  detail::refuse_recording_elsewhere();
  Runner<typename W::PlaceType>::loop(where, verb, rest...);
}

template <OtherPlace W, class... Rest>
auto run_reduction(const W& where, const Rest&... rest) {
  detail::refuse_recording_elsewhere();
  return Runner<typename W::PlaceType>::reduce(where, rest...);
}

template <OtherPlace W, class... Rest>
void run_scan(const W& where, const Rest&... rest) {
  detail::refuse_recording_elsewhere();
  Runner<typename W::PlaceType>::scan(where, rest...);
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine::detail
