#pragma once

#include <trine/launch/job.hpp>

namespace trine::detail {

// Runs the job as one piece on the host, fetching only what a device alone holds.
void run_host_call(Job& job, int threads);

// Lets the job write its Outcome access, if it has one, in host memory.
void conclude_on_host(Job& job);

// Throws Busy if a live view conflicts with the access, whose Storage must be locked.
void refuse_live_view(const Job& job, const Access& access);

}  // namespace trine::detail
