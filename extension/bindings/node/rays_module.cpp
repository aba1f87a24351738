// Offers the ray kernels to Node.
#include "bindings/node/module.h"
#include "bindings/propagation/functions.h"

namespace earshot {

std::span<const ScriptFunction> scriptFunctions() { return rays::kernels(); }

}  // namespace earshot
