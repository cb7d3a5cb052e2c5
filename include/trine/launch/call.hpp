// The base of a verb's Job: it declares the arguments, and binds them for each piece.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>

#include <trine/argument/bundle.hpp>
#include <trine/argument/lanes.hpp>
#include <trine/argument/outputs_check.hpp>
#include <trine/argument/pack.hpp>
#include <trine/argument/value.hpp>
#include <trine/core/routine.hpp>
#include <trine/core/tuple.hpp>
#include <trine/launch/body.hpp>
#include <trine/launch/job.hpp>
#include <trine/launch/obstacle.hpp>
#include <trine/launch/place.hpp>
#include <trine/launch/saved_call.hpp>

namespace trine::detail {

template <class Routine, class Given>
struct Signature {
  static constexpr bool fits = false;
};

template <class Routine, class... Given>
  requires std::is_invocable_v<const Routine&, Given...>
struct Signature<Routine, TypeList<Given...>> {
  static constexpr bool fits = true;
  using Result = std::remove_cvref_t<std::invoke_result_t<const Routine&, Given...>>;
};

template <class Routine, Argument... Arguments>
using SignatureOf = Signature<Routine, GivenBy<typename ArgumentPack<Arguments...>::Cursors>>;

// What the routine returns for these arguments.
template <class Routine, Argument... Arguments>
using ResultOf = typename SignatureOf<Routine, Arguments...>::Result;

template <class Routine, class Form, int... K>
consteval bool fits_lanes(std::integer_sequence<int, K...> /*values*/) {
  using Pack = typename Form::Pack;
  return std::is_invocable_v<const Routine&, decltype(Form::template give<K>(
                                                 std::declval<const Pack&>(),
                                                 std::declval<typename Form::Item&>()))&...>;
}

// What in_lanes asks of a call that is otherwise sound.
template <class Routine, class Pack>
consteval bool lanes_are_sound() {
  using Form = LanePack<typename Pack::Cursors, lanes::baseline_count, Pack::rank>;
  static_assert(Form::exists,
                "Trine: in_lanes takes x, out(x), inout(x), indices, around, whole(x) and plain "
                "values, with elements that have a default constructor. For rows, pass indices(n) "
                "and gather from whole(x); pass the members of a bundle one by one; and scatter "
                "to inout(whole(x)) in a call without in_lanes");
  if constexpr (Form::exists && !TRINE_DEVICE_PASS) {
    constexpr bool fits =
        detail::fits_lanes<Routine, Form>(lanes::Sequence<Pack::Cursors::arity>{});
    static_assert(
        fits,
        "Trine: under in_lanes the routine must be a template that takes lanes too. Write "
        "template <class F> F operator()(F x) const, or give its parameters as auto");
    return fits;
  }
  return Form::exists;
}

// Gives the one compile-time message for a call that cannot work. A verb goes on only if it is
// true.
template <class Routine, Argument... Arguments>
consteval bool call_is_sound() {
  constexpr bool is_object = std::is_class_v<Routine>;
  constexpr bool fits = SignatureOf<Routine, Arguments...>::fits;
  constexpr bool has_shape = ArgumentPack<Arguments...>::rank > 0;
  static_assert(is_object,
                "Trine: a routine is a function object, TRINE_LAMBDA(...) or trine::fn<function>");
  static_assert(!is_object || fits,
                "Trine: the routine cannot be called with what its arguments give. Its call "
                "operator must be const, and take const T& for x, T& for out(x) and inout(x), an "
                "Index for each axis of indices, and View<const T, Rank> for whole(x), in the "
                "arguments' order.");
  if constexpr (is_object && fits) {
    static_assert(
        !RoutineLosesOutput<Routine, typename ArgumentPack<Arguments...>::Cursors>,
        "Trine: the routine must take out(x) and inout(x) as T&, or what it writes is lost");
  }
  static_assert(!fits || has_shape,
                "Trine: no argument gives the call a shape; pass data or indices(n)");
  if constexpr (takes_lanes<Routine> && fits && has_shape) {
    return detail::lanes_are_sound<Routine, ArgumentPack<Arguments...>>();
  } else {
    return is_object && fits && has_shape;
  }
}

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

  TRINE_INLINE explicit Call(const char* name, const Arguments&... arguments)
      : Job(name), arguments_{{std::addressof(arguments)}...} {
    Declaration declaration(name, room_.accesses);
    if constexpr (sizeof...(Arguments) <= most_inline_arguments) {
      (declaration.argument(arguments), ...);
    } else {
      (detail::declare_argument(declaration, arguments), ...);
    }
    shape = copy_by_field(declaration.call_shape());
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
