#include "runtime/trace.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdio>

#include <trine/core/stats.hpp>
#include <trine/data/lease.hpp>

#include "runtime/environment.hpp"
#include "runtime/message.hpp"
#include "runtime/profile.hpp"

namespace trine {
namespace detail {

constinit Counters counters;

const char* name_of(Direction direction) {
  constexpr std::array names{"to-device", "to-host", "between-devices"};
  return names[static_cast<std::size_t>(direction)];
}

void note_transfer(const Storage* storage, const char* why, Direction direction, Index bytes,
                   ProfileClock::time_point start) {
  constexpr std::array totals{&Counters::bytes_to_device, &Counters::bytes_to_host,
                              &Counters::bytes_between_devices};
  const auto index = static_cast<std::size_t>(direction);
  counters.*totals[index] += static_cast<std::uint64_t>(bytes);
  if (environment().profile && bytes > 0)
    ProfiledCall::note_copy(storage, why, direction, bytes, start);
  if (environment().trace && bytes > 0) {
    fmt::print(stderr, "trine: transfer label={} bytes={} direction={} why={}\n",
               quoted(label_of(storage)), bytes, name_of(direction), quoted(why));
  }
}

void trace_call(const CallName& name, Mode mode, Index elements, std::chrono::nanoseconds time) {
  const std::string routines = describe_routines(name);
  fmt::print(stderr, "trine: call verb={} mode={} elements={} time={:.1f}us{}{}\n", name.verb,
             to_string(mode), elements, std::chrono::duration<double, std::micro>(time).count(),
             routines.empty() ? "" : " routine=" + detail::quoted(routines),
             name.label != nullptr ? fmt::format(" label={}", name.label) : "");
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
