// Lays a world out for the shaders. A mesh or a table of parts is sent once; the poses and the job go with each
// dispatch.
#pragma once

#include "propagation/gpu/ray_device.h"

namespace earshot::rays {

class SceneBuffer {
 public:
  static constexpr size_t kQuadBytes = 16;
  struct Upload {
    size_t offsetBytes;
    std::vector<uint8_t> bytes;
  };

  // What must be written for this job. Where `capacityBytes` has changed, that is into a new buffer.
  std::vector<Upload> update(const World& world, const GpuJob& job);

  size_t capacityBytes() const { return capacityQuads_ * kQuadBytes; }
  // Since the start.
  size_t sentMeshes() const { return sentMeshes_; }

 private:
  struct Resident {
    // Once it has gone, its address may be another's.
    std::weak_ptr<const void> owner;
    uint32_t quad = 0;
  };

  bool isResident(const void* owner) const;
  size_t missingQuads(const World& world) const;
  template <typename Pack>
  uint32_t place(const std::shared_ptr<const void>& owner, std::vector<Upload>& uploads, const Pack& pack);

  std::unordered_map<const void*, Resident> residents_;
  size_t capacityQuads_ = 0, jobQuads_ = 0, usedQuads_ = 0, sentMeshes_ = 0;
};

}  // namespace earshot::rays
