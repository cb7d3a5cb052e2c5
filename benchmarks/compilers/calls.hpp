// Calls of each kind that the limits on an old g++ touch, or leave alone.
#pragma once

#include <functional>
#include <string>
#include <vector>

struct NamedCall {
  std::string name;
  std::function<void()> run;
};

// Those of calls.inc, under TRINE_ALLOW_DIFFERENT_BITS.
std::vector<NamedCall> calls_with_different_bits();
