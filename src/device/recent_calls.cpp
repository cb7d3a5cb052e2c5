#include "device/recent_calls.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "runtime/global.hpp"
#include "runtime/message.hpp"

namespace trine::detail {
namespace {

struct RecentCalls {
  struct Entry {
    CallName name;
    Fence done;
  };

  std::array<Entry, 1024> ring{};  // about as many launches as the driver lets a stream hold
  std::size_t count = 0;
};

std::string list_calls_under_way() {
  const Global<RecentCalls> recent;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < recent->ring.size(); ++i) {
    const auto& [name, done] = recent->ring[(recent->count + i) % recent->ring.size()];
    if (!done.known_done() && std::ranges::count(names, describe(name)) == 0)
      names.push_back(describe(name));
  }
  return fmt::format("{}", fmt::join(names, "; "));
}

}  // namespace

void note_launch(const Job& job, Fence done) {
  const Global<RecentCalls> recent;
  recent->ring[recent->count++ % recent->ring.size()] = {CallName::of(job), done};
}

const std::string& calls_under_way_at_crash() {
  static const auto& list = *new std::string(list_calls_under_way());
  return list;
}

}  // namespace trine::detail
