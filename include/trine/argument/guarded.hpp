// An argument for the library's own routines: it gives them a Guard to report bad data with.
#pragma once

#include <trine/argument/argument.hpp>
#include <trine/argument/value.hpp>
#include <trine/core/guard.hpp>

namespace trine::detail {

struct Guarded : ArgumentBase {
  const char* subject;  // a string literal

  void declare(Declaration& declaration) const { declaration.may_fault(); }
  ValueCursor<Guard> bind(Binder& binder) const { return {{}, {binder.fault(), subject}}; }
};

}  // namespace trine::detail
