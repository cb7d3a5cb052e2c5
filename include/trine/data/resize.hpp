// What the verbs that change the size of an Array need of it.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include <trine/core/shape.hpp>
#include <trine/data/region.hpp>

namespace trine::detail {

// An Array with its type erased.
struct Resizable {
  std::shared_ptr<Storage>* storage;
  Shape* shape;
  Index element_bytes;
  std::size_t alignment;
};

// Gives the first axis this extent, or throws and changes nothing.
void resize_array(const char* verb, const Resizable& array, Index rows);

// These throw for what a resize would, and for what the verb cannot take.
void check_resizable(const char* verb, Storage* storage);
void check_erasable(std::span<const Region* const> arrays);
void check_appendable(const Shape& rows, const Shape& array);
[[noreturn]] void refuse_as_array(const char* verb, int position);

}  // namespace trine::detail
