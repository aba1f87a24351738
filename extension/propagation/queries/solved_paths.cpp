#include "propagation/queries/solved_paths.h"

namespace earshot::rays {
namespace {

// Square metres: under a door's leaf. Smaller mirrors would be solved more exactly, but often not be found at all.
constexpr double kLargeMirrorArea = 1.5;

}  // namespace

std::optional<Chain::Link> SolvedPaths::mirrorAt(const Hit& hit, const Ray& ray) const {
  if (!hit || hit.isOnStep(ray)) return std::nullopt;
  const Chain::Link link{hit.instance->piece->id, hit.surface};
  const auto isIt = [&](const Chain::Link& facet) {
    return facet.piece == link.piece && facet.surface == link.surface;
  };
  const bool isMirror =
      hit.instance->mesh->surfaces[hit.surface].area >= kLargeMirrorArea || std::ranges::any_of(facets, isIt);
  return isMirror ? std::optional(link) : std::nullopt;
}

Image MetChains::extend(const Image& image, const Hit& hit, const Ray& ray) {
  const auto link = solved_.mirrorAt(hit, ray);
  if (!link) return Image::none();
  Chain chain = chains_[image.index];
  chain.extend(*link);
  int& recent = recent_[chain.key % recent_.size()];
  if (chains_[recent].key != chain.key) {
    recent = static_cast<int>(chains_.size());
    chains_.push_back(chain);
  }
  return {recent};
}

}  // namespace earshot::rays
