// The kinds of routine, and the form that each takes on the host and on the GPU. A backend passes
// every routine and operator through on_host or on_device before it calls it.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <trine/core/config.hpp>
#include <trine/core/loop_options.hpp>
#include <trine/core/tuple.hpp>

namespace trine {
namespace detail {

template <auto Function>
struct FunctionRoutine {
  template <class... Values>
    requires std::is_invocable_v<decltype(Function), Values&...>
  TRINE_HD TRINE_CALLS_ROUTINE auto operator()(Values&&... values) const {
    return Function(values...);
  }
};

struct Identity {
  template <class T>
  TRINE_HD TRINE_INLINE T operator()(const T& value) const {
    return value;
  }
};

// A routine with a form for each side, as TRINE_LAMBDA makes under nvcc. Only `device` may appear
// in a kernel's type.
template <class Host, class Device>
struct Twin {
  Host host;
  Device device;

  template <class... Values>
    requires std::is_invocable_v<const Host&, Values&...>
  auto operator()(Values&&... values) const {
    return host(values...);
  }
};

template <class Host, class Device>
Twin<Host, Device> twin(const Host& host, const Device& device) {
  return {host, device};
}

// A routine with a rule around it: calling it calls rule(routine, values...).
template <class Rule, class Routine>
struct Adapted {
  Rule rule;
  Routine routine;

  template <class... Values>
  TRINE_HD TRINE_INLINE auto operator()(Values&&... values) const {
    return rule(routine, values...);
  }
};

template <class Rule, class Routine>
Adapted<Rule, Routine> adapt(const Rule& rule, const Routine& routine) {
  return {rule, routine};
}

// A rule that calls the routine with all values but the last, and then Step::finish(result, last).
template <class Step>
struct WithLast {
  template <class Routine, class... Values>
  TRINE_HD TRINE_INLINE auto operator()(const Routine& routine, Values&... values) const {
    return split(routine, Tuple<Values&...>{{values}...},
                 std::make_index_sequence<sizeof...(Values) - 1>{});
  }

  template <class Routine, class Values, std::size_t... Nth>
  TRINE_HD TRINE_INLINE static auto split(const Routine& routine, const Values& values,
                                          std::index_sequence<Nth...> /*inputs*/) {
    return Step::finish(routine(detail::member<Nth>(values)...),
                        detail::member<sizeof...(Nth)>(values));
  }
};

// What in_lanes makes. Whatever does not run lanes calls it as it would the routine.
template <class Routine>
struct InLanes {
  Routine routine;

  TRINE_ONE_SIDED
  template <class... Values>
    requires std::is_invocable_v<const Routine&, Values&...>
  TRINE_HD TRINE_INLINE auto operator()(Values&&... values) const {
    return routine(values...);
  }
};

// A routine for the CPU loops. A small one is copied, so that the loop knows that no store changes
// its captures; any other is referred to.
template <class Routine>
class HostRoutine {
  static constexpr bool copied = std::is_trivially_copy_constructible_v<Routine> &&
                                 std::is_trivially_destructible_v<Routine> &&
                                 sizeof(Routine) <= 1024;

 public:
  explicit HostRoutine(const Routine& routine) : routine_(routine) {}

  [[nodiscard]] const Routine& get() const { return routine_; }

  TRINE_ONE_SIDED
  template <class... Values>
  TRINE_HD TRINE_CALLS_ROUTINE auto operator()(Values&&... values) const {
    return routine_(values...);
  }

#if TRINE_GCC_MISVECTORISES
  // An operator is also called outside the loops of cpu_target.hpp, under the user's options.
  TRINE_ONE_SIDED
  template <class... Values>
    requires is_compound<std::remove_cvref_t<std::invoke_result_t<const Routine&, Values&...>>>
  TRINE_HD TRINE_SCALAR_OPTIONS auto operator()(Values&&... values) const {
    return routine_(values...);
  }
#endif

 private:
  std::conditional_t<copied, Routine, const Routine&> routine_;
};

template <class Routine>
HostRoutine<Routine> on_host(const Routine& routine) {
  return HostRoutine<Routine>(routine);
}

template <class Rule, class Routine>
auto on_host(const Adapted<Rule, Routine>& adapted);
template <class Host, class Device>
auto on_host(const Twin<Host, Device>& routine) {
  return detail::on_host(routine.host);
}
template <class Routine>
auto on_host(const InLanes<Routine>& wrapped) {
  auto host = detail::on_host(wrapped.routine);
  return InLanes<decltype(host)>{host};
}
template <class Rule, class Routine>
auto on_host(const Adapted<Rule, Routine>& adapted) {
  return detail::adapt(adapted.rule, detail::on_host(adapted.routine));
}

template <class Routine>
const Routine& on_device(const Routine& routine) {
  return routine;
}

template <class Rule, class Routine>
auto on_device(const Adapted<Rule, Routine>& adapted);
template <class Host, class Device>
decltype(auto) on_device(const Twin<Host, Device>& routine) {
  return detail::on_device(routine.device);
}
template <class Routine>
decltype(auto) on_device(const InLanes<Routine>& wrapped) {
  return detail::on_device(wrapped.routine);
}
template <class Rule, class Routine>
auto on_device(const Adapted<Rule, Routine>& adapted) {
  return detail::adapt(adapted.rule, detail::on_device(adapted.routine));
}

template <class Routine>
using DeviceRoutine =
    std::remove_cvref_t<decltype(detail::on_device(std::declval<const Routine&>()))>;

// Whether the CPU gives lanes to a routine.
template <class Routine>
inline constexpr bool takes_lanes = false;
template <class Routine>
inline constexpr bool takes_lanes<InLanes<Routine>> = true;
template <class Step, class Routine>
inline constexpr bool takes_lanes<Adapted<WithLast<Step>, Routine>> = takes_lanes<Routine>;

}  // namespace detail

// On the CPU, the routine receives Lanes for whatever differs from element to element.
template <class Routine>
detail::InLanes<Routine> in_lanes(const Routine& routine) {
  return {routine};
}

// An existing TRINE_HD function as a routine.
template <auto Function>
inline constexpr detail::FunctionRoutine<Function> fn{};

}  // namespace trine
