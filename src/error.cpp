#include <trine/core/error.hpp>

namespace trine::detail {

void fail(ErrorCode code, const char* message) { throw Error(code, message); }

}  // namespace trine::detail
