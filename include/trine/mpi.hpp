// Trine across MPI ranks. Build with the package trine-mpi, or trine-mpi-cuda under nvcc.
#pragma once

#include <trine/core/hide_macros.inc>

#include <trine/mpi/executor.hpp>
#include <trine/mpi/partition.hpp>
#include <trine/mpi/verbs.hpp>
#include <trine/trine.hpp>

#include <trine/core/restore_macros.inc>
