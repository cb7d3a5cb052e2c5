// Every math function and number type. Each gives the same bits in every mode.
#pragma once

#include <trine/math/exact.hpp>
#include <trine/math/log.hpp>
