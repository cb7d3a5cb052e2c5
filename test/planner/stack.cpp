// Calls on threads with small stacks.
#if defined(__linux__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#include <pthread.h>

#include <array>
#include <vector>

#include "support/modes.hpp"

namespace {

struct Spectrum {
  std::array<float, 4096> power;

  friend Spectrum operator+(const Spectrum& a, const Spectrum& b) {
    Spectrum both = a;
    for (std::size_t i = 0; i < both.power.size(); ++i) both.power[i] += b.power[i];
    return both;
  }
};

template <class Work>
void with_stack(std::size_t bytes, Work work) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  REQUIRE(pthread_attr_setstacksize(&attributes, bytes) == 0);
  pthread_t thread{};
  const auto start = [](void* erased) -> void* { return (*static_cast<Work*>(erased))(), nullptr; };
  REQUIRE(pthread_create(&thread, &attributes, start, &work) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

}  // namespace

TEST_CPU_MODES("a sum of 16 KiB values fits a stack of 512 KiB, and is refused one of 120") {
  std::vector<Spectrum> spectra(2500);
  for (std::size_t i = 0; i < spectra.size(); ++i) spectra[i].power.fill(static_cast<float>(i));
  with_stack(512 << 10, [&] { CHECK(trine::sum(mode, spectra).power[77] == 2500.F * 2499 / 2); });
  with_stack(120 << 10,
             [&] { CHECK_ERROR(OutOfMemory, "bytes of stack", trine::sum(mode, spectra)); });
}

TEST_CPU_MODES("calls on numbers fit the stack that the manual asks for") {
  std::vector<double> x(1 << 20, 1);
  with_stack(256 << 10, [&] {
    trine::inclusive_scan(mode, trine::Plus{}, x, trine::out(x));
    CHECK(trine::sum(mode, x) == 0x1p39 + 0x1p19);
  });
}
#endif
