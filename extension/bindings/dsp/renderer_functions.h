// The renderer as scripts see it, in Godot and under Node alike. ts/bindings/native.ts declares these.
#pragma once

#include "dsp/mixer/renderer.h"

namespace earshot::dsp {

struct RendererHandle : Shared {
  explicit RendererHandle(std::shared_ptr<Renderer> shared) : renderer(std::move(shared)) {}

  const std::shared_ptr<Renderer> renderer;
};

// The renderer that the call's first argument holds.
inline Renderer& rendererOf(ScriptCall& call) { return *call.handle<RendererHandle>(0)->renderer; }

// For the main thread.
std::span<const ScriptFunction> functions();

}  // namespace earshot::dsp
