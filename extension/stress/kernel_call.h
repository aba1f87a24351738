// Calls a ray kernel by its name, as a script does.
#pragma once

#include <string_view>
#include <variant>

#include "core/script_call.h"

namespace earshot::stress {

using Handle = std::shared_ptr<Shared>;
using Handles = std::vector<Handle>;
using Doubles = std::vector<double>;
using Argument = std::variant<double, Handle, Handles, std::span<uint8_t>, std::span<float>, std::span<double>>;

struct Result {
  double number = 0;
  Handle handle;
};

Result callKernel(std::string_view name, std::initializer_list<Argument> arguments);

}  // namespace earshot::stress
