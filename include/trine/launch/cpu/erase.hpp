// Packs what a predicate does not erase, in place and in several arrays at once, on the CPU.
#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <utility>

#include <trine/core/tuple.hpp>
#include <trine/launch/cpu/select.hpp>
#include <trine/launch/records.hpp>

namespace trine::detail {

// Returns how many are kept. They then start at the body's first position.
template <class Predicate, std::size_t... Nth, class... Ts>
Index cpu_erase(const Predicate& predicate,
                const TupleOf<std::index_sequence<Nth...>, Ts*...>& data, int threads) {
  const Range all = predicate.domain.positions;
  const Chunking chunking =
      detail::choose_chunks(threads, all.size(), (0 + ... + sizeof(Ts)), Marks::most);
  // One array at a time, since large ones tend to fall in the same sets of the cache.
  const auto pack = [&](const Marks& kept, const Tuple<Ts*...>& to) {
    (kept.pack(detail::member<Nth>(data), detail::member<Nth>(to)), ...);
  };
  Index end = all.first;
  detail::run_in_turns(chunking, {0, all.size()}, [&](Node chunk, Turn turn) {
    Marks kept(predicate, {all.first + chunk.first, all.first + chunk.range().last});
    kept.invert(chunk.range().size());
    Index start = 0;
    const auto take_place = [&] { turn([&] { start = std::exchange(end, end + kept.count()); }); };
    if (chunking.threads == 1) {
      take_place();
      return pack(kept, {{detail::member<Nth>(data) + start}...});
    }
    // Once this chunk has had its turn, later ones may overwrite it.
    const auto count = static_cast<std::size_t>(kept.count());
    const std::unique_ptr<SpareUnit[]> rooms[] = {
        std::unique_ptr<SpareUnit[]>(new SpareUnit[count * sizeof(Ts) / sizeof(SpareUnit) + 1])...};
    pack(kept, {{reinterpret_cast<Ts*>(rooms[Nth].get())}...});
    take_place();
    (std::memcpy(static_cast<void*>(detail::member<Nth>(data) + start), rooms[Nth].get(),
                 count * sizeof(Ts)),
     ...);
  });
  return end - all.first;
}

}  // namespace trine::detail
