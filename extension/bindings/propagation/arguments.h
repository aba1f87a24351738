// The arguments that several groups of kernels take.
#pragma once

#include "propagation/source_listener_pair.h"

namespace earshot::rays {

inline SourceListenerPair pairAt(ScriptCall& call, int index) {
  return SourceListenerPair(call.doubles(index, layout::PackedPair::size));
}

inline Transform transformAt(ScriptCall& call, int index) {
  return Transform::read(call.doubles(index, layout::Transform::stride).data());
}

}  // namespace earshot::rays
