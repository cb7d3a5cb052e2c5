#include "runtime/message.hpp"

#include "planner/steps.hpp"

namespace trine::detail {
namespace {

const char* device_data_name(const Region& region) {
  return region.strided ? "in device memory" : "a device_span";
}

void refuse_host_views(const Job& job, Device& device) {
  for (const void* pointer : job.view_pointers()) {
    if (const std::string why = device.why_unreachable(pointer); !why.empty()) {
      raise(ErrorCode::InvalidArgument,
            "{}: the routine or a plain value holds a View that the GPU cannot read, since {}; "
            "pass the data as whole(x)",
            job.verb, why);
    }
  }
}

}  // namespace

void refuse_device_span(const Job& job, const Access& access) {
  raise(ErrorCode::InvalidArgument, "{}: argument {} is {}, which only parallel-gpu can reach",
        job.verb, access.position, device_data_name(access.region));
}

void admit_beside_user_code(Job& job, const ExecutorState& state) {
  // A call on a device_span runs on the first device.
  Queue* queue = state.workers.empty() ? nullptr : state.workers.front().queue.get();
  if (queue != nullptr) queue->refuse_capture(job.verb);
  if (queue != nullptr && queue->device().runs_kernels()) refuse_host_views(job, queue->device());
  bool has_span = false;
  for (Access& access : job.accesses) {
    Region& region = access.region;
    if (region.may_be_on_device && queue != nullptr && region.size() > 0)
      region.on_device = queue->device().why_unreachable(region.base).empty();
    if (!region.on_device) continue;
    if (queue == nullptr) refuse_device_span(job, access);
    if (region.size() == 0) continue;
    has_span = true;
    const std::string why = queue->device().why_unreachable(region.base + region.offset);
    if (!why.empty()) {
      raise(ErrorCode::InvalidArgument, "{}: argument {} is {}, but {}", job.verb, access.position,
            device_data_name(region), why);
    }
    if (region.copier == nullptr && !region.has(access.strides) && queue->device().runs_kernels()) {
      raise(ErrorCode::InvalidArgument,
            "{}: argument {} must be packed, so make its view in a file that nvcc compiles",
            job.verb, access.position);
    }
  }
  if (has_span && !queue->has_user_stream())
    queue->device().order_after_default_stream(queue->stream());
}

}  // namespace trine::detail
