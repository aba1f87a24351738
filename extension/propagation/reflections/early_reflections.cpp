// The image method: finds each chain's bounce points, checks its segments, and ranks the paths.
#include "propagation/reflections/early_reflections.h"

#include "propagation/direct/transmission.h"
#include "propagation/reflections/narrow_reflector.h"
#include "propagation/reverb/echogram.h"

namespace earshot::rays {
namespace {

namespace Tap = layout::Tap;

// A path this near a corner is let through in both orders, and then counted once. Chosen by hand. Less lets rounding
// lose the path in both.
constexpr double kCornerMetres = 1e-4;
// Paths off the same surfaces whose images are this near are one. Chosen by hand. Less counts a corner twice where its
// walls are not quite square.
constexpr double kSameImageMetres = 0.01;
// Segments end this far above a reflector. It has to exceed a surface's flatness and the seals of its seams; more skips
// thin things that lie on it.
constexpr double kLiftMetres = 3e-3;
// A path that keeps less of its energy, −90 dB, is dropped. Chosen by hand. Less solves paths that nobody hears.
constexpr float kWeakestEnergy = 1e-9f;
// A path that has a tap counts this many times its energy, 1.8 dB, in the ranking. Chosen by hand. Less makes taps come
// and go; more keeps weaker ones.
constexpr float kHysteresis = 1.5f;
// Facets whose normals are within 30°, and whose paths differ by less than half a period in the mid band,
// share a Fresnel zone. The angle was chosen by hand: a wider one merges the reflections of separate walls.
constexpr double kSameReflectorCosine = 0.866;
constexpr double kFresnelSeconds = 0.5 / kMidBandHz;

struct Reflector {
  const Instance* instance = nullptr;
  int32_t surface = 0;
  // Faces the side that the sound is on.
  Plane plane;
  Vec3 point;
};
using Reflectors = std::array<Reflector, kMaxOrder>;

struct Path {
  const Chain* chain = nullptr;
  Vec3 listenerImage, arrival;
  TimeOfFlight flight;
  Bands gain;
  float rank = 0;
  std::array<Vec3, kMaxOrder> normals{};
};
using KeyedPath = std::pair<uint64_t, Path>;

// The image method (Allen and Berkley; Borish). False where the planes or their bounds allow no such path.
bool findBounces(const World& world, const Chain& chain, const SourceListenerPair& pair, Reflectors& reflectors) {
  std::array<Vec3, kMaxOrder> images;
  Vec3 image = pair.source;
  for (int index = chain.order - 1; index >= 0; --index) {
    Reflector& reflector = reflectors[index];
    reflector.instance = world.find(chain.links[index].piece);
    reflector.surface = chain.links[index].surface;
    if (!reflector.instance || reflector.surface >= std::ssize(reflector.instance->mesh->surfaces)) return false;
    reflector.plane = reflector.instance->pose.apply(reflector.instance->mesh->surfaces[reflector.surface].plane);
    if (reflector.plane.signedDistanceTo(image) < 0) reflector.plane = reflector.plane.flipped();
    images[index] = image = reflector.plane.mirror(image);
  }
  Vec3 from = pair.listener;
  for (int index = 0; index < chain.order; ++index) {
    Reflector& reflector = reflectors[index];
    const double height = reflector.plane.signedDistanceTo(from),
                 depth = -reflector.plane.signedDistanceTo(images[index]);
    if (height < -kCornerMetres || !(depth > kCornerMetres)) return false;
    reflector.point = from = lerp(from, images[index], height / (height + depth));
    if (!reflector.instance->mesh->surfaces[reflector.surface].box.contains(
            reflector.instance->pose.applyInverse(from)))
      return false;
  }
  return true;
}

// Rules out most chains for a fraction of what findBounces costs: within one piece no plane has to be posed.
class ChainPrefilter {
 public:
  ChainPrefilter(const World& world, const SourceListenerPair& pair) : world_(world), pair_(pair) {}

  bool passes(const Chain& chain) {
    const std::span<const Chain::Link> links(chain.links.data(), chain.order);
    if (!instance_ || instance_->piece->id != links[0].piece) {
      instance_ = world_.find(links[0].piece);
      if (!instance_) return false;
      source_ = instance_->pose.applyInverse(pair_.source);
      listener_ = instance_->pose.applyInverse(pair_.listener);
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
      const double height = surface.plane.signedDistanceTo(from),
                   depth = -surface.plane.signedDistanceTo(images[index]);
      from = lerp(from, images[index], height / (height + depth));
      const bool isBehind = height * depth < -kCornerMetres * std::abs(depth);
      if (isBehind | !surface.box.contains(from)) return false;
    }
    return true;
  }

 private:
  const World& world_;
  const SourceListenerPair& pair_;
  const Instance* instance_ = nullptr;
  // In its coordinates.
  Vec3 source_, listener_;
};

// The share of energy that the reflectors and the walls in the way leave. Zero where a bounce lands in a hole.
Bands energyAlong(const WorldView& view, const SourceListenerPair& pair, std::span<const Reflector> reflectors) {
  Bands energy = Bands::all(1);
  for (const Reflector& reflector : reflectors) {
    const Ray down{reflector.point + reflector.plane.normal * kLiftMetres, -reflector.plane.normal, 2 * kLiftMetres};
    const Hit hit = view.closest(down);
    if (hit.instance != reflector.instance || hit.surface != reflector.surface || hit.isOnStep(down)) return {};
    if (isKnownSolid(hit.triangle->solidity) && dot(hit.outwards(), reflector.plane.normal) < 0) return {};
    energy = energy * hit.part().reflectance * (Bands::all(1) - hit.part().scattering);
  }
  // The segments join end to end, so no wall can slip between two of them.
  Vec3 from = pair.listener;
  for (const Reflector& reflector : reflectors) {
    const Vec3 to =
        lerp(reflector.point, from, kLiftMetres / std::max(reflector.plane.signedDistanceTo(from), kLiftMetres));
    const Transmission segment = transmissionBetween(view, from, to);
    energy = energy * segment.energy;
    if (segment.endsIn || energy.largest() < kWeakestEnergy) return {};
    from = to;
  }
  return energy * transmissionBetween(view, from, pair.source).energy;
}

// The narrowest reflector limits the whole path.
Bands narrowGainAlong(const WorldView& view, const SourceListenerPair& pair, std::span<const Reflector> reflectors,
                      double metres) {
  Bands gain = Bands::all(1);
  Vec3 from = pair.listener;
  double beforeMetres = 0;
  for (const Reflector& reflector : reflectors) {
    beforeMetres += distance(from, reflector.point);
    const Bounce bounce{reflector.instance->mesh->surfaces[reflector.surface],
                        reflector.point,
                        reflector.plane.normal,
                        normalized(reflector.point - std::exchange(from, reflector.point)),
                        beforeMetres,
                        metres - beforeMetres};
    gain = minPerBand(gain, narrowReflectorGain(view, bounce, pair.speedOfSound));
  }
  return gain;
}

bool isSamePath(const Path& a, const Path& b) {
  return distance(a.listenerImage, b.listenerImage) < kSameImageMetres &&
         std::ranges::is_permutation(a.chain->links, b.chain->links) && a.chain->order == b.chain->order;
}

// From 1 for the same reflection down to 0.
double overlapOf(const Path& a, const Path& b) {
  const double nearness = 1 - std::abs(a.flight.delaySeconds - b.flight.delaySeconds) / kFresnelSeconds;
  if (nearness <= 0 || a.chain->order != b.chain->order) return 0;
  for (int index = 0; index < a.chain->order; ++index) {
    if (dot(a.normals[index], b.normals[index]) < kSameReflectorCosine) return 0;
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
// A key that ignores that order keeps its tap gliding.
uint64_t tapKeyOf(const Chain& chain, Reflectors& reflectors) {
  Chain sorted = chain;
  const auto rank = [](const Chain::Link& link) { return std::pair(link.piece, link.surface); };
  const auto commute = [&](int a, int b) {
    return std::abs(dot(reflectors[a].plane.normal, reflectors[b].plane.normal)) < 1e-4;
  };
  const auto move = [&](int from, int to) {
    for (; from > to; --from) {
      std::swap(sorted.links[from], sorted.links[from - 1]);
      std::swap(reflectors[from], reflectors[from - 1]);
    }
  };
  Chain canonical;
  for (int place = 0; place < chain.order; ++place) {
    int least = place;
    for (int index = place + 1; index < chain.order; ++index) {
      const bool canLead = commute(index, place) && (index == place + 1 || commute(index, index - 1));
      if (canLead && rank(sorted.links[index]) < rank(sorted.links[least])) least = index;
    }
    move(least, place);
    canonical.extend(sorted.links[place]);
  }
  return canonical.key;
}

void writeBounces(const World& world, const Chain& chain, const SourceListenerPair& pair, double* row) {
  Reflectors reflectors;
  findBounces(world, chain, pair, reflectors);
  row[layout::BouncesRow::count] = chain.order;
  for (int index = 0; index < chain.order; ++index)
    reflectors[index].point.write(row + layout::BouncesRow::points + 3 * index);
}

}  // namespace

int solveReflections(const World& world, const ChainSet& chains, const SourceListenerPair& pair,
                     std::span<const double> trajectory, const ReflectionOutput& output) {
  const WorldView view = pair.viewOf(world);
  const auto wasHeld = [&](uint64_t key) {
    for (int row = 0; row < output.heldCount; ++row) {
      if (output.taps[row * Tap::stride + Tap::key] == static_cast<double>(key)) return true;
    }
    return false;
  };

  std::vector<KeyedPath> paths;
  Reflectors all;
  ChainPrefilter prefilter(world, pair);
  for (size_t index = 0; index < chains.chains().size(); ++index) {
    const Chain& chain = chains.chains()[index];
    if (!prefilter.passes(chain) || !findBounces(world, chain, pair, all)) continue;
    const std::span<const Reflector> reflectors(all.data(), chain.order);
    const Bands energy = energyAlong(view, pair, reflectors);
    if (energy.largest() < kWeakestEnergy) continue;
    if (index < output.used.size()) output.used[index] = 1;

    Path path{&chain, pair.listener, {}, {}, {}};
    for (const Reflector& reflector : reflectors) path.listenerImage = reflector.plane.mirror(path.listenerImage);
    path.flight = solveTimeOfFlight(pair, trajectory, path.listenerImage, 0);
    path.arrival = path.flight.towardsSource;
    for (int link = chain.order - 1; link >= 0; --link)
      path.arrival = reflect(path.arrival, reflectors[link].plane.normal);
    path.gain = path.flight.gain * amplitudeOf(energy) *
                narrowGainAlong(view, pair, reflectors, distance(path.listenerImage, pair.source));
    for (int link = 0; link < chain.order; ++link) path.normals[link] = reflectors[link].plane.normal;
    const uint64_t key = tapKeyOf(chain, all);
    path.rank = (path.gain * path.gain).sum() * (wasHeld(key) ? kHysteresis : 1);
    const auto repeats = [&](const auto& other) { return other.first == key || isSamePath(other.second, path); };
    if (std::ranges::none_of(paths, repeats)) paths.emplace_back(key, path);
  }
  shareFresnelZones(paths);
  std::ranges::stable_sort(paths, std::greater(), [](const auto& entry) { return entry.second.rank; });

  std::ranges::fill(output.overflowEchogram, 0);
  const double straightSeconds = distance(pair.source, pair.listener) / pair.speedOfSound;
  size_t count = 0;
  for (const auto& [key, path] : paths) {
    if (count == output.taps.size() / Tap::stride) {
      deposit(output.overflowEchogram, path.flight.delaySeconds - straightSeconds, Octaves::from(path.gain * path.gain),
              path.arrival);
      continue;
    }
    if (!output.bounces.empty())
      writeBounces(world, *path.chain, pair, &output.bounces[layout::BouncesRow::stride * count]);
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
