#include "propagation/reflections/early_reflections.h"

#include "propagation/direct/transmission.h"
#include "propagation/reverb/echogram.h"

namespace earshot::rays {
namespace {

namespace Tap = layout::Tap;

// A path exactly into a corner is let through in both orders, and then counted once.
constexpr double kCornerMetres = 1e-4;
constexpr double kSameImageMetres = 0.01;
// Legs end this far above a mirror, clear of its flatness and of the seals of its seams.
constexpr double kLiftMetres = 3e-3;
constexpr float kWeakestEnergy = 1e-9f;
constexpr float kLoyalty = 1.5f;
// Facets that differ by less than this cosine, 30°, and whose paths by less than half a wavelength of the mid band,
// share a Fresnel zone.
constexpr double kSameMirrorCosine = 0.866;
constexpr double kFresnelSeconds = 0.5 / 800;

struct Mirror {
  const Instance* instance = nullptr;
  int32_t surface = 0;
  // Faces the side that the sound is on.
  Plane plane;
  Vec3 point;
};
using Mirrors = std::array<Mirror, kMaxOrder>;

struct Path {
  const Chain* chain = nullptr;
  Vec3 listenerImage, arrival;
  Flight flight;
  Bands gain;
  float rank = 0;
  std::array<Vec3, kMaxOrder> normals{};
};
using KeyedPath = std::pair<uint64_t, Path>;

// The image method (Allen and Berkley; Borish). False where the planes or their bounds allow no such path.
bool findBounces(const World& world, const Chain& chain, const Pair& pair, Mirrors& mirrors) {
  std::array<Vec3, kMaxOrder> images;
  Vec3 image = pair.source;
  for (int index = chain.order - 1; index >= 0; --index) {
    Mirror& mirror = mirrors[index];
    mirror.instance = world.find(chain.links[index].piece);
    mirror.surface = chain.links[index].surface;
    if (!mirror.instance || mirror.surface >= std::ssize(mirror.instance->mesh->surfaces)) return false;
    mirror.plane = mirror.instance->pose.apply(mirror.instance->mesh->surfaces[mirror.surface].plane);
    if (mirror.plane.heightOf(image) < 0) mirror.plane = mirror.plane.flipped();
    images[index] = image = mirror.plane.mirror(image);
  }
  Vec3 from = pair.listener;
  for (int index = 0; index < chain.order; ++index) {
    Mirror& mirror = mirrors[index];
    const double height = mirror.plane.heightOf(from), depth = -mirror.plane.heightOf(images[index]);
    if (height < -kCornerMetres || !(depth > kCornerMetres)) return false;
    mirror.point = from = lerp(from, images[index], height / (height + depth));
    if (!mirror.instance->mesh->surfaces[mirror.surface].box.holds(mirror.instance->pose.undo(from))) return false;
  }
  return true;
}

// Rules out most chains for a fraction of what findBounces costs: within one piece no plane has to be posed.
class Sieve {
 public:
  Sieve(const World& world, const Pair& pair) : world_(world), pair_(pair) {}

  bool passes(const Chain& chain) {
    const std::span<const Chain::Link> links(chain.links.data(), chain.order);
    if (!instance_ || instance_->piece->id != links[0].piece) {
      instance_ = world_.find(links[0].piece);
      if (!instance_) return false;
      source_ = instance_->pose.undo(pair_.source);
      listener_ = instance_->pose.undo(pair_.listener);
    }
    const std::vector<Surface>& surfaces = instance_->mesh->surfaces;
    Vec3 image = source_, images[kMaxOrder];
    for (size_t index = links.size(); index-- > 0;) {
      if (links[index].piece != links[0].piece || links[index].surface >= std::ssize(surfaces)) return true;
      images[index] = image = surfaces[links[index].surface].plane.mirror(image);
    }
    Vec3 from = listener_;
    for (size_t index = 0; index < links.size(); ++index) {
      const Surface& surface = surfaces[links[index].surface];
      const double height = surface.plane.heightOf(from), depth = -surface.plane.heightOf(images[index]);
      from = lerp(from, images[index], height / (height + depth));
      const bool isBehind = height * depth < -kCornerMetres * std::abs(depth);
      if (isBehind | !surface.box.holds(from)) return false;
    }
    return true;
  }

 private:
  const World& world_;
  const Pair& pair_;
  const Instance* instance_ = nullptr;
  // In its coordinates.
  Vec3 source_, listener_;
};

// The share of energy that the mirrors and the walls in the way leave. Zero where a bounce lands in a hole.
Bands energyAlong(const View& view, const Pair& pair, std::span<const Mirror> mirrors) {
  Bands energy = Bands::all(1);
  for (const Mirror& mirror : mirrors) {
    const Ray down{mirror.point + mirror.plane.normal * kLiftMetres, -mirror.plane.normal, 2 * kLiftMetres};
    const Hit hit = view.closest(down);
    if (hit.instance != mirror.instance || hit.surface != mirror.surface || hit.isOnStep(down)) return {};
    if (isKnownSolid(hit.triangle->fill) && dot(hit.outwards(), mirror.plane.normal) < 0) return {};
    energy = energy * hit.part().reflectance * (Bands::all(1) - hit.part().scattering);
  }
  // The legs join end to end, so no wall can slip between two of them.
  Vec3 from = pair.listener;
  for (const Mirror& mirror : mirrors) {
    const Vec3 to = lerp(mirror.point, from, kLiftMetres / std::max(mirror.plane.heightOf(from), kLiftMetres));
    const Crossing leg = crossLeg(view, from, to);
    energy = energy * leg.energy;
    if (leg.endsIn || energy.largest() < kWeakestEnergy) return {};
    from = to;
  }
  return energy * crossLeg(view, from, pair.source).energy;
}

bool isSamePath(const Path& a, const Path& b) {
  const auto isSameLink = [](const Chain::Link& x, const Chain::Link& y) {
    return x.piece == y.piece && x.surface == y.surface;
  };
  return distance(a.listenerImage, b.listenerImage) < kSameImageMetres &&
         std::ranges::is_permutation(a.chain->links, b.chain->links, isSameLink) && a.chain->order == b.chain->order;
}

// From 1 for the same reflection down to 0.
double overlapOf(const Path& a, const Path& b) {
  const double nearness = 1 - std::abs(a.flight.delaySeconds - b.flight.delaySeconds) / kFresnelSeconds;
  if (nearness <= 0 || a.chain->order != b.chain->order) return 0;
  for (int index = 0; index < a.chain->order; ++index) {
    if (dot(a.normals[index], b.normals[index]) < kSameMirrorCosine) return 0;
  }
  return nearness;
}

// Each facet of a hollow in the ground has an image, but a Fresnel zone reflects once, however many facets it has.
void shareFresnelZones(std::span<KeyedPath> paths) {
  std::vector<double> counts(paths.size(), 1);
  for (size_t first = 0; first < paths.size(); ++first) {
    for (size_t second = 0; second < first; ++second) {
      const Path &a = paths[first].second, &b = paths[second].second;
      const double overlap = overlapOf(a, b);
      if (overlap == 0) continue;
      // One that comes through a wall takes little from one that does not.
      const double ratio = std::max(a.gain.mid, 1e-20f) / std::max(b.gain.mid, 1e-20f);
      counts[first] += overlap * std::min(1 / ratio, 1.0);
      counts[second] += overlap * std::min(ratio, 1.0);
    }
  }
  for (size_t index = 0; index < paths.size(); ++index) {
    Path& path = paths[index].second;
    path.gain = path.gain * (1 / counts[index]);
    path.rank /= static_cast<float>(counts[index] * counts[index]);
  }
}

// Walls at right angles give one image in either order, and the path slides from one order to the other.
// Naming it by its walls alone keeps its tap gliding.
uint64_t tapKeyOf(const Chain& chain, Mirrors& mirrors) {
  Chain sorted = chain;
  const auto rank = [](const Chain::Link& link) { return std::pair(link.piece, link.surface); };
  const auto commute = [&](int a, int b) {
    return std::abs(dot(mirrors[a].plane.normal, mirrors[b].plane.normal)) < 1e-4;
  };
  const auto move = [&](int from, int to) {
    for (; from > to; --from) {
      std::swap(sorted.links[from], sorted.links[from - 1]);
      std::swap(mirrors[from], mirrors[from - 1]);
    }
  };
  Chain named;
  for (int place = 0; place < chain.order; ++place) {
    int least = place;
    for (int index = place + 1; index < chain.order; ++index) {
      const bool canLead = commute(index, place) && (index == place + 1 || commute(index, index - 1));
      if (canLead && rank(sorted.links[index]) < rank(sorted.links[least])) least = index;
    }
    move(least, place);
    named.extend(sorted.links[place]);
  }
  return named.key;
}

void writeBounces(const World& world, const Chain& chain, const Pair& pair, double* row) {
  Mirrors mirrors;
  findBounces(world, chain, pair, mirrors);
  row[0] = chain.order;
  for (int index = 0; index < chain.order; ++index) mirrors[index].point.write(row + 1 + 3 * index);
}

}  // namespace

int solveReflections(const World& world, const ChainSet& chains, const Pair& pair, std::span<const double> past,
                     const ReflectionOutput& output) {
  const View view = pair.viewOf(world);
  const auto wasHeld = [&](uint64_t key) {
    for (int row = 0; row < output.heldCount; ++row) {
      if (output.taps[row * Tap::stride + Tap::key] == static_cast<double>(key)) return true;
    }
    return false;
  };

  std::vector<KeyedPath> paths;
  Mirrors all;
  Sieve sieve(world, pair);
  for (size_t index = 0; index < chains.chains().size(); ++index) {
    const Chain& chain = chains.chains()[index];
    if (!sieve.passes(chain) || !findBounces(world, chain, pair, all)) continue;
    const std::span<const Mirror> mirrors(all.data(), chain.order);
    const Bands energy = energyAlong(view, pair, mirrors);
    if (energy.largest() < kWeakestEnergy) continue;
    if (index < output.used.size()) output.used[index] = 1;

    Path path{&chain, pair.listener, {}, {}, {}};
    for (const Mirror& mirror : mirrors) path.listenerImage = mirror.plane.mirror(path.listenerImage);
    path.flight = solveFlight(pair, past, path.listenerImage, 0);
    path.arrival = path.flight.backwards;
    for (int link = chain.order - 1; link >= 0; --link)
      path.arrival = mirrored(path.arrival, mirrors[link].plane.normal);
    path.gain = path.flight.gain * amplitudeOf(energy);
    for (int link = 0; link < chain.order; ++link) path.normals[link] = mirrors[link].plane.normal;
    const uint64_t key = tapKeyOf(chain, all);
    path.rank = (path.gain * path.gain).sum() * (wasHeld(key) ? kLoyalty : 1);
    const auto repeats = [&](const auto& other) { return other.first == key || isSamePath(other.second, path); };
    if (std::ranges::none_of(paths, repeats)) paths.emplace_back(key, path);
  }
  shareFresnelZones(paths);
  std::ranges::stable_sort(paths, std::greater(), [](const auto& entry) { return entry.second.rank; });

  std::ranges::fill(output.folded, 0);
  const double straightSeconds = distance(pair.source, pair.listener) / pair.speedOfSound;
  size_t count = 0;
  for (const auto& [key, path] : paths) {
    if (count == output.taps.size() / Tap::stride) {
      deposit(output.folded, path.flight.delaySeconds - straightSeconds, path.gain * path.gain, path.arrival);
      continue;
    }
    if (!output.bounces.empty()) writeBounces(world, *path.chain, pair, &output.bounces[kBouncesStride * count]);
    double* tap = &output.taps[Tap::stride * count++];
    tap[Tap::key] = static_cast<double>(key);
    tap[Tap::delaySeconds] = path.flight.delaySeconds;
    tap[Tap::delayRate] = path.flight.delayRate(pair, path.arrival);
    path.arrival.write(tap + Tap::direction);
    path.gain.write(tap + Tap::gain);
    tap[Tap::ownHrir] = 0;
  }
  return static_cast<int>(count);
}

}  // namespace earshot::rays
