#pragma once

#include <cstdint>

namespace trine::detail {

class Queue;

// The work that a queue had been given at some moment. Queues last as long as the process.
struct Fence {
  Queue* queue = nullptr;
  std::uint64_t serial = 0;

  // Makes no device call, so it may be false for work that has finished.
  [[nodiscard]] bool known_done() const;
  [[nodiscard]] bool done() const;
  void wait() const;
};

}  // namespace trine::detail
