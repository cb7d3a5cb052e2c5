// The numbers by which work is divided among threads. None of them changes a result.
#pragma once

#include <trine/core/shape.hpp>

namespace trine::detail::cpu_tuning {

// A call shorter than this ends before other threads could help.
inline constexpr float serial_nanoseconds = 12'000;
// A call that was cheap last time first times 1 / 2^this of its range, in case it no longer is.
inline constexpr int sample_level = 5;
// A task shorter than this costs more to hand over than it saves.
inline constexpr float task_nanoseconds = 3'000;
// Several tasks for each thread even out uneven work, and too many cost more than they even out.
inline constexpr Index least_tasks = 4;
inline constexpr Index most_tasks = 64;
// Within those, a thread's partial results take about this much, since one thread combines them.
inline constexpr Index partial_result_bytes = 1024;

// A chunk of a one-pass scan must outweigh its turn, and stay in the second-level cache.
inline constexpr std::size_t least_chunk_bytes = 16 << 10;
inline constexpr std::size_t most_chunk_bytes = 128 << 10;
// A turn is short, so a longer wait means that the thread ahead has lost its core.
inline constexpr int spins_before_yielding = 4096;

}  // namespace trine::detail::cpu_tuning
