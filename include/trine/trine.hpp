// All of Trine but the sorts and order statistics, which are in <trine/sort.hpp>, and
// <trine/mpi.hpp>.
#pragma once

#include <trine/core/hide_macros.inc>

#include <trine/algorithm/alias_table.hpp>
#include <trine/algorithm/elementwise.hpp>
#include <trine/algorithm/filter.hpp>
#include <trine/algorithm/for_each.hpp>
#include <trine/algorithm/for_each_block.hpp>
#include <trine/algorithm/histogram.hpp>
#include <trine/algorithm/indexed.hpp>
#include <trine/algorithm/missing_mode.hpp>
#include <trine/algorithm/recording.hpp>
#include <trine/algorithm/reduce.hpp>
#include <trine/algorithm/reduce_by_key.hpp>
#include <trine/algorithm/reduce_rows.hpp>
#include <trine/algorithm/resize.hpp>
#include <trine/algorithm/scan.hpp>
#include <trine/argument/around.hpp>
#include <trine/argument/around_lanes.hpp>
#include <trine/argument/bundle.hpp>
#include <trine/argument/elements.hpp>
#include <trine/argument/indices.hpp>
#include <trine/argument/into.hpp>
#include <trine/argument/rows.hpp>
#include <trine/argument/whole.hpp>
#include <trine/core/error.hpp>
#include <trine/core/executor.hpp>
#include <trine/core/label.hpp>
#include <trine/core/mode.hpp>
#include <trine/core/routine.hpp>
#include <trine/core/shape.hpp>
#include <trine/core/stats.hpp>
#include <trine/core/view.hpp>
#include <trine/data/array.hpp>
#include <trine/data/part.hpp>
#include <trine/data/strided.hpp>
#include <trine/launch/availability.hpp>
#include <trine/math.hpp>
#include <trine/order/comparisons.hpp>
#include <trine/order/operators.hpp>

#include <trine/core/restore_macros.inc>
