// Compile errors whose first line holds types and numbers, as that of a static_assert cannot.
#pragma once

#include <trine/core/config.hpp>

namespace trine::detail {

struct Advice {
  char text[256];
};

}  // namespace trine::detail

// Declares a function template whose every use is an error that shows its template arguments and
// the advice. clang shows neither for a deleted function, and g++ reports an unavailable one twice.
// nvcc cannot show text, so the declaration's own names must tell the story too.
#if TRINE_NVCC
#define TRINE_MISTAKE(declaration, text, ...) \
  template <__VA_ARGS__>                      \
  declaration = delete
#elif defined(__clang__)
#define TRINE_MISTAKE(declaration, text, ...) \
  template <__VA_ARGS__>                      \
  __attribute__((unavailable(text))) declaration
#else
#define TRINE_MISTAKE(declaration, text, ...)                                            \
  template <__VA_ARGS__, ::trine::detail::Advice advice = ::trine::detail::Advice{text}> \
  declaration = delete
#endif
