// What an Array tells a recording that this thread is making. At other times these do nothing.
#pragma once

#include <memory>

#include <trine/core/shape.hpp>

namespace trine::detail {

class Storage;

void note_new_storage(const std::shared_ptr<Storage>& storage);

// The Array with these members is about to be moved from or assigned to.
void note_array_changing(std::shared_ptr<Storage>& storage, Shape& shape) noexcept;
void note_array_gone(const std::shared_ptr<Storage>& storage) noexcept;

// Throws "record: <action> ...; <instead>".
void refuse_while_recording(const char* action, const char* instead);

}  // namespace trine::detail
