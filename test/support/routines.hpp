// The few routines that the planner's tests share, so that their loops are compiled once a file.
#pragma once

#include <cstdint>
#include <trine/trine.hpp>

namespace machine {

using Cell = std::uint32_t;

struct Mix {
  Cell salt;
  TRINE_HD Cell operator()(Cell value) const { return value * 2654435761U + salt; }
  TRINE_HD void operator()(const Cell& value, Cell& total) const { total += (*this)(value); }
  TRINE_HD Cell operator()(Cell value, trine::View<const Cell> table) const {
    return table(value % table.size()) + salt;
  }
};

// The change in stats() since it was made.
class Traffic {
 public:
  [[nodiscard]] std::uint64_t up() const {
    return trine::stats().bytes_to_device - start_.bytes_to_device;
  }
  [[nodiscard]] std::uint64_t down() const {
    return trine::stats().bytes_to_host - start_.bytes_to_host;
  }
  [[nodiscard]] std::uint64_t across() const {
    return trine::stats().bytes_between_devices - start_.bytes_between_devices;
  }
  [[nodiscard]] std::uint64_t all() const { return up() + down() + across(); }

 private:
  trine::Stats start_ = trine::stats();
};

}  // namespace machine
