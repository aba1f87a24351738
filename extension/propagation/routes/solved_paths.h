// The specular paths that the image method solves, and that a query's rays therefore only have to find.
#pragma once

#include <optional>

#include "geometry/ray_cast.h"
#include "propagation/reflections/surface_chains.h"

namespace earshot::rays {

struct SolvedPaths {
  // Empty for a surface so small that a few rays may miss it, unless it is one of `facets`.
  std::optional<Chain::Link> reflectorAt(const Hit& hit, const Ray& ray) const;

  int maxOrder = 0;
  std::vector<Chain::Link> facets;
};

// The reflectors that a ray has hit, as an index into `FoundChains`, for as long as its path is a solved one.
struct ChainIndex {
  int index = 0;

  static constexpr ChainIndex none() { return {-1}; }
  bool isSolved() const { return index >= 0; }
};

class FoundChains {
 public:
  explicit FoundChains(const SolvedPaths& solved) : solved_(solved) {}

  ChainIndex after(const ChainIndex& chainIndex, const Hit& hit, const Ray& ray) {
    return chainIndex.isSolved() && chains_[chainIndex.index].order < solved_.maxOrder ? extend(chainIndex, hit, ray)
                                                                                       : ChainIndex::none();
  }
  std::vector<Chain> all() const { return {chains_.begin() + 1, chains_.end()}; }

 private:
  ChainIndex extend(const ChainIndex& chainIndex, const Hit& hit, const Ray& ray);

  const SolvedPaths& solved_;
  // The first is empty. `recent_` is a hash table by key, which spares most repeats.
  std::vector<Chain> chains_ = std::vector<Chain>(1);
  std::array<int, 256> recent_{};
};

}  // namespace earshot::rays
