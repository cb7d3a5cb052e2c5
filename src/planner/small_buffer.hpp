#pragma once

#include <array>
#include <cstddef>
#include <memory_resource>

namespace trine::detail {

// Memory for the lists of one call, on the stack while they are short.
template <std::size_t Bytes>
class SmallBuffer : public std::pmr::monotonic_buffer_resource {
 public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the room is filled as it is used
  SmallBuffer() : monotonic_buffer_resource(&room_, Bytes, std::pmr::new_delete_resource()) {}

 private:
  alignas(std::max_align_t) std::array<std::byte, Bytes> room_;
};

}  // namespace trine::detail
