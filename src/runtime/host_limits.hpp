// What the operating system lets this process have.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

namespace trine::detail {

// The CPUs that this process's control groups allow, rounded up. `root` stands for "/".
std::optional<int> cpu_quota(const std::filesystem::path& root = "/");

// How many more threads its control groups allow.
std::optional<int> thread_quota(const std::filesystem::path& root = "/");

// How many of the wanted new threads there is room for now, each with such a stack.
int startable_threads(int wanted, std::size_t stack_bytes);

// The bytes of stack below the caller. Very many if that is not known, as in a fiber.
std::size_t stack_left();

}  // namespace trine::detail
