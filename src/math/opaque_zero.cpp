#include <trine/math/opaque.hpp>

// Or link-time optimisation would see the values.
#if defined(__ELF__)
#define TRINE_WEAK __attribute__((weak))
#else
#define TRINE_WEAK
#endif

namespace trine::detail {

TRINE_WEAK extern const float opaque_float_zero = -0.0F;
TRINE_WEAK extern const double opaque_double_zero = -0.0;

}  // namespace trine::detail
