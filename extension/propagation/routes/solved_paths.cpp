// Records the chains of large surfaces that a query's rays reflect off.
#include "propagation/routes/solved_paths.h"

namespace earshot::rays {
namespace {

// Square metres: a little less than a door. Chosen by hand. Smaller reflectors would be solved more exactly, but often
// not be found at all.
constexpr double kMinReflectorArea = 1.5;

}  // namespace

std::optional<Chain::Link> SolvedPaths::reflectorAt(const Hit& hit, const Ray& ray) const {
  if (!hit || hit.isOnStep(ray)) return std::nullopt;
  const Chain::Link link{hit.instance->piece->id, hit.surface};
  const bool isReflector = hit.instance->mesh->surfaces[hit.surface].area >= kMinReflectorArea ||
                           std::ranges::find(facets, link) != facets.end();
  return isReflector ? std::optional(link) : std::nullopt;
}

ChainIndex FoundChains::extend(const ChainIndex& chainIndex, const Hit& hit, const Ray& ray) {
  const auto link = solved_.reflectorAt(hit, ray);
  if (!link) return ChainIndex::none();
  Chain chain = chains_[chainIndex.index];
  chain.extend(*link);
  int& recent = recent_[chain.key % recent_.size()];
  if (chains_[recent].key != chain.key) {
    recent = static_cast<int>(chains_.size());
    chains_.push_back(chain);
  }
  return {recent};
}

}  // namespace earshot::rays
