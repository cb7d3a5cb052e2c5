#include "runtime/call_name.hpp"

#include <map>
#include <typeinfo>
#include <utility>
#include <vector>

#include <trine/core/label.hpp>

#include "runtime/global.hpp"
#include "runtime/message.hpp"

namespace trine {
namespace detail {
namespace {

// g++ and clang write `... [with T = Name]` and `... [T = Name]`.
std::string_view type_in(std::string_view signature) {
  constexpr std::string_view marker = "T = ";
  const std::size_t found = signature.find(marker);
  if (found == std::string_view::npos) return signature;
  return signature.substr(found + marker.size(), signature.size() - found - marker.size() - 1);
}

const char* lasting_label(std::string_view text) {
  using Labels = std::map<std::string, std::string, std::less<>>;
  const Global<Labels> labels;
  auto found = labels->find(text);
  if (found == labels->end()) found = labels->emplace(text, detail::quoted(text)).first;
  return found->second.c_str();
}

}  // namespace

const char*& current_label() {
  thread_local const char* label = nullptr;
  return label;
}

std::string describe_routines(const CallName& name) {
  constexpr std::string_view function = "trine::detail::FunctionRoutine";
  std::vector<std::string> types;
  for (const char* signature : {name.routine_type, name.operator_type}) {
    if (signature == nullptr) continue;
    const std::string_view type = type_in(signature);
    if (type.starts_with(function)) {
      types.push_back(fmt::format("trine::fn{}", type.substr(function.size())));
    } else if (!type.starts_with("trine::detail::")) {
      types.emplace_back(type);
    }
  }
  return fmt::format("{}", fmt::join(types, " and "));
}

std::string describe(const CallName& name) {
  const std::string routines = describe_routines(name);
  const std::string call =
      routines.empty() ? name.verb : fmt::format("{} with {}", name.verb, routines);
  return name.label != nullptr ? fmt::format("{}: {}", name.label, call) : call;
}

const char* lasting_description(const CallName& name) {
  const Global<std::map<CallName, std::string>> known;
  auto found = known->find(name);
  if (found == known->end()) found = known->emplace(name, describe(name)).first;
  return found->second.c_str();
}

std::string located(const std::string& message, const CallName& name) {
  const std::string call = describe(name);
  return call == name.verb ? message : fmt::format("{} (in {})", message, call);
}

void locate(Error& error, const CallName& name) {
  if (error.code() == ErrorCode::DifferentBits) return;  // which begins with the name
  if (typeid(error) == typeid(Error) || typeid(error) == typeid(FaultError))
    error = Error(error.code(), located(error.what(), name));
}

}  // namespace detail

Label::Label(std::string_view text)
    : outer_(std::exchange(detail::current_label(), detail::lasting_label(text))) {}

Label::~Label() { detail::current_label() = outer_; }

}  // namespace trine
