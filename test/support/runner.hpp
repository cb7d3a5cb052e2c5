#pragma once

#include <string>

namespace support {

// Runs the doctest cases and returns the exit status, which is 77 if none could run.
// `--long` selects the test suite "long", which is otherwise left out.
int run_cases(int argc, char** argv);

// Gives the reason why GPU cases cannot run, or an empty string.
using GpuProbe = std::string (*)();

// Tells the runner that there are GPU cases. A program without any never looks for a GPU.
bool register_gpu_probe(GpuProbe probe) noexcept;

}  // namespace support
