// The processor's own registers, since <cfenv> has no word for flushing subnormals and fegetenv
// takes longer than a small call. In each, the defaults are all zeros.
#include <cfenv>

#include <trine/core/float_environment.hpp>

namespace trine::detail {
namespace {

#if defined(__x86_64__)

// MXCSR's rounding, flush-to-zero and denormals-are-zero bits, and above them the rounding of the
// x87 unit, which computes long double.
constexpr std::uint64_t mode_bits = 0xe040 | std::uint64_t{0x0c00} << 32;

std::uint64_t read_controls() {
  std::uint32_t sse = 0;
  std::uint16_t x87 = 0;
  __asm__ volatile("stmxcsr %0\n\tfnstcw %1" : "=m"(sse), "=m"(x87));
  return sse | std::uint64_t{x87} << 32;
}

void write_controls(std::uint64_t controls) {
  const auto sse = static_cast<std::uint32_t>(controls);
  const auto x87 = static_cast<std::uint16_t>(controls >> 32);
  __asm__ volatile("ldmxcsr %0\n\tfldcw %1" : : "m"(sse), "m"(x87) : "memory");
}

#elif defined(__aarch64__)

// FPCR's rounding bits, and those that flush inputs, halves and all other results.
constexpr std::uint64_t mode_bits = 0x01c80001;

std::uint64_t read_controls() {
  std::uint64_t controls = 0;
  __asm__ volatile("mrs %0, fpcr" : "=r"(controls));
  return controls;
}

void write_controls(std::uint64_t controls) {
  __asm__ volatile("msr fpcr, %0" : : "r"(controls) : "memory");
}

#else

// Any other processor gets its rounding set, as far as standard C++ reaches.
constexpr std::uint64_t mode_bits = ~std::uint64_t{0};

std::uint64_t read_controls() {
  return static_cast<std::uint64_t>(std::fegetround() ^ FE_TONEAREST);
}
void write_controls(std::uint64_t controls) {
  std::fesetround(static_cast<int>(controls) ^ FE_TONEAREST);
}

#endif

}  // namespace

std::uint64_t DefaultFloatEnvironment::set_defaults() noexcept {
  const std::uint64_t controls = read_controls();
  if ((controls & mode_bits) != 0) write_controls(controls & ~mode_bits);
  return controls & mode_bits;
}

void DefaultFloatEnvironment::restore(std::uint64_t bits) noexcept {
  write_controls((read_controls() & ~mode_bits) | bits);
}

}  // namespace trine::detail
