// Errors that a call finds as it runs. The host throws at once. The GPU cannot, so it leaves a
// Fault for the calling thread's next wait to throw.
#pragma once

#include <type_traits>

#include <trine/core/config.hpp>
#include <trine/core/shape.hpp>

namespace trine::detail {

enum class FaultKind : int {
  None,
  Index,    // `value` is outside an axis whose extent is `bound`
  Offsets,  // the offsets of row `value` decrease, or overrun `bound` values
  Radius,   // the window offset `value` is beyond the radius `bound`
  Block,    // `value` is outside the block, which starts at `bound` on that axis
  Thread,   // the value of thread `value` was used by thread `bound`, or by none if that is -1
};

struct Fault {
  FaultKind kind = FaultKind::None;
  Index value = 0;
  Index bound = 0;
  const char* subject = nullptr;  // host text that lives as long as the process
};

[[noreturn]] void throw_fault(const Fault& fault);

struct Guard {
  Fault* slot = nullptr;
  const char* subject = "an array";

  // Returns only on the GPU, where the caller must then skip the access.
  TRINE_HD void report(FaultKind kind, Index value, Index bound) const {
#if TRINE_DEVICE_PASS
    if (slot == nullptr) __trap();
    // One thread claims the slot, so that the fields describe one fault.
    auto* claim = reinterpret_cast<unsigned long long*>(&slot->subject);
    if (atomicCAS(claim, 0ULL, reinterpret_cast<unsigned long long>(subject)) != 0) return;
    slot->value = value;
    slot->bound = bound;
    __threadfence_system();
    slot->kind = kind;
#else
    throw_fault({kind, value, bound, subject});
#endif
  }

  // Whether the index is in [0, extent). Reports it if not.
  [[nodiscard]] TRINE_HD TRINE_INLINE bool admits(Index index, Index extent) const {
    if (static_cast<std::uint64_t>(index) < static_cast<std::uint64_t>(extent)) return true;
    report(FaultKind::Index, index, extent);
    return false;
  }
};

struct NoGuard {
  constexpr NoGuard() = default;
  TRINE_HD constexpr NoGuard(const Guard& /*unused*/) {}
  TRINE_HD void report(FaultKind /*kind*/, Index /*value*/, Index /*bound*/) const {}
  [[nodiscard]] TRINE_HD constexpr bool admits(Index /*index*/, Index /*extent*/) const {
    return true;
  }
};

// Where a checked access goes on the GPU once it has been reported.
template <class T>
TRINE_HD T& stray() {
  alignas(T) static unsigned char sink[sizeof(T)];
  return *reinterpret_cast<T*>(sink);
}

// A Guard under TRINE_CHECKED, and nothing otherwise.
using DebugGuard = std::conditional_t<checked_build, Guard, NoGuard>;

}  // namespace trine::detail
