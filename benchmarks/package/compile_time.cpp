// How long programs take to compile, against the same programs on Thrust and on OpenMP.
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "package/commands.hpp"
#include "support/bench.hpp"

namespace {

// Copies the README's first C++ block to a file, and gives that file's path.
std::string readme_program() {
  std::ifstream readme(SOURCE_ROOT "/README.md");
  std::string line;
  while (std::getline(readme, line) && line != "```cpp") {
  }
  if (!readme) throw std::runtime_error("README.md has no program");
  std::string path = BUILD_FOLDER "/readme.cpp";
  std::ofstream program(path);
  while (std::getline(readme, line) && line != "```") program << line << '\n';
  return path;
}

double seconds_to_compile(const std::string& compiler, const std::string& source) {
  const std::string command = compiler + " -std=c++20 -O2 -I'" SOURCE_ROOT "/include' -c '" +
                              source + "' -o '" BUILD_FOLDER "/program.o'";
  const auto start = std::chrono::steady_clock::now();
  if (std::system(command.c_str()) != 0) throw std::runtime_error("this failed: " + command);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void compare(const bench::Row& row, const std::string& trine, const std::string& thrust) {
  if (!std::filesystem::exists(SOURCE_ROOT)) return bench::skip(row.work, "the sources are gone");
  const std::string twin = SOURCE_ROOT "/benchmarks/package/thrust_program.cpp";
  bench::report(row, {seconds_to_compile(trine, readme_program())},
                {seconds_to_compile(thrust, twin)});
}

void compare_hydro(const std::string& targets, const std::string& flag, double most_times) {
  const bench::Row row{"Compiling the hydro sample, " + targets, "its OpenMP version",
                       1 / most_times};
  if (!std::filesystem::exists(SOURCE_ROOT)) return bench::skip(row.work, "the sources are gone");
  std::vector<double> trine, openmp;
  for (int round = 0; round < 3; ++round) {
    trine.push_back(seconds_to_compile(HOST_COMPILER " " HOST_FLAGS " " + flag,
                                       SOURCE_ROOT "/samples/hydro.cpp"));
    openmp.push_back(seconds_to_compile(HOST_COMPILER " -fopenmp -I'" SOURCE_ROOT "/samples'",
                                        SOURCE_ROOT
                                        "/benchmarks/samples/hydro/openmp_program.cpp"));
  }
  bench::report(row, trine, openmp);
}

}  // namespace

BENCH("compile/host") {
  compare({"Compiling the README's program, host compiler", "Thrust TBB", 1},
          HOST_COMPILER " " HOST_FLAGS, HOST_COMPILER " " THRUST_FLAGS);
}

BENCH("compile/nvcc") {
  const bench::Row row{"Compiling the README's program, nvcc", "Thrust", 1 / 0.8};
  if (std::string(NVCC).empty()) return bench::skip(row.work, "this build has no CUDA");
  compare(row, NVCC " -x cu " NVCC_FLAGS, NVCC " -x cu");
}

BENCH("compile/hydro-all") { compare_hydro("all targets", "", 4); }

BENCH("compile/hydro-one") { compare_hydro("AVX2 alone", "-DTRINE_CPU_TARGETS=avx2", 2); }
