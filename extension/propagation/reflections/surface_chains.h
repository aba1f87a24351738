// Reflection paths as chains of surfaces, in the order that a ray from the listener meets them.
#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <vector>

#include "constants.h"
#include "core/script_call.h"
#include "geometry/sampling.h"

namespace earshot::rays {

class ChainBeams;
struct World;

struct Chain {
  struct Link {
    bool operator==(const Link&) const = default;

    int32_t piece = 0, surface = 0;
  };

  void extend(const Link& link) {
    links[order++] = link;
    // Under 2^40, so that scripts can add to it exactly, and clear of the keys that they make up.
    key = mixBits(key + mixBits(static_cast<uint64_t>(link.piece) << 32 | link.surface)) >> 25 | uint64_t{1} << 39;
  }

  std::array<Link, kMaxOrder> links{};
  int order = 0;
  uint64_t key = 0;
};

struct ChainLimits {
  // In renewals of the cache.
  int timeToLive = 0;
  size_t capacity = 0;
};

// The chains worth solving. It never changes; renewing makes another.
class ChainSet final : public Shared {
 public:
  ChainSet() = default;
  // `used` marks, by index, the chains of `previous` that carried sound.
  ChainSet(const ChainSet& previous, std::span<const uint8_t> used, std::span<const Chain> found,
           const ChainLimits& limits);

  bool contains(uint64_t key) const;
  // In order of key.
  const std::vector<Chain>& chains() const { return chains_; }
  // The last that were asked for are kept.
  std::shared_ptr<const ChainBeams> beamsTo(const World& world, const Vec3& listener) const;

 private:
  std::vector<Chain> chains_;
  std::vector<int> ages_;
  mutable std::mutex beamsMutex_;
  mutable std::shared_ptr<const ChainBeams> beams_;
};

}  // namespace earshot::rays
