// The launch primitive behind for_each: one call of the routine for each element.
#pragma once

#include <trine/backend/call.hpp>
#include <trine/backend/cpu_loop.hpp>
#include <trine/core/config.hpp>
#if TRINE_NVCC
#include <trine/backend/cuda_loop.cuh>
#endif

namespace trine::detail {
inline namespace TRINE_COMPILER_NAMESPACE {

template <class Routine, Argument... Arguments>
class LoopJob final : public Call<Arguments...> {
 public:
  TRINE_INLINE LoopJob(const char* name, const Routine& routine, const Arguments&... arguments)
      : Call<Arguments...>(name, arguments...), routine_(routine) {
    this->routine_type = routine_name<Routine>;
    this->identity = &tag_;
#if TRINE_NVCC
    if constexpr (!fits) this->device_obstacle = too_large_for_a_launch;
#endif
  }

  void run_on_host(Piece& piece) override {
    cpu_for_each(this->template body<void>(on_host(routine_), piece), piece.threads);
  }

#if TRINE_NVCC
  void run_on_device(Piece& piece) override {
    if constexpr (fits) cuda_for_each(piece, this->template body<void>(on_device(routine_), piece));
  }
#endif

 private:
#if TRINE_NVCC
  static constexpr bool fits =
      fits_in_a_launch<typename Call<Arguments...>::template BodyOf<void, DeviceRoutine<Routine>>>;
#endif

  static inline char tag_;
  const Routine& routine_;
};

// for_each under another verb's name, on arguments that have their kinds.
template <class Routine, Argument... Arguments>
TRINE_INLINE void run_loop(Where where, const char* verb, const Routine& routine,
                           const Arguments&... arguments) {
  LoopJob<Routine, Arguments...> job(verb, routine, arguments...);
  run(where, job);
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine::detail
