// Every math function and number type, for plain values and for lanes. All but trine::approx give
// the same bits in every mode.
#pragma once

#include <trine/core/hide_macros.inc>

#include <trine/lanes/approx.hpp>
#include <trine/lanes/complex.hpp>
#include <trine/lanes/functions.hpp>
#include <trine/lanes/gather.hpp>
#include <trine/lanes/random.hpp>
#include <trine/lanes/select.hpp>
#include <trine/math/atomic.hpp>
#include <trine/math/complex.hpp>
#include <trine/math/complex_functions.hpp>
#include <trine/math/divisor.hpp>
#include <trine/math/erf.hpp>
#include <trine/math/exact.hpp>
#include <trine/math/exp.hpp>
#include <trine/math/exponent.hpp>
#include <trine/math/gamma.hpp>
#include <trine/math/half.hpp>
#include <trine/math/hyperbolic.hpp>
#include <trine/math/integer.hpp>
#include <trine/math/inverse_trig.hpp>
#include <trine/math/log.hpp>
#include <trine/math/pow.hpp>
#include <trine/math/remainder.hpp>
#include <trine/math/root.hpp>
#include <trine/math/rounding.hpp>
#include <trine/math/std_complex.hpp>
#include <trine/math/trig.hpp>

#include <trine/core/restore_macros.inc>
