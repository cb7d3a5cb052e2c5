// The launch primitive behind for_each: one call of the routine for each element.
#pragma once

#include <trine/core/config.hpp>
#include <trine/launch/call.hpp>
#include <trine/launch/cpu/for_each.hpp>
#include <trine/launch/gpu/entry_points.hpp>

namespace trine::detail {
inline namespace TRINE_COMPILER_NAMESPACE {

template <class Routine, Argument... Arguments>
class LoopJob final : public Call<Arguments...> {
 public:
  TRINE_INLINE LoopJob(const char* name, const Routine& routine, const Arguments&... arguments)
      : Call<Arguments...>({name, routine_name<Routine>}, arguments...), routine_(routine) {
    this->identity = &tag_;
    constexpr AccessPattern pattern = LoopJob::Cursors::pattern;
    if constexpr (pattern.strided && pattern.reorders && LoopJob::rank > 1)
      detail::order_axes(*this);
    this->template offer_to_gpu<obstacle>(routine);
  }

  void run_on_host(Piece& piece) override {
    detail::cpu_for_each(this->template body<void>(detail::on_host(routine_), piece),
                         piece.threads);
  }

  void run_on_device([[maybe_unused]] Piece& piece) override {
    if constexpr (obstacle == Obstacle::Absent) {
      detail::cuda_for_each<takes_lanes<Routine>>(
          piece, this->template body<void>(detail::on_device(routine_), piece));
    }
  }

 private:
  static constexpr Obstacle obstacle = LoopJob::Call::template obstacle_for<void, Routine>();

  static inline char tag_;
  const Routine& routine_;
};

// for_each under another verb's name, on arguments that have their kinds.
template <class Routine, Argument... Arguments>
void run_loop(Where where, const char* const& verb, const Routine& routine,
              const Arguments&... arguments) {
  LoopJob<Routine, Arguments...> job(verb, routine, arguments...);
  detail::submit(where, job, detail::run_loop<Routine, Arguments...>, verb, routine, arguments...);
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine::detail
