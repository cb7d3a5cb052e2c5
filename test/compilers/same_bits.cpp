// The generated routines against the digests of their -O0 build.
#include <cstdlib>
#include <fstream>

#include "compilers/harness.hpp"
#include "support/modes.hpp"

TEST_MODES("generated routines give the bits of their -O0 build") {
  const char* const path = std::getenv("REFERENCE_DIGESTS");  // NOLINT(concurrency-mt-unsafe)
  REQUIRE(path != nullptr);
  std::ifstream reference(path);
  REQUIRE(!generated::routines().empty());
  for (const generated::Routine& routine : generated::routines()) {
    std::uint64_t expected = 0;
    REQUIRE(static_cast<bool>(reference >> std::hex >> expected));
    INFO("r", routine.number, ", of the kind ", std::string(routine.kind));
    CHECK(routine.digest(mode) == expected);
  }
}
