// Why a call that works on the CPU cannot run on the GPU, as far as its types show. A kernel gets
// the bytes of the routine and of each plain value, and nothing that they point to.
#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <type_traits>
#include <utility>

#include <trine/core/uninitialised.hpp>
#include <trine/core/view.hpp>
#include <trine/launch/availability.hpp>
#include <trine/launch/job.hpp>
#include <trine/launch/members.hpp>
#include <trine/math/number.hpp>

namespace trine::detail {

enum class Obstacle { Absent, NoKernels, HostNumber, HostMemory, LargeParameters, LargeElement };

inline const char* reason_for(Obstacle obstacle) {
  switch (obstacle) {
    case Obstacle::NoKernels:
      return not_compiled_by_nvcc;
    case Obstacle::HostNumber:
      return "the GPU has no long double, __float128 or _Float16, and this call's data, values or "
             "result hold one; use double or trine::Half";
    case Obstacle::HostMemory:
      return "the routine holds or captures something that owns host memory, such as a "
             "std::vector, which the GPU cannot read; pass the data as whole(x)";
    case Obstacle::LargeParameters:
      return "the routine and its plain values take more than the 32,508 bytes that a kernel's "
             "parameters may; pass large tables as whole(x)";
    case Obstacle::LargeElement:
      return "on the GPU an element may take at most 16,384 bytes";
    default:
      return nullptr;
  }
}

// CUDA's 32,764, less room for a kernel's own few.
inline constexpr std::size_t most_parameter_bytes = 32508;

// Shared memory bounds the values that the warps of a scan exchange.
inline constexpr std::size_t most_scanned_bytes = 16384;

template <class T>
inline constexpr bool is_host_number = !NumberTraits<T>::exists_on_gpu;

// Such as std::complex<long double>, whose members are hidden.
template <template <class...> class Template, class... Types>
inline constexpr bool is_host_number<Template<Types...>> =
    alignof(Template<Types...>) >= alignof(long double) &&
    (... || std::is_same_v<Types, long double>);

// The three kinds for `holds`.

struct HostNumbers {
  template <class T>
  static constexpr bool is = is_host_number<T>;
  template <class T>
  static constexpr bool may_be_in = alignof(T) >= alignof(long double) || is_host_number<T>;
};

// Copying one allocates and moving it does not. A handle that only counts its copies is let
// through, since it may well refer to device memory.
struct Containers {
  template <class T>
  static constexpr bool may_be_in = !std::is_trivially_destructible_v<T>;
  template <class T>
  static constexpr bool is = may_be_in<T> && std::is_nothrow_move_constructible_v<T> &&
                             !std::is_nothrow_copy_constructible_v<T>;
};

template <class T>
inline constexpr bool is_view = false;
template <class T, int Rank>
inline constexpr bool is_view<View<T, Rank>> = true;

struct Views {
  template <class T>
  static constexpr bool is = is_view<T>;
  template <class T>
  static constexpr bool may_be_in = sizeof(T) >= sizeof(View<char>) && alignof(T) >= alignof(void*);
};

inline namespace TRINE_COMPILER_NAMESPACE {

// `Data` lists the types that a kernel works on, and `Code` the user's routines as on_device gives
// them. `parameter_bytes` is what the kernel takes beside those routines.
template <class Data, class... Code>
consteval Obstacle find_obstacle(std::size_t parameter_bytes, std::size_t scanned_bytes = 0) {
  if constexpr (!TRINE_NVCC) {
    return Obstacle::NoKernels;
  } else if constexpr (detail::holds<HostNumbers, TypeList<Data, Code...>>()) {
    return Obstacle::HostNumber;
  } else if constexpr (detail::holds<Containers, TypeList<Code...>>()) {
    return Obstacle::HostMemory;
  } else {
    if (scanned_bytes > most_scanned_bytes) return Obstacle::LargeElement;
    const bool fits = (parameter_bytes + ... + sizeof(Code)) <= most_parameter_bytes;
    return fits ? Obstacle::Absent : Obstacle::LargeParameters;
  }
}

}  // namespace TRINE_COMPILER_NAMESPACE

// Makes a T of zero bytes, except that each View in it points to `mark`.
struct MarkedViews : AnyMember {
  alignas(256) static inline std::byte mark;

  template <class T>
  static T make() {
    if constexpr (!detail::holds<Views, T>()) {
      return detail::zero_bytes<T>();
    } else if constexpr (is_view<T>) {
      return T(reinterpret_cast<decltype(T().data())>(&mark), Shape{});
    } else if constexpr (Opens<T>) {
      return []<std::size_t... K>(std::index_sequence<K...> /*members*/) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
        return T{Initialiser<MarkedViews, K>{}...};
#pragma GCC diagnostic pop
      }(std::make_index_sequence<detail::member_count<T>()>{});
    } else {
      const auto captures = make<typename Captures<T>::Layout>();
      T lambda = detail::zero_bytes<T>();
      std::memcpy(static_cast<void*>(std::addressof(lambda)), std::addressof(captures),
                  detail::lesser(sizeof(T), sizeof captures));
      return lambda;
    }
  }
};

// A View may point to device memory, so only the planner can tell whether it is an obstacle.
template <class T>
concept ShowsViews = std::is_trivially_copyable_v<T> && detail::holds<Views, T>();

// Adds where the Views in `value` point to the job's list.
template <ShowsViews T>
void note_views(Job& job, const T& value) {
  static const T marked = MarkedViews::make<T>();
  const auto pointer_at = [](const T& object, std::size_t offset) {
    const void* pointer = nullptr;
    std::memcpy(&pointer, reinterpret_cast<const std::byte*>(std::addressof(object)) + offset,
                sizeof pointer);
    return pointer;
  };
  for (std::size_t offset = 0; offset < sizeof(T); offset += sizeof(void*)) {
    if (pointer_at(marked, offset) == &MarkedViews::mark) job.add_view(pointer_at(value, offset));
  }
}

}  // namespace trine::detail
