// Files of raw little-endian float32 values, and the formats that get mistaken for them.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdio>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "files.hpp"

namespace sample {

static_assert(std::endian::native == std::endian::little);

// Floats hold control characters and bytes above 127 all over, and seldom a line with a digit.
inline bool looks_like_text(std::string_view start) {
  const auto count = [&](auto has) {
    return std::ranges::count_if(start, [&](char c) { return has(static_cast<unsigned char>(c)); });
  };
  const auto any_of = [&](const char* set) { return start.find_first_of(set) != start.npos; };
  if (count([](int c) { return c < ' ' && c != '\t' && c != '\n' && c != '\r'; }) > 0) return false;
  if (count([](int c) { return c > 126; }) > std::ssize(start) / 4) return false;
  const bool only_numbers = start.find_first_not_of("0123456789+-.eE,;[] \t") == start.npos;
  return any_of("0123456789") && (any_of("\r\n") || (only_numbers && any_of(".,; \t")));
}

// What a file's first bytes show it to be, or "" if they may be floats.
inline std::string_view recognise_format(std::string_view start) {
  using namespace std::string_view_literals;
  struct Signature {
    std::string_view format, bytes;
    std::size_t offset = 0;
  };
  constexpr Signature signatures[] = {
      {"a NumPy .npy file", "\x93NUMPY"},
      {"a zip archive, as .npz, .pt and .xlsx files are", "PK\x03\x04"},
      {"a Python pickle", "\x80\x04\x95"},
      {"a Python pickle", "\x80\x05\x95"},
      {"a safetensors file", "\0\0\0\0\0{\""sv, 3},
      {"an HDF5 file", "\x89HDF"},
      {"a netCDF file", "CDF\x01"},
      {"a netCDF file", "CDF\x02"},
      {"a netCDF file", "CDF\x05"},
      {"a MATLAB file", "MATLAB "},
      {"a FITS file", "SIMPLE  ="},
      {"a gravitational-wave frame file", "IGWD"},
      {"a Parquet file", "PAR1"},
      {"an Arrow file", "ARROW1"},
      {"an SQLite database", "SQLite format"},
      {"an Excel .xls file", "\xd0\xcf\x11\xe0"},
      {"a WAV file", "WAVE", 8},
      {"a FLAC file", "fLaC"},
      {"a TIFF picture", "II*\0"sv},
      {"a TIFF picture", "MM\0*"sv},
      {"a PNG picture", "\x89PNG"},
      {"a JPEG picture", "JFIF", 6},
      {"a PDF document", "%PDF-"},
      {"compressed with gzip", "\x1f\x8b\x08"},
      {"compressed with bzip2", "1AY&SY", 4},
      {"compressed with xz", "7zXZ", 1},
      {"compressed with Zstandard", "\x28\xb5\x2f\xfd"},
      {"a tar archive", "ustar", 257},
      {"text, such as CSV", "\xef\xbb\xbf"},
  };
  for (const auto& [format, bytes, offset] : signatures) {
    if (start.substr(std::min(offset, start.size())).starts_with(bytes)) return format;
  }
  if (start.starts_with("\xff\xfe") && start.size() > 3 && start[3] == 0) return "UTF-16 text";
  return looks_like_text(start) ? "text, such as CSV" : "";
}

// Reads a file or a pipe to its end. Unless it is `known_raw`, another format is refused.
inline std::vector<float> read_floats(const std::string& path, bool known_raw) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) fail("read", path);
  std::error_code no_size;
  const std::size_t expected = std::filesystem::file_size(path, no_size);

  // The format shows in the first piece.
  constexpr std::size_t first_piece = 1024;
  std::vector<float> values(first_piece);
  std::size_t bytes = 0;
  const auto fill = [&] {
    char* const data = reinterpret_cast<char*>(values.data());
    bytes += std::fread(data + bytes, 1, values.size() * sizeof(float) - bytes, file.get());
    if (std::ferror(file.get()) != 0) fail("read", path);
    return std::string_view(data, bytes);
  };
  if (const auto format = recognise_format(fill()); !format.empty() && !known_raw) {
    throw std::runtime_error(path + " is " + std::string(format) +
                             ", not raw float32. Convert it, as with NumPy's "
                             "x.astype('<f4').tofile(name), or give --format raw if it is raw");
  }
  while (std::feof(file.get()) == 0) {
    // A file gets room for one value more than it has, which finds its end. A pipe's room doubles.
    values.resize(!no_size && bytes <= expected ? expected / sizeof(float) + 1 : 2 * values.size());
    fill();
  }

  if (bytes == 0) throw std::runtime_error(path + " is empty");
  if (bytes % sizeof(float) != 0) {
    throw std::runtime_error(path + " is truncated: " + std::to_string(bytes) +
                             " bytes is not a whole number of float32 values");
  }
  values.resize(bytes / sizeof(float));
  return values;
}

}  // namespace sample
