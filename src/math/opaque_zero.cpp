#include <trine/math/opaque.hpp>

namespace trine::detail {

// Weak, or link-time optimisation would see it.
#if defined(__ELF__)
__attribute__((weak))
#endif
extern const std::uint64_t opaque_zero = 0;

}  // namespace trine::detail
