#pragma once

#include <mutex>

namespace trine::detail {

// Locks the process's one T for as long as it lives. That T is never destroyed, so that a call from
// a static destructor still works.
template <class T>
class Global {
 public:
  T& operator*() const { return shared_.value; }
  T* operator->() const { return &shared_.value; }

 private:
  struct Shared {
    std::mutex mutex;
    T value{};
  };

  static Shared& instance() {
    static auto& shared = *new Shared;
    return shared;
  }

  Shared& shared_ = instance();
  std::scoped_lock<std::mutex> lock_{shared_.mutex};
};

}  // namespace trine::detail
