// The numbers by which a GPU call is cut, staged and given memory. None of them changes a result.
#pragma once

#include <trine/core/shape.hpp>

namespace trine::detail::device_tuning {

// Staging buffers have two sizes, since freeing pinned memory waits for the whole device.
inline constexpr Index small_staging_bytes = 256 << 10;
inline constexpr Index staging_bytes = 16 << 20;
// One piece is uploaded while another is computed and a third is downloaded.
inline constexpr Index pieces_in_flight = 3;
// With this many buffers still in use by queued copies, the next upload waits and pins no more.
inline constexpr Index most_busy_buffers = 4;

// A streamed call has several pieces, so that they overlap, but none so small that its launch would
// dominate. The largest leaves room for its result in the staging buffer.
inline constexpr Index wanted_pieces = 8;
inline constexpr Index least_piece_bytes = 1 << 20;
inline constexpr Index most_piece_bytes = staging_bytes - (64 << 10);
// A piece has this many times the rows that it shares with the next, where there is room.
inline constexpr Index rows_per_halo_row = 3;

// A sort that does not fit is cut into runs. Each passes through a staging buffer of its size.
inline constexpr Index most_run_bytes = 256 << 20;
inline constexpr Index least_run_length = 256;

// A copy of a short run costs as much as one of a page, so where the runs of a strided Array are
// shorter and closer than these, the bytes between them move too.
inline constexpr Index least_tracked_run_bytes = 256;
inline constexpr Index least_tracked_stride_bytes = 4096;

// A cached allocation may be 1 / this larger than is asked for, so that similar sizes share it.
inline constexpr Index reuse_slack_divisor = 8;
// So many cached blocks that other queues still use are passed over before a new one is made.
inline constexpr int most_blocks_tried = 32;
// The cache keeps at most 1 / this of the device, since other programs need room too.
inline constexpr Index cache_divisor = 4;
// The driver rounds allocations up and loads kernels, so 1 / this of what is free is left to it.
inline constexpr Index driver_reserve_divisor = 8;
inline constexpr Index most_driver_reserve = 256 << 20;

// The rest is for `.use_cpu`. A device takes small pieces, so that both sides end together.
inline constexpr Index hybrid_pieces = 48;
inline constexpr Index least_hybrid_elements = 1 << 15;
// The CPU's first piece is small, since its rate is unknown, and each is at most 4 times the last.
inline constexpr Index first_cpu_elements = 1024;
inline constexpr Index first_cpu_divisor = 64;
inline constexpr Index cpu_piece_growth = 4;
// A piece repays the threads' start, but is a small part of the time so far, or a device runs dry.
inline constexpr double least_cpu_seconds = 100e-6;
inline constexpr double cpu_piece_fraction = 1.0 / 24;
// The CPU computes for at least this part of the time, so that its rate stays known.
inline constexpr double cpu_probe_fraction = 1.0 / 32;
// A device gains nothing once copying a row takes the CPU this part of computing it.
inline constexpr double most_copying_fraction = 0.8;
// A side that did less than this part of a call may cost more than it gives.
inline constexpr double minor_portion = 0.25;
// The slower way is tried again every so many calls, and both if a time changes by this factor.
inline constexpr int retry_period = 32;
inline constexpr double changed_cost_factor = 2;

}  // namespace trine::detail::device_tuning
