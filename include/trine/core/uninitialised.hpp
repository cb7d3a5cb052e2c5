#pragma once

#include <trine/core/config.hpp>

namespace trine::detail {

// Room for values that need no default constructor.
template <class T, int Count = 1>
union Uninitialised {
  TRINE_HD Uninitialised() {}
  T values[Count];
};

}  // namespace trine::detail
