// Every number that the GPU's kernels are tuned by. None changes a result. A "level" is the
// exponent of a power of two.
#pragma once

#include <cstddef>

#include <trine/core/shape.hpp>

namespace trine::detail::gpu_tuning {

// Below this many elements a thread takes just one, so that costly elements fill the card.
inline constexpr Index many_elements = Index{1} << 19;

// Loops

inline constexpr int loop_threads = 256;

// Loads in flight are what reaches the memory's bandwidth. A stencil's neighbouring lines share
// theirs, so it takes more; large items would spill. A loop over a table waits for its own loads,
// which only more threads can hide, so there the items may take fewer registers. A stencil with
// many outputs has loads enough in one element.
constexpr int elements_per_thread(std::size_t item_bytes, bool has_lines_with_edges,
                                  bool has_many_outputs, bool loops_over_table) {
  if (has_lines_with_edges && has_many_outputs) return 1;
  return item_bytes > (loops_over_table ? 64 : 256) ? 1 : (has_lines_with_edges ? 8 : 4);
}

struct TileTuning {
  int threads = loop_threads;
  int least_resident_blocks = 0;  // 0 leaves the choice to nvcc
  int least_line_groups = 2;
  bool prefetches = true;
};

// Such a stencil shares few loads between lines, and would take more registers than it gains from.
constexpr TileTuning tile_tuning(std::size_t item_bytes, bool is_stencil_with_many_outputs) {
  if (!is_stencil_with_many_outputs) return {};
  return {128, item_bytes <= 160 ? 6 : 0, 1, false};
}

// Where some data runs across the lines, a warp takes so few columns that it uses whole sectors of
// that too.
inline constexpr Index crossing_columns = 8;

// A stencil on a volume is bound by its set-up and by the cache. So a block takes several planes,
// and in a call of this size a thread takes twice the lines.
inline constexpr Index stencil_planes = 4;
inline constexpr Index large_volume = 16 * many_elements;

// A stencil prefetches the rows that lie this many elements on, which is about what the card has
// under way, and at least the row after the next.
inline constexpr Index prefetch_elements = many_elements;
inline constexpr Index least_prefetch_rows = 2;

// Reductions

// Shared memory holds one value for each warp.
constexpr int tree_warp_levels(std::size_t bytes) { return bytes <= 4096 ? 3 : 0; }

// As many values for each thread as stay in registers.
constexpr int tree_item_levels(std::size_t bytes) { return bytes <= 8 ? 3 : (bytes <= 64 ? 2 : 0); }

// The items from which they are computed take registers too. Wide ones are mostly rows and tables,
// which wait for their own loads. A stencil's windows are wide as well, but share their loads.
constexpr int most_tree_item_levels(std::size_t item_bytes, bool has_edges) {
  return item_bytes > 64 && !has_edges ? 1 : 3;
}
constexpr int tree_items_loaded_together(bool has_edges) { return has_edges ? 4 : 8; }

// The last block takes fewer, since its registers count against every block.
constexpr int stored_item_levels(std::size_t bytes) {
  return bytes <= 4 ? 3 : (bytes <= 8 ? 2 : (bytes <= 16 ? 1 : 0));
}

// A block that takes several tiles leaves fewer nodes to the last block, which reduces `at_once` of
// them in a step, but it also ends later. So both get about as many steps. Arriving costs a block
// a fence, so it takes more while 1,024 blocks remain, unless a stencil needs its lines cached.
constexpr int tree_turn_levels(Index tiles, Index at_once, bool has_edges) {
  int levels = 0;
  while (tiles >> 2 * levels > at_once) ++levels;
  while (!has_edges && tiles >> (levels + 1) >= 1024) ++levels;
  return levels;
}

// Rows

inline constexpr int row_threads = 128;

// The neighbouring values that a lane takes: as many as stay in registers. In a chunk, fewer keep
// the memory busier.
constexpr int row_item_levels(std::size_t bytes) { return bytes <= 4 ? 3 : (bytes <= 16 ? 2 : 0); }
inline constexpr int most_chunk_items = 4;

// The steps through a chunk whose loads are in flight together.
constexpr int chunk_steps_together(std::size_t bytes) { return bytes <= 4 ? 2 : 1; }

// A chunk is this many levels of a warp's loads. More would leave one warp with too much of a row.
inline constexpr int chunk_step_levels = 3;

// A team of lanes grows by this many levels until its row fits. Each size costs a vote.
inline constexpr int team_growth_levels = 2;

// With this many warps the card is full, and each may take more rows.
inline constexpr Index row_warps_wanted = Index{1} << 16;

// Scans, filters and reductions by key

// Shared memory holds two values for each warp.
constexpr int scan_warp_levels(std::size_t bytes) { return bytes <= 2048 ? 3 : 0; }

// A tile spends most of its life waiting, so speed comes from how many are under way. With 40
// registers, shared memory sets that number.
constexpr int scan_registers(int item_levels) {
  return item_levels == 5 ? 40 : (item_levels == 4 ? 48 : (item_levels > 0 ? 80 : 255));
}

// erase_if keeps a thread's records in about 48 registers.
constexpr int erase_item_levels(std::size_t record_bytes) {
  int levels = 0;
  while (levels < 4 && record_bytes << (levels + 1) <= 192) ++levels;
  return levels;
}

// With fewer, the kernel of reduce_by_key spills.
inline constexpr int least_by_key_registers = 64;

// The rows that a warp loads at once. Locating a position of a higher rank takes much code.
constexpr int rows_loaded_together(int rank) { return rank == 1 ? 16 : 4; }

// Larger values stay in memory, so unrolling a warp's tree would only add code.
inline constexpr std::size_t most_unrolled_bytes = 64;

// Between two looks at an earlier tile's descriptor, so that polling leaves the memory free.
inline constexpr unsigned look_back_sleep_nanoseconds = 100;

// Histograms

inline constexpr int histogram_threads = 512;

// Finding a bin's edge is slow, so small blocks spread few bins over the card.
inline constexpr int bin_edge_threads = 64;

// The counters that fit in the 48 KiB of shared memory that a kernel gets without asking.
inline constexpr int most_shared_slots = 12288;

// A block counts many more values than it has counters to clear and merge, and far fewer than would
// overflow one. Within that, 4,096 blocks keep the card's load even.
constexpr Index values_per_histogram_block(Index count, int shared_slots) {
  return lesser(greater(count / 4096, 4096 + Index{16} * shared_slots), Index{1} << 30);
}

// Blocks

// The shared memory of the collectives: one word for each thread of the largest block.
inline constexpr int exchange_words = 1024;

// Sorts

// CUB's radix sort keeps a tile of values in shared memory.
inline constexpr std::size_t most_radix_value_bytes = 32;

// A block that sorts rows keeps its keys in shared memory, where an odd number for each thread
// avoids bank conflicts.
inline constexpr int row_sort_threads = 128;
constexpr int row_sort_items(std::size_t key_bytes) { return key_bytes <= 32 ? 9 : 1; }
// The threads that share a short row.
inline constexpr int short_row_threads = 4;
// So many blocks share a list of rows, whose length only the device knows.
inline constexpr Index most_row_list_blocks = 16384;

}  // namespace trine::detail::gpu_tuning
