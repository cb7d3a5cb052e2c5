#include "runtime/profile_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <set>
#include <string_view>
#include <system_error>
#include <tuple>

#include "runtime/message.hpp"

namespace trine::detail {
namespace {

constexpr std::size_t most_hints = 10;
constexpr Index least_repeated_calls = 4;

double megabytes(Index bytes) { return static_cast<double>(bytes) / 1e6; }

std::string line_for(const ProfileRow& row) {
  const double seconds = row.time.count();
  const double rate = seconds > 0 ? megabytes(row.bytes_reached) / 1e3 / seconds : 0;
  return fmt::format("{:9} {:11.3f} {:11.3f} {:12.3f} {:8.1f} {:13.3f} {:13.3f}  {:12}  {}\n",
                     row.calls, 1e3 * seconds, 1e3 * row.copying_time.count(),
                     megabytes(row.bytes_reached), rate, megabytes(row.bytes_copied[0]),
                     megabytes(row.bytes_copied[1]), row.mode, row.name);
}

std::string hint_for(const Crossings& crossings) {
  std::string text =
      fmt::format("  {}, of {:.3f} MB, crossed the bus again and again:", crossings.array,
                  megabytes(crossings.array_bytes));
  for (const std::size_t way : {0U, 1U}) {
    if (crossings.bytes[way] == 0) continue;
    text += fmt::format("\n    {:.3f} MB to the {}, last for {}", megabytes(crossings.bytes[way]),
                        way == 0 ? "device" : "host", crossings.last_cause[way]->name);
  }
  return text + '\n';
}

// `quoted` gives JSON but for two kinds of escape, and for any bytes.
std::string json_string(std::string_view text) {
  std::string json;
  bool is_escaped = false;
  for (const char c : detail::quoted(text)) {
    if (is_escaped && (c == 'x' || c == 'U')) {
      json += c == 'x' ? "u00" : "\\U";
    } else {
      json += c;
    }
    is_escaped = !is_escaped && c == '\\';
  }
  return json;
}

std::string json_for(const TimelineEvent& event) {
  const bool is_copy = event.why != nullptr;
  const std::string name =
      is_copy ? fmt::format("copy {}", name_of(event.direction)) : event.row->name;
  const std::string details =
      is_copy
          ? fmt::format(R"("label":{},"why":{})", json_string(event.array), json_string(event.why))
          : fmt::format(R"("mode":"{}")", event.row->mode);
  const std::string bytes = event.device < 0 ? fmt::format(R"(,"bytes":{})", event.bytes) : "";
  return fmt::format(
      R"({{"ph":"X","cat":"{}","name":{},"pid":{},"tid":{},"ts":{:.3f},"dur":{:.3f},"args":{{{}{}}}}})",
      is_copy ? "copy" : (event.device < 0 ? "call" : "kernel"), json_string(name),
      event.device + 2, event.track, 1e6 * event.start.count(), 1e6 * event.time.count(), details,
      bytes);
}

}  // namespace

std::string profile_table(std::vector<ProfileRow> rows, std::vector<Crossings> repeated) {
  std::ranges::sort(rows, {}, [](const ProfileRow& row) {
    return std::tuple(-row.time, std::string_view(row.name), std::string_view(row.mode));
  });
  std::ranges::sort(repeated, {}, [](const Crossings& each) {
    return std::tuple(-(each.bytes[0] + each.bytes[1]), std::string_view(each.array));
  });
  repeated.resize(std::min(repeated.size(), most_hints));
  std::string table =
      fmt::format("trine: profile\n{:>9} {:>11} {:>11} {:>12} {:>8} {:>13} {:>13}  {:12}  {}\n",
                  "calls", "time ms", "copying ms", "reached MB", "GB/s", "to device MB",
                  "to host MB", "mode", "routine");
  std::string hints;
  for (const ProfileRow& row : rows) {
    table += line_for(row);
    if (row.calls_that_copied_user_memory < least_repeated_calls) continue;
    hints += fmt::format(
        "  Your own memory crossed the bus again and again, in {} calls of {}.\n"
        "    If it is the same data, keep it in an Array.\n",
        row.calls_that_copied_user_memory, row.name);
  }
  for (const Crossings& crossings : repeated) hints += hint_for(crossings);
  return hints.empty() ? table : table + "trine: repeated copies\n" + hints;
}

void write_timeline(const char* path, const std::vector<TimelineEvent>& events) {
  std::ofstream file(path);
  file << R"({"traceEvents":[)" << '\n'
       << R"({"ph":"M","name":"process_name","pid":1,"args":{"name":"host"}})";
  std::set<int> devices;
  for (const TimelineEvent& event : events) {
    if (event.device >= 0 && devices.insert(event.device).second) {
      file << ",\n"
           << fmt::format(
                  R"({{"ph":"M","name":"process_name","pid":{},"args":{{"name":"device {}"}}}})",
                  event.device + 2, event.device);
    }
    file << ",\n" << json_for(event);
  }
  file << "\n]}\n";
  file.close();
  if (!file) throw std::system_error(errno, std::generic_category());
}

}  // namespace trine::detail
