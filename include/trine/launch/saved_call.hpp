// A call with copies of all that it was given, so that a recording can make it again.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <trine/argument/argument.hpp>
#include <trine/core/config.hpp>
#include <trine/core/function_ref.hpp>
#include <trine/core/routine.hpp>
#include <trine/core/tuple.hpp>
#include <trine/launch/job.hpp>

namespace trine::detail {

class SavedCall {
 public:
  SavedCall() = default;
  SavedCall(const SavedCall&) = delete;
  SavedCall& operator=(const SavedCall&) = delete;
  virtual ~SavedCall() = default;

  virtual void run(Where where) const = 0;
};

// Takes this thread's jobs in place of the planner.
class Interceptor {
 public:
  // `save` gives a new SavedCall to own, or null if the call's routine cannot be kept.
  using Save = FunctionRef<SavedCall*()>;
  virtual void take(Where where, Job& job, Save save) = 0;

 protected:
  ~Interceptor() = default;
};

// Usually null.
Interceptor* interceptor();

// Whether a copy of a T stands alone. Asking for any copy constructor would break the build for a
// routine that has a vector of unique_ptr.
template <class T>
inline constexpr bool is_keepable =
#if TRINE_NVCC
    __nv_is_extended_host_device_lambda_closure_type(T) ||
    __nv_is_extended_device_lambda_closure_type(T) ||
#endif
    Argument<T> || std::is_trivially_copy_constructible_v<T>;
template <class Host, class Device>
inline constexpr bool is_keepable<Twin<Host, Device>> = is_keepable<Host>;
template <class Rule, class Routine>
inline constexpr bool is_keepable<Adapted<Rule, Routine>> = is_keepable<Routine>;
template <class Routine>
inline constexpr bool is_keepable<InLanes<Routine>> = is_keepable<Routine>;

// What is saved for a T. A T that refers to other objects names a KeptForReplay that owns them and
// converts back.
template <class T>
struct Keeping {
  using Type = T;
  static constexpr bool possible = is_keepable<T>;
};
template <class T>
  requires requires { typename T::KeptForReplay; }
struct Keeping<T> {
  using Type = typename T::KeptForReplay;
  static constexpr bool possible = is_keepable<typename T::Operator>;
};

template <class Sequence, class... Values>
class SavedCallOf;

template <std::size_t... Nth, class... Values>
class SavedCallOf<std::index_sequence<Nth...>, Values...> final : public SavedCall {
 public:
  using Function = void(Where, const Values&...);

  explicit SavedCallOf(Function* function, const Values&... values)
      : function_(function), values_{{values}...} {}

  void run(Where where) const override {
    function_(
        where,
        static_cast<const TupleMember<Nth, typename Keeping<Values>::Type>&>(values_).value...);
  }

 private:
  Function* function_;
  Tuple<typename Keeping<Values>::Type...> values_;
};

// Runs a job that returns nothing to the host, or records it. `again(where, values...)` must make
// the same job and submit it.
template <class... Values>
TRINE_INLINE void submit(
    Where where, Job& job,
    [[maybe_unused]] std::type_identity_t<void (*)(Where, const Values&...)> again,
    [[maybe_unused]] const Values&... values) {
  Interceptor* const taker = detail::interceptor();
  if (taker == nullptr) [[likely]] {
    detail::run(where, job);
  } else if constexpr ((Keeping<Values>::possible && ...)) {
    taker->take(where, job, [&]() -> SavedCall* {
      return new SavedCallOf<std::index_sequence_for<Values...>, Values...>(again, values...);
    });
  } else {
    taker->take(where, job, []() -> SavedCall* { return nullptr; });
  }
}

}  // namespace trine::detail
