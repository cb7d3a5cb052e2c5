// Every number that the CPU's loops are tuned by. None changes a result.
#pragma once

#include <cstddef>

#include <trine/core/shape.hpp>

namespace trine::detail::cpu_tuning {

// Loops

// A loop works on a local copy of a body up to this size, whose members can stay in registers.
inline constexpr std::size_t most_copied_bytes = 4096;

// The run-time alias checks that the compiler adds to a loop at most. clang's fail in place.
#if defined(__clang__)
inline constexpr int most_alias_checks = 0;
#else
inline constexpr int most_alias_checks = 10;
#endif

// To gather by a struct of indices, these compilers shuffle the indices into vectors and take them
// out again one by one.
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 14
inline constexpr bool vectors_slow_struct_gathers = true;
#else
inline constexpr bool vectors_slow_struct_gathers = false;
#endif

// The hardware's prefetcher falls behind on more streams than this.
inline constexpr int most_followed_streams = 4;

// The elements of a strip fill two of the widest vectors, or one where each strip asks for the next
// cache line.
constexpr int strip_length(bool prefetches) { return prefetches ? 16 : 32; }
// A line of this many strips is worth a short one first, to align its stores.
inline constexpr Index strips_worth_aligning = 8;

// What a loop may keep on the stack, where it should stay in the first-level cache.
inline constexpr std::size_t most_stack_bytes = 32 << 10;

// How far ahead to prefetch: enough to cover the latency of the next level of memory. Strips often
// run on short lines, so they look less far.
inline constexpr Index strip_prefetch_bytes = 1024;
inline constexpr Index prefetch_bytes = 2048;
inline constexpr Index second_level_prefetch_bytes = 8192;

// A plain loop prefetches only where its data outgrows the caches, and then after every few cache
// lines.
inline constexpr Index most_cached_bytes = 32 << 20;
constexpr Index stretch_length(std::size_t item_bytes) { return item_bytes < 4 ? 512 : 128; }

// A tile of a loop over crossing data. With a stride that is a power of two, all of its columns
// fall in one set of the first-level cache, so there are no more than a set holds.
inline constexpr Index tile_lines = 256;
inline constexpr Index tile_columns = 8;
// The hardware's prefetcher does not follow a tile down its lines.
inline constexpr Index tile_prefetch_lines = 16;
// Bands get smaller before a thread has fewer of them than this.
inline constexpr Index least_bands = 4;
// A smaller plane does not repay the start of a tile.
inline constexpr Index least_tiled_plane = 64;

// A thread of a block takes this many steps at a time, between which its values stay in registers.
inline constexpr int unrolled_steps = 8;

// A line with fewer elements than this would leave most of these lanes spare.
constexpr Index least_own_line(int lanes) { return lanes / 2; }

// Reductions and scans

// The values that are gathered before they are folded fill half of the first-level cache.
inline constexpr std::size_t leaf_bytes = 16 << 10;
// Larger values than this do not gain from vectors.
inline constexpr std::size_t most_vector_value_bytes = 32;
// A sum's bursts outrun the hardware's prefetcher once its data has left the second-level cache.
inline constexpr Index most_cached_sum_bytes = 1 << 20;
// So many plain numbers are summed before another thread could help.
inline constexpr Index most_serial_numbers = 1 << 14;
// A tree of larger values than this keeps at most so many levels on the stack, or else uses the
// heap.
inline constexpr std::size_t most_stacked_value_bytes = 256;
constexpr int stacked_levels(std::size_t value_bytes) {
  return static_cast<int>((12 << 10) / value_bytes);
}
// The stack that a call needs to combine values of this size.
constexpr std::size_t combining_stack_bytes(std::size_t value_bytes) {
  return (value_bytes > 32 ? 4 : 2) * leaf_bytes + 20 * value_bytes;
}

// A scan's tile is small, so that memory works on later tiles while this one is computed. Large
// values still get 2^least_scan_tile_level to a tile, as far as the stack allows.
inline constexpr std::size_t scan_tile_bytes = 1024;
inline constexpr int least_scan_tile_level = 6;
inline constexpr std::size_t most_scan_tile_bytes = 64 << 10;

// A row costs as much as this many of its values. Rows are uneven, so each thread gets several
// tasks, but none with less work than pays for the handing over.
inline constexpr Index row_work = 8;
inline constexpr Index row_tasks = 8;
inline constexpr Index least_row_task_work = 1 << 15;

// A filter marks a chunk at a time, in batches whose flags stay in the first-level cache.
inline constexpr Index filter_chunk = 1 << 15;
inline constexpr Index filter_batch = 2048;
// With this many marks in 64, moving whole vectors beats visiting each.
inline constexpr Index least_marks_for_vectors = 12;

// A histogram's task is worth its own slots only if it has several values for each.
constexpr Index least_histogram_task(Index slots) { return 16384 + 4 * slots; }
// It finds the slots of this many values at a time, and has several sets of up to so many counters.
inline constexpr Index histogram_batch = 256;
inline constexpr int most_repeated_slots = 8192;

// Sorts

// Up to here an insertion sort beats a merge.
inline constexpr Index insertion_size = 16;
// Up to here it is quicker to compare all pairs of numbers, in vectors, than to sort by radix.
inline constexpr int most_counted_sort = 64;
// From here on a merge repays finding where its thirds start.
inline constexpr Index least_interleaved_merge = 512;
// A digit's counts, and a cache line for each, fit in the first-level cache.
inline constexpr int radix_bits = 8;
// Records that take this much, and as much again beside them, fit in the second-level cache.
inline constexpr std::size_t cached_sort_bytes = 768 << 10;
// The fewest records worth a task.
inline constexpr Index least_sort_task = 1 << 14;
// All threads share a row of this length.
inline constexpr Index least_shared_row = 1 << 18;

// Threads

// A call shorter than this ends before other threads could help, if they sleep and if they do not.
inline constexpr float serial_nanoseconds = 12'000;
inline constexpr float awake_serial_nanoseconds = 4'000;
// Each call on several threads keeps this much of what the loop cost on one.
inline constexpr float remembered_cost = 0.995F;
// A call that was cheap last time first times 1 / 2^this of its range, in case it no longer is.
inline constexpr int sample_level = 5;
// A task shorter than this costs more to hand over than it saves.
inline constexpr float task_nanoseconds = 3'000;
// Several tasks for each thread even out uneven work, and too many cost more than they even out.
inline constexpr Index least_tasks = 4;
inline constexpr Index most_tasks = 64;
// Within those, a thread's partial results take about this much, since one thread combines them.
inline constexpr Index partial_result_bytes = 1024;
// A short loop is cut into equal shares if each has this many elements, at multiples of whole
// strips.
inline constexpr Index least_share = 128;
inline constexpr Index cut_multiple = 32;
// One thread zeroes fewer bytes than this before others could help.
inline constexpr Index least_shared_zeroing_bytes = 64 << 10;

// A copy is divided into tasks that outweigh their start, and bypasses caches that it exceeds.
inline constexpr Index copy_task_bytes = 256 << 10;
inline constexpr Index cached_copy_bytes = 2 << 20;
// One that transposes goes in square tiles of this size.
inline constexpr Index copy_tile_runs = 256;

// An idle thread watches this long for the next call, and then goes back to oneTBB.
inline constexpr float linger_nanoseconds = 50'000;
// It waits this long for tasks of its own before it looks at those of others. Taking a short
// task from another core costs more in cache misses than it saves.
inline constexpr float patience_nanoseconds = 10'000;
// It goes back after this long in any case, so that oneTBB can give it to other work.
inline constexpr float most_stay_nanoseconds = 20e6F;
// A caller that has waited this long for the last tasks sleeps.
inline constexpr float most_wait_nanoseconds = 1e6F;
// What it costs to take a task, and another thread to fetch the call. Neither is the loop's work.
inline constexpr float taking_nanoseconds = 400;
inline constexpr float joining_nanoseconds = 1'500;

// A chunk of a one-pass scan must outweigh its turn, and stay in the second-level cache.
inline constexpr std::size_t least_chunk_bytes = 16 << 10;
inline constexpr std::size_t most_chunk_bytes = 128 << 10;
// A turn is short, so a longer wait means that the thread ahead has lost its core.
inline constexpr int spins_before_yielding = 4096;

}  // namespace trine::detail::cpu_tuning
