// What the library's compiled part learns of the user's types, for messages and for TRINE_COMPARE.
#pragma once

#include <bit>
#include <cstddef>
#include <type_traits>

#include <trine/core/config.hpp>
#include <trine/core/routine.hpp>

namespace trine::detail {

// A function's signature, from which src/ cuts the name of its template argument. Needs no RTTI.
// g++ would leave out the namespace of a type that shared the function's.
namespace naming {
template <class T>
constexpr const char* signature_with() {
#if defined(__GNUC__)
  return __PRETTY_FUNCTION__;
#else
  return __FUNCSIG__;
#endif
}
}  // namespace naming

// Names the user's part of a routine or an operator.
template <class Routine>
inline constexpr const char* routine_name = naming::signature_with<Routine>();
template <class Host, class Device>
inline constexpr const char* routine_name<Twin<Host, Device>> = routine_name<Host>;
template <class Routine>
inline constexpr const char* routine_name<InLanes<Routine>> = routine_name<Routine>;
template <class Rule, class Routine>
inline constexpr const char* routine_name<Adapted<Rule, Routine>> = routine_name<Routine>;

// That of a device's allocations, which no element may exceed.
inline constexpr std::size_t most_alignment = 256;

struct ElementType {
  // The last two are structs and arrays: those whose bytes all count as they are, and the rest.
  enum class Kind { Boolean, Signed, Unsigned, Floating, IntegersOnly, Mixed };

  Kind kind;
  std::size_t bytes;
  double (*to_double)(const void* element) = nullptr;  // for Floating
  void (*clear_padding)(void* element) = nullptr;      // for Floating and Mixed
  bool has_default = true;  // whether an `out` starts as T{}, and not as what the element held
};

template <class T>
double element_to_double(const void* element) {
  using Wide = std::conditional_t<std::is_floating_point_v<T>, T, float>;
  return static_cast<double>(static_cast<Wide>(*static_cast<const T*>(element)));
}

#if defined(__GNUC__) && !defined(__clang__)
template <class T>
void clear_element_padding(void* element) {
  __builtin_clear_padding(static_cast<T*>(element));
}
#else
template <class T>
constexpr T made_of_ones() {
  struct {
    unsigned char bytes[sizeof(T)];
  } ones{};
  for (unsigned char& byte : ones.bytes) byte = 1;
  return std::bit_cast<T>(ones);
}

// A constant's padding is emitted as zeros. A type that no constant can be cast to, such as one
// with a pointer, keeps all of its bytes.
template <class T>
void clear_element_padding([[maybe_unused]] void* element) {
  if constexpr (requires { typename std::bool_constant<(void(made_of_ones<T>()), true)>; }) {
    static constexpr T ones = made_of_ones<T>();
    const auto* used = &reinterpret_cast<const volatile unsigned char&>(ones);
    for (std::size_t i = 0; i < sizeof(T); ++i) {
      if (used[i] == 0) static_cast<unsigned char*>(element)[i] = 0;
    }
  }
}
#endif

template <class T>
constexpr ElementType describe_element() {
  using Kind = ElementType::Kind;
  if constexpr (std::is_same_v<T, bool>) {
    return {Kind::Boolean, sizeof(T)};
  } else if constexpr ((std::is_integral_v<T> || std::is_enum_v<T>)&&sizeof(T) <= 8) {
    return {std::is_signed_v<T> ? Kind::Signed : Kind::Unsigned, sizeof(T)};
  } else if constexpr (std::is_floating_point_v<T> ||
                       (sizeof(T) == 2 && std::is_convertible_v<const T&, float>)) {
    return {Kind::Floating, sizeof(T), element_to_double<T>, clear_element_padding<T>};
  } else if constexpr (std::has_unique_object_representations_v<T> ||
                       !std::is_trivially_copyable_v<T>) {
    return {Kind::IntegersOnly, sizeof(T), nullptr, nullptr, std::is_default_constructible_v<T>};
  } else {
    return {Kind::Mixed, sizeof(T), nullptr, clear_element_padding<T>,
            std::is_default_constructible_v<T>};
  }
}

template <class T>
inline constexpr ElementType element_type = detail::describe_element<std::remove_cv_t<T>>();

}  // namespace trine::detail
