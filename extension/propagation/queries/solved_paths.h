// The mirror paths that the image method solves, and a query's rays therefore only have to find.
#pragma once

#include <optional>

#include "geometry/ray_cast.h"
#include "propagation/reflections/surface_chains.h"

namespace earshot::rays {

struct SolvedPaths {
  // Empty for a surface so small that a few rays may miss it, unless it is one of `facets`.
  std::optional<Chain::Link> mirrorAt(const Hit& hit, const Ray& ray) const;

  int mostOrder = 0;
  std::vector<Chain::Link> facets;
};

// The mirrors that a ray has met, as an index into `MetChains`, for as long as its path is a solved one.
struct Image {
  int index = 0;

  static constexpr Image none() { return {-1}; }
  bool isSolved() const { return index >= 0; }
};

class MetChains {
 public:
  explicit MetChains(const SolvedPaths& solved) : solved_(solved) {}

  Image after(const Image& image, const Hit& hit, const Ray& ray) {
    return image.isSolved() && chains_[image.index].order < solved_.mostOrder ? extend(image, hit, ray) : Image::none();
  }
  std::vector<Chain> all() const { return {chains_.begin() + 1, chains_.end()}; }

 private:
  Image extend(const Image& image, const Hit& hit, const Ray& ray);

  const SolvedPaths& solved_;
  // The first is empty. A table by key spares most repeats.
  std::vector<Chain> chains_ = std::vector<Chain>(1);
  std::array<int, 256> recent_{};
};

}  // namespace earshot::rays
