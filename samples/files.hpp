// Reading and writing whole files, so that a failure is reported and loses nothing.
#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <random>
#include <span>
#include <string>
#include <system_error>
#include <utility>

#if !defined(_WIN32)
#include <unistd.h>
#endif

namespace sample {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

// Throws the error that the last C call left.
[[noreturn]] inline void fail(const char* action, const std::string& path) {
  const std::error_code cause(errno, std::generic_category());
  throw std::system_error(cause, std::string("cannot ") + action + " " + path);
}

using FileParts = std::initializer_list<std::span<const std::byte>>;

inline bool write_and_close(File file, FileParts parts) {
  for (const auto part : parts) {
    if (std::fwrite(part.data(), 1, part.size(), file.get()) != part.size()) return false;
  }
  if (std::fflush(file.get()) != 0) return false;
#if !defined(_WIN32)
  if (fsync(fileno(file.get())) != 0 && errno != EINVAL) return false;  // EINVAL: not on a disk
#endif
  return std::fclose(file.release()) == 0;
}

// A file is written beside `path`, and takes its place only once it is complete. A device or a pipe
// has nothing to lose, and is written directly.
inline void write_file(const std::string& path, FileParts parts) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::file_status old = fs::status(path, error);
  const bool replaces = fs::is_regular_file(old);
  if (!replaces && fs::exists(fs::symlink_status(path, error))) {
    File file(std::fopen(path.c_str(), "wb"));
    if (!file || !write_and_close(std::move(file), parts)) fail("write", path);
    return;
  }

  // Renaming would replace a read-only file too, and a link in place of what it points to.
  if (replaces && !File(std::fopen(path.c_str(), "ab"))) fail("write", path);
  const fs::path target = replaces ? fs::canonical(path) : fs::path(path);
  const fs::path draft = target.parent_path() / (std::to_string(std::random_device{}()) + ".part");
  File file(std::fopen(draft.string().c_str(), "wb"));
  if (!file) fail("write in the folder of", path);
  try {
    if (replaces) fs::permissions(draft, old.permissions(), error);  // some disks have none
    if (!write_and_close(std::move(file), parts)) fail("write", path);
    fs::rename(draft, target);
  } catch (...) {
    fs::remove(draft, error);
    throw;
  }
}

}  // namespace sample
