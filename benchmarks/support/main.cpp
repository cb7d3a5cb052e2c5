#include "support/harness.hpp"

int main(int argc, char** argv) { return bench::run_groups(argc, argv); }
