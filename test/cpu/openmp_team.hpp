#pragma once

#include <trine/core/function_ref.hpp>

// Calls work(0) to work(count - 1) in an OpenMP region. Returns how many threads it had.
int run_in_openmp_team(int count, trine::detail::FunctionRef<void(int)> work);
