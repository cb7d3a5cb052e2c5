#pragma once

#include <memory>
#include <type_traits>

#include <trine/core/requirements.hpp>

namespace trine::detail {

template <class Signature>
class FunctionRef;

// A callable that is passed into src/ without a copy. It must outlive the reference.
template <class Result, class... Parameters>
class FunctionRef<Result(Parameters...)> {
 public:
  template <class F>
    requires std::is_invocable_r_v<Result, const F&, Parameters...>
  FunctionRef(const F& function) : function_(std::addressof(function)), call_(&call<F>) {}

  Result operator()(Parameters... parameters) const { return call_(function_, parameters...); }

 private:
  template <class F>
  static Result call(const void* function, Parameters... parameters) {
    return (*static_cast<const F*>(function))(parameters...);
  }

  const void* function_;
  Result (*call_)(const void*, Parameters...);
};

}  // namespace trine::detail
