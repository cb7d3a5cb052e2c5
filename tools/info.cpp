// trine-info: prints what Trine can use on this machine, as `name: value` lines.
#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <exception>
#include <string>
#include <string_view>
#include <system_error>

#include <trine/core/gcc_faults.hpp>
#include <trine/launch/availability.hpp>

#include "cpu/threads.hpp"
#include "device/device.hpp"
#include "runtime/environment.hpp"

namespace {

using namespace trine;

// The tool has no kernels itself, but answers for a file that nvcc compiled.
constexpr bool has_kernels = true;

constexpr const char* usage =
    "usage: trine-info\n"
    "Lists the modes, the vector target, the threads and the devices that Trine can use here,\n"
    "under the present TRINE_* variables.\n";

void print_modes() {
  for (const Mode mode : {Mode::SingleCpu, Mode::ParallelCpu, Mode::ParallelGpu}) {
    const std::string why = detail::why_unavailable(mode, has_kernels);
    fmt::print("{}: {}\n", to_string(mode), why.empty() ? "available" : "unavailable, " + why);
  }
  fmt::print("default mode: {}\n", to_string(detail::default_mode(has_kernels)));
}

// Of the compiler that built this tool, which is most likely the user's.
void print_vectoriser() {
  if (!TRINE_GCC_HAS_VECTORISER_FAULTS) {
    fmt::print("vectoriser: on\n");
    return;
  }
  fmt::print(
      "vectoriser: limited, because that of g++ {} changes results. It is off for calls that write "
      "structs, rows or whole arrays, for blocks, and for loops inside a routine. Use g++ 12.4, "
      "13.3 or later, or clang; or define TRINE_ALLOW_DIFFERENT_BITS\n",
      __VERSION__);
}

void print_devices() {
  const int count = detail::why_no_cuda().empty() ? detail::cuda_device_count() : 0;
  fmt::print("devices: {}\n", count);
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    detail::Device& device = detail::cuda_device(ordinal);
    fmt::print("device {}: {}, {} MiB free of {}\n", ordinal, device.name(),
               device.sizes().free >> 20, device.sizes().total >> 20);
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc > 1) {
    const bool asked = argc == 2 && std::string_view(argv[1]) == "--help";
    std::fputs(usage, asked ? stdout : stderr);
    return !asked ? 2 : std::fflush(stdout) == 0 ? 0 : 1;
  }
  try {
    const detail::Environment& settings = detail::environment();
    fmt::print("version: {}\n", TRINE_INFO_VERSION);
    print_modes();
    fmt::print("vector target: {}\n", detail::name_of(settings.cpu_target));
    print_vectoriser();
    fmt::print("threads: {}\n", detail::usable_threads(0));
    print_devices();
    if (std::fflush(stdout) != 0) throw std::system_error(errno, std::generic_category(), "stdout");
  } catch (const std::exception& error) {
    std::fprintf(stderr, "trine-info: %s\n", error.what());
    return 1;
  }
  return 0;
}
