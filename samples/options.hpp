// The command line and the error handling that the samples share.
#pragma once

#include <charconv>
#include <csignal>
#include <cstdio>
#include <exception>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <trine/trine.hpp>
#include <type_traits>
#include <vector>

#include "files.hpp"

namespace sample {

inline constexpr int usage_status = 2;
inline constexpr int unavailable_status = 69;

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Options of the form `--name VALUE`, and operands. The usage text says which options exist.
class Options {
 public:
  Options(int argc, char** argv, std::string_view usage) {
    for (int i = 1; i < argc; ++i) {
      const std::string word = argv[i];
      if (!word.starts_with("--")) {
        if (usage.ends_with(']')) throw UsageError("unexpected argument " + word);
        operands_.push_back(word);
      } else if (usage.find('[' + word + ' ') == std::string_view::npos) {
        throw UsageError("unknown option " + word);
      } else if (++i == argc) {
        throw UsageError(word + " needs a value");
      } else {
        values_[word] = argv[i];
      }
    }
  }

  [[nodiscard]] bool has(const std::string& name) const { return values_.contains(name); }

  [[nodiscard]] std::string text(const std::string& name, const std::string& fallback = "") const {
    return has(name) ? values_.at(name) : fallback;
  }

  // A whole number of at least 1.
  template <class Integer = trine::Index>
  [[nodiscard]] Integer count(const std::string& name,
                              std::type_identity_t<Integer> fallback) const {
    if (!has(name)) return fallback;
    const std::string& word = values_.at(name);
    const char* end = word.data() + word.size();
    Integer value = 0;
    if (std::from_chars(word.data(), end, value).ptr != end || value < 1) {
      throw UsageError(name + " needs a positive whole number, not '" + word + "'");
    }
    return value;
  }

  [[nodiscard]] trine::Mode mode() const {
    return has("--mode") ? trine::parse_mode(text("--mode")) : trine::default_mode();
  }

  [[nodiscard]] const std::vector<std::string>& operands() const { return operands_; }

 private:
  std::map<std::string, std::string> values_;
  std::vector<std::string> operands_;
};

// Calls `body`, which returns whether its answer was right, and gives the exit status.
// `usage` reads like "[--mode MODE] [--size N] FILE".
inline int run(int argc, char** argv, const char* usage, bool (*body)(const Options&)) {
  const auto complain = [&](const char* message) {
    std::fprintf(stderr, "%s: %s\n", argv[0], message);
  };
#if defined(SIGXFSZ)
  std::signal(SIGXFSZ, SIG_IGN);  // so that a limit on file sizes is an error like a full disk
#endif
  try {
    const bool helps = argc == 2 && std::string_view(argv[1]) == "--help";
    if (helps) std::printf("usage: %s %s\n", argv[0], usage);
    const bool right = helps || body(Options(argc, argv, usage));
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) fail("write", "the standard output");
    if (right) return 0;
    complain("the answer is wrong");
  } catch (const UsageError& error) {
    complain(error.what());
    std::fprintf(stderr, "usage: %s %s\n", argv[0], usage);
    return usage_status;
  } catch (const trine::Error& error) {
    complain(error.what());
    if (error.code() == trine::ErrorCode::ModeUnavailable) return unavailable_status;
  } catch (const std::exception& error) {
    complain(error.what());
  }
  return 1;
}

}  // namespace sample
