// All of Trine but the sorts, which are in <trine/sort.hpp>, and <trine/mpi.hpp>.
#pragma once

#include <trine/core/hide_macros.inc>

#include <trine/algorithm/elementwise.hpp>
#include <trine/algorithm/filter.hpp>
#include <trine/algorithm/for_each.hpp>
#include <trine/algorithm/for_each_block.hpp>
#include <trine/algorithm/histogram.hpp>
#include <trine/algorithm/indexed.hpp>
#include <trine/algorithm/operators.hpp>
#include <trine/algorithm/order.hpp>
#include <trine/algorithm/reduce.hpp>
#include <trine/algorithm/reduce_by_key.hpp>
#include <trine/algorithm/reduce_groups.hpp>
#include <trine/algorithm/scan.hpp>
#include <trine/backend/availability.hpp>
#include <trine/core/error.hpp>
#include <trine/core/executor.hpp>
#include <trine/core/mode.hpp>
#include <trine/core/routine.hpp>
#include <trine/core/shape.hpp>
#include <trine/core/stats.hpp>
#include <trine/core/view.hpp>
#include <trine/math.hpp>
#include <trine/memory/around.hpp>
#include <trine/memory/array.hpp>
#include <trine/memory/bundle.hpp>
#include <trine/memory/elements.hpp>
#include <trine/memory/indices.hpp>
#include <trine/memory/into.hpp>
#include <trine/memory/part.hpp>
#include <trine/memory/rows.hpp>
#include <trine/memory/whole.hpp>

#include <trine/core/restore_macros.inc>
