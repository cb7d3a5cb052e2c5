#define TRINE_ALLOW_DIFFERENT_BITS
#include "calls.inc"

std::vector<NamedCall> calls_with_different_bits() { return calls(); }
