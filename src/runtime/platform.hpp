// What Trine asks of the operating system and the processor.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>

#include <trine/core/cpu_target.hpp>
#include <trine/core/shape.hpp>

namespace trine::detail {

CpuTarget widest_cpu_target();

// Remembers the process that made it. Threads and CUDA contexts do not survive a fork.
class ForkWatch {
 public:
  ForkWatch();
  [[nodiscard]] bool in_forked_child() const;

 private:
  int forks_;
};

// Has `before` called ahead of each fork, and `after` in both processes. Returns whether it will
// be.
bool around_forks(void (*before)(), void (*after)());

enum class Contents { Zeros, Unspecified };

// Host memory whose pages are not touched until they are used.
class HostBuffer {
 public:
  HostBuffer() = default;
  HostBuffer(std::size_t bytes, std::size_t alignment, Contents contents = Contents::Zeros);

  // Null if the allocation failed.
  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  struct Free {
    void operator()(void* allocation) const { std::free(allocation); }
  };

  std::unique_ptr<void, Free> allocation_;
  std::byte* data_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace trine::detail
