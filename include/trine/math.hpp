// Every math function and number type. Each gives the same bits in every mode.
#pragma once

#include <trine/math/atomic.hpp>
#include <trine/math/complex.hpp>
#include <trine/math/divisor.hpp>
#include <trine/math/exact.hpp>
#include <trine/math/exponent.hpp>
#include <trine/math/integer.hpp>
#include <trine/math/log.hpp>
#include <trine/math/random.hpp>
#include <trine/math/remainder.hpp>
#include <trine/math/rounding.hpp>
