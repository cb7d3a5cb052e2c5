// Built at -O0. Prints the digest of each generated routine.
#include <cinttypes>
#include <cstdio>

#include "compilers/harness.hpp"

int main() {
  for (const generated::Routine& routine : generated::routines()) {
    std::printf("%016" PRIx64 "\n", routine.digest(trine::Mode::SingleCpu));
  }
}
