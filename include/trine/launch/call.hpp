// The base of a verb's Job: it declares the arguments, and binds them for each piece.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>

#include <trine/argument/bundle.hpp>
#include <trine/argument/pack.hpp>
#include <trine/argument/value.hpp>
#include <trine/core/routine.hpp>
#include <trine/core/tuple.hpp>
#include <trine/launch/body.hpp>
#include <trine/launch/job.hpp>
#include <trine/launch/obstacle.hpp>
#include <trine/launch/place.hpp>
#include <trine/launch/saved_call.hpp>
#include <trine/launch/signature.hpp>

namespace trine::detail {

// Out of line, so that a file compiles these once for each type of argument and not in every call.
template <Argument A>
TRINE_NOINLINE void declare_argument(Declaration& declaration, const A& argument) {
  declaration.argument(argument);
}

template <Argument A>
TRINE_NOINLINE CursorOf<A> bind_argument(Binder& binder, const A& argument) {
  return argument.bind(binder);
}

// A call with so few is cheap to compile, and would be a quarter slower through declare_argument.
inline constexpr std::size_t most_inline_arguments = 2;

inline namespace TRINE_COMPILER_NAMESPACE {

// Refers to its arguments, which must outlive it.
template <Argument... Arguments>
class Call : public Job {
  using Pack = ArgumentPack<Arguments...>;

 public:
  using Cursors = typename Pack::Cursors;
  static constexpr int rank = Pack::rank;

  template <class Result, class Routine>
  using BodyOf = Body<Result, Routine, Cursors, rank, TargetSet{TRINE_TARGET_BITS}>;

  TRINE_INLINE explicit Call(Verb called, const Arguments&... arguments)
      : Job(called.name), arguments_{{std::addressof(arguments)}...} {
    routine_type = called.routine_type;
    Declaration declaration(called, room_.accesses, shape);
    if constexpr (sizeof...(Arguments) <= most_inline_arguments) {
      (declaration.argument(arguments), ...);
    } else {
      (detail::declare_argument(declaration, arguments), ...);
    }
    has_strided_data = declaration.has_strided_data();
    accesses = {room_.accesses, static_cast<std::size_t>(Pack::access_count)};
    placements = {placements_, accesses.size()};
    may_fault = declaration.call_may_fault();
  }

  [[nodiscard]] TRINE_INLINE Cursors bind(const Piece& piece) const {
    Binder binder(shape, room_.accesses, piece.placements, piece.fault);
    return detail::unpack(arguments_, [&](const Arguments*... each) {
      return Cursors{{{detail::bind_argument(binder, *each)}...}};
    });
  }

  // `routine` comes from on_host or on_device.
  template <class Result, class Routine>
  [[nodiscard]] TRINE_INLINE BodyOf<Result, Routine> body(const Routine& routine,
                                                          const Piece& piece) const {
    BodyOf<Result, Routine> result{routine, bind(piece),
                                   detail::plain_domain<rank>(shape, piece.rows)};
    detail::fit_domain(result.domain, result.cursors);
    return result;
  }

 protected:
  ~Call() = default;

  // Of a kernel that takes the cursors and the user's `Code`, and works on values of type T.
  template <class T, class... Code>
  static consteval Obstacle obstacle_for(std::size_t more_bytes = 0,
                                         std::size_t scanned_bytes = 0) {
    return detail::find_obstacle<TypeList<T, typename Arguments::Element...>,
                                 DeviceRoutine<Code>...>(sizeof(Cursors) + more_bytes,
                                                         scanned_bytes);
  }

  // Every job calls this once, with the user's code that its kernel takes.
  template <Obstacle obstacle, class... Code>
  TRINE_INLINE void offer_to_gpu([[maybe_unused]] const Code&... code) {
    if constexpr (obstacle == Obstacle::Absent) {
      (note_views_in_code(code), ...);
      detail::unpack(arguments_, [&](const Arguments*... each) { (note_views_in(*each), ...); });
    } else {
      device_obstacle = detail::reason_for(obstacle);
    }
  }

 private:
  template <class Code>
  TRINE_INLINE void note_views_in_code([[maybe_unused]] const Code& code) {
    if constexpr (ShowsViews<DeviceRoutine<Code>>)
      detail::note_views(*this, detail::on_device(code));
  }

  template <Argument A>
  TRINE_INLINE void note_views_in(const A& argument) {
    detail::visit_leaves(argument, [&]<class Leaf>([[maybe_unused]] const Leaf& leaf) {
      using T = typename Leaf::Element;
      if constexpr (std::is_same_v<Leaf, Value<T>>) {
        if constexpr (ShowsViews<T>) detail::note_views(*this, leaf.value);
      }
    });
  }

  // Left uninitialised for the Declaration to fill.
  union Room {
    Room() {}
    Access accesses[greater(Pack::access_count, 1)];
  };

  Tuple<const Arguments*...> arguments_;
  Room room_;
  Placement placements_[greater(Pack::access_count, 1)];
};

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine::detail
