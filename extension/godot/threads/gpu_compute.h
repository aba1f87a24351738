// The shaders on a local RenderingDevice, which belongs to the thread that makes it. All of it throws on a failure.
#pragma once

#include "godot/api/variant.h"
#include "propagation/gpu/scene_buffer.h"

namespace earshot::bridge {

class GpuCompute {
 public:
  GpuCompute() = default;
  GpuCompute(const GpuCompute&) = delete;
  GpuCompute& operator=(const GpuCompute&) = delete;
  ~GpuCompute();

  void open();
  rays::GpuResult trace(const rays::World& world, const rays::GpuJob& job);
  size_t sentMeshes() const { return scene_.sentMeshes(); }

 private:
  struct Program {
    Variant shader, pipeline, uniforms;
  };
  struct Storage {
    Variant rid;
    size_t bytes = 0;
  };

  Program compile(std::string_view source);
  void resize(Storage& storage, size_t bytes);
  void dispatch(Program& program, size_t rays, int times);
  void read(size_t offset, std::span<std::byte> into);
  void release(Variant& rid);

  Variant device_;
  std::array<Program, layout::GpuProgram::count> programs_;
  rays::SceneBuffer scene_;
  Storage sceneStorage_, workStorage_;
};

}  // namespace earshot::bridge
