// What a recording holds: its calls in order, and what each reaches.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include <trine/launch/loop_test.hpp>
#include <trine/launch/saved_call.hpp>

#include "residency/storage.hpp"

namespace trine::detail {

// The bytes between the first and last that an access reaches, in an Array or in device memory.
struct Touch {
  Storage* storage;  // if null, `bytes` are addresses
  Range bytes;
  bool writes;
  bool overwrites;  // assigns every one of the bytes, and the call reads none of them

  static Touch of(const Job& job, const Access& access);
};

struct Step {
  std::unique_ptr<SavedCall> call;
  std::vector<Touch> touches;
  bool has_views = false;       // through which it reaches memory that it has not declared
  const char* label = nullptr;  // as current_label() was
};

struct Script {
  Executor executor;
  std::vector<Step> steps;
  std::vector<std::shared_ptr<Storage>> storages;
  std::string why_no_graph;  // empty unless a call rules one out
  bool may_fault = false;
  Index bytes_reached = 0;  // by one run
  QueueLoopTest queue_loop_test = nullptr;
};

// Sets this thread's interceptor for a scope.
class Intercepting {
 public:
  explicit Intercepting(Interceptor* taker);
  Intercepting(const Intercepting&) = delete;
  Intercepting& operator=(const Intercepting&) = delete;
  ~Intercepting();

 private:
  Interceptor* outer_;
};

// Makes the call's job, and gives it to `use` instead of the planner.
void with_job(const SavedCall& call, Where where, FunctionRef<void(Job&)> use);

// Runs the body with its calls intercepted. If that throws, the Arrays that it moved are put back.
Script write_script(Where where, FunctionRef<void()> body);

// A call that sets all of an Array to zero bytes.
std::unique_ptr<SavedCall> zeroing_of(Storage& storage);

// Some bytes of an Array, as a region.
Region region_of_bytes(Storage* storage, Range bytes);

}  // namespace trine::detail
