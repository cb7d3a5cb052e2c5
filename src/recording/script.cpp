#include "recording/script.hpp"

#include <algorithm>
#include <cstdint>

#include "checks/overlap.hpp"
#include "planner/steps.hpp"

namespace trine::detail {

Touch Touch::of(const Job& job, const Access& access) {
  const Region& region = access.region;
  const Footprint footprint =
      Footprint(region).shifted(static_cast<Index>(reinterpret_cast<std::intptr_t>(region.base)));
  const bool is_read = std::ranges::any_of(job.accesses, [&](const Access& other) {
    return other.reads() && other.region.storage == region.storage;
  });
  const bool reaches_all =
      access.reach == Reach::Outcome || (access.reach != Reach::Mapped && job.shape.size() > 0);
  return {region.storage, footprint.hull(), access.writes(),
          !is_read && reaches_all && footprint.bytes() == footprint.hull().size()};
}

Intercepting::Intercepting(Interceptor* taker) : outer_(exchange_interceptor(taker)) {}

Intercepting::~Intercepting() { exchange_interceptor(outer_); }

void with_job(const SavedCall& call, Where where, FunctionRef<void(Job&)> use) {
  class Forwarder final : public Interceptor {
   public:
    explicit Forwarder(FunctionRef<void(Job&)> user) : user_(user) {}

    void take(Where /*where*/, Job& job, Save /*save*/) override {
      const Intercepting none(nullptr);
      check_overlaps(job);  // which also finds what is in place
      user_(job);
    }

   private:
    FunctionRef<void(Job&)> user_;
  } forwarder(use);
  const Intercepting scope(&forwarder);
  call.run(where);
}

Region region_of_bytes(Storage* storage, Range bytes) {
  Region region = region_of_all<unsigned char>(Shape{bytes.size()}.extents, 1);
  region.storage = storage;
  if (storage != nullptr) {
    region.offset = bytes.first;
  } else {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it was a pointer to begin with
    region.base = reinterpret_cast<std::byte*>(bytes.first);
    region.on_device = true;
  }
  return region;
}

}  // namespace trine::detail
