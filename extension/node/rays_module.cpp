#include "node/module.h"
#include "rays/kernels.h"

namespace earshot {

std::span<const ScriptFunction> scriptFunctions() { return rays::kernels(); }

}  // namespace earshot
