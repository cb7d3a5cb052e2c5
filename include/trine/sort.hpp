// Trine with its sorts. They stand apart because CUB's sort headers are slow to compile.
#pragma once

#include <trine/algorithm/sort.hpp>
#include <trine/trine.hpp>
