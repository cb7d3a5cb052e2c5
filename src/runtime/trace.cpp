#include "runtime/trace.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdio>

#include <trine/core/stats.hpp>
#include <trine/data/lease.hpp>

#include "runtime/environment.hpp"
#include "runtime/message.hpp"

namespace trine {
namespace detail {

constinit Counters counters;

void note_transfer(const Storage* storage, const char* why, Direction direction, Index bytes) {
  constexpr std::array names{"to-device", "to-host", "between-devices"};
  constexpr std::array totals{&Counters::bytes_to_device, &Counters::bytes_to_host,
                              &Counters::bytes_between_devices};
  const auto index = static_cast<std::size_t>(direction);
  counters.*totals[index] += static_cast<std::uint64_t>(bytes);
  if (environment().trace && bytes > 0) {
    fmt::print(stderr, "trine: transfer label={} bytes={} direction={} why={}\n",
               quoted(label_of(storage)), bytes, names[index], quoted(why));
  }
}

void trace_call(const char* verb, Mode mode, Index elements, std::chrono::nanoseconds time) {
  fmt::print(stderr, "trine: call verb={} mode={} elements={} time={:.1f}us\n", verb,
             to_string(mode), elements, std::chrono::duration<double, std::micro>(time).count());
}

void trace_replay(std::size_t calls, std::string_view why_no_graph) {
  if (!environment().trace) return;
  fmt::print(stderr, "trine: replay calls={} as={}\n", calls,
             why_no_graph.empty() ? "graph" : "calls why=" + quoted(why_no_graph));
}

}  // namespace detail

Stats stats() {
  const detail::Counters& now = detail::counters;
  return {now.bytes_to_device,        now.bytes_to_host,   now.bytes_between_devices,
          now.device_bytes_allocated, now.kernel_launches, now.cuda_initialized};
}

}  // namespace trine
