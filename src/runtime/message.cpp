// The errors that headers throw from out of line, and the wording of message.hpp.
#include <fmt/format.h>

#include <set>
#include <span>

#include <trine/argument/argument.hpp>
#include <trine/core/error.hpp>
#include <trine/core/guard.hpp>
#include <trine/data/lease.hpp>
#include <trine/launch/jobs/reduce.hpp>

#include "runtime/global.hpp"
#include "runtime/message.hpp"

namespace trine::detail {

std::string quoted(std::string_view text) { return fmt::format("{:?}", text); }

std::string describe(const Shape& shape) {
  const std::span extents(shape.extents, static_cast<std::size_t>(shape.rank));
  return fmt::format("{}", fmt::join(extents, " x "));
}

std::string describe(const Storage* storage) {
  if (storage == nullptr) return "the user's memory";
  return label_of(storage).empty() ? "an Array" : "Array " + quoted(label_of(storage));
}

std::string describe_argument(int position, const Storage* storage) {
  if (label_of(storage).empty()) return fmt::format("argument {}", position);
  return fmt::format("argument {} ({})", position, quoted(label_of(storage)));
}

const char* lasting_name(const Region& region) {
  // A fault on the GPU may be reported after its Array is gone.
  struct Names : std::set<std::string> {};
  return Global<Names>()->insert(describe(region.storage)).first->c_str();
}

void fail(ErrorCode code, const char* message) { throw Error(code, message); }

std::string describe(const Fault& fault) {
  if (fault.kind == FaultKind::Offsets) {
    return fmt::format("{}: the offsets of row {} decrease, or overrun the {} values",
                       fault.subject, fault.value, fault.bound);
  }
  if (fault.kind == FaultKind::Radius) {
    return fmt::format("offset {} is outside the window on {}, whose radius is {}", fault.value,
                       fault.subject, fault.bound);
  }
  if (fault.kind == FaultKind::Block) {
    return fmt::format("index {} of {} is outside the block that starts at {}", fault.value,
                       fault.subject, fault.bound);
  }
  if (fault.kind == FaultKind::Thread) {
    return fmt::format(
        "the per_thread value of thread {} was used {}", fault.value,
        fault.bound < 0 ? "between phases" : fmt::format("by thread {}", fault.bound));
  }
  return fmt::format("index {} is outside {}, whose extent is {}", fault.value, fault.subject,
                     fault.bound);
}

void throw_fault(const Fault& fault) { throw FaultError(fault); }

void Declaration::refuse_shape(const Shape& shape, const Storage* storage) const {
  const std::string message = fmt::format(
      "{}: {} has shape {}, but {} has shape {}", verb_.name, describe_argument(position_, storage),
      describe(shape), describe_argument(first_position_, first_storage_), describe(shape_));
  throw Error(ErrorCode::ShapeMismatch,
              located(message, {verb_.name, verb_.routine_type, nullptr, current_label()}));
}

void throw_no_elements(const char* verb) {
  raise(ErrorCode::InvalidArgument, "{}: there are no elements; the input is empty", verb);
}

}  // namespace trine::detail
