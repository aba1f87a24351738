// The image method: finds each chain's bounce points, checks its segments, and ranks the paths.
#include "propagation/reflections/early_reflections.h"

#include <bitset>
#include <queue>

#include "propagation/direct/transmission.h"
#include "propagation/reflections/chain_beams.h"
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
// So is one that is 60 dB under a path that has been solved. Chosen by hand. Less follows paths on through thick
// pillars.
constexpr float kMaskedShare = 1e-6f;
// A surface that fills less than this share of its box is more often missed than not. Chosen by hand: it only orders
// the casts.
constexpr double kSparseShare = 0.6;
// A path that has a tap counts this many times its energy, 1.8 dB, in the ranking. Chosen by hand. Less makes taps come
// and go; more keeps weaker ones.
constexpr float kHysteresis = 1.5f;
// Facets whose normals are within 30°, and whose paths differ by less than half a period in the mid band,
// share a Fresnel zone. The angle was chosen by hand: a wider one merges the reflections of separate walls.
constexpr double kSameReflectorCosine = 0.866;
constexpr double kFresnelSeconds = 0.5 / kMidBandHz;
// A first guess at the room that they need.
constexpr size_t kUsualCandidates = 128;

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
  const Reflectors* reflectors = nullptr;
  Vec3 listenerImage, arrival;
  TimeOfFlight flight;
  Bands gain;
  // The amplitude that it would have if no reflector were narrow.
  Bands wideGain;
  float rank = 0;
};
using KeyedPath = std::pair<uint64_t, Path>;

// The image method (Allen and Berkley; Borish). False where the planes or their bounds allow no such path.
bool findBounces(const World& world, const PosedChain& chain, const Vec3& source, Reflectors& reflectors) {
  Vec3 from = source;
  for (int index = chain.order - 1; index >= 0; --index) {
    const PosedLink& link = chain.links[index];
    const double height = link.plane.signedDistanceTo(from), depth = -link.plane.signedDistanceTo(link.image);
    const Instance& instance = world.instances[link.instance];
    from = lerp(from, link.image, height / (height + depth));
    const bool isPossible = (height >= -kCornerMetres) & (height + depth > kCornerMetres);
    if (!(isPossible & link.box.contains(instance.pose.applyInverse(from)))) return false;
    reflectors[index] = {&instance, 0, link.plane, from};
  }
  return true;
}

// The share of energy that a reflector leaves. Zero where the bounce lands in a hole.
Bands energyKeptBy(const WorldView& view, const Reflector& reflector) {
  const Ray down{reflector.point + reflector.plane.normal * kLiftMetres, -reflector.plane.normal, 2 * kLiftMetres};
  const Hit hit = view.closest(down);
  if (hit.instance != reflector.instance || hit.surface != reflector.surface || hit.isOnStep(down)) return {};
  if (isKnownSolid(hit.triangle->solidity) && dot(hit.outwards(), reflector.plane.normal) < 0) return {};
  return hit.part().reflectance * (Bands::all(1) - hit.part().scattering);
}

// Like the tops of scattered crates, which are one surface.
bool isMostlyHoles(const Reflector& reflector) {
  const Surface& surface = reflector.instance->mesh->surfaces[reflector.surface];
  const Vec3 size = Vec3::read(surface.box.high) - Vec3::read(surface.box.low), normal = surface.plane.normal;
  return surface.area < kSparseShare * (std::abs(normal.x) * size.y * size.z + std::abs(normal.y) * size.z * size.x +
                                        std::abs(normal.z) * size.x * size.y);
}

// The share of energy that the reflectors and the walls in the way leave. Zero where the bands' sum falls under
// `least`. What is most likely to end the path is cast first.
Bands energyAlong(const WorldView& view, const SourceListenerPair& pair, std::span<const Reflector> reflectors,
                  float least) {
  Bands energy = Bands::all(1);
  const auto keeps = [&](const Bands& share) { return (energy = energy * share).sum() >= least; };
  for (const Reflector& reflector : reflectors) {
    if (isMostlyHoles(reflector) && !keeps(energyKeptBy(view, reflector))) return {};
  }
  // The segments join end to end, so no wall can slip between two of them.
  Vec3 from = pair.listener;
  for (const Reflector& reflector : reflectors) {
    const Vec3 to =
        lerp(reflector.point, from, kLiftMetres / std::max(reflector.plane.signedDistanceTo(from), kLiftMetres));
    const Transmission segment = transmissionBetween(view, std::exchange(from, to), to, SegmentKind::reflected);
    if (segment.endsIn || !keeps(segment.energy)) return {};
  }
  if (!keeps(transmissionBetween(view, from, pair.source, SegmentKind::reflected).energy)) return {};
  for (const Reflector& reflector : reflectors) {
    if (!isMostlyHoles(reflector) && !keeps(energyKeptBy(view, reflector))) return {};
  }
  return energy;
}

// The narrowest reflector limits the whole path.
Bands narrowGainAlong(const WorldView& view, const SourceListenerPair& pair, std::span<const Reflector> reflectors,
                      double metres) {
  Bands gain = Bands::all(1);
  Vec3 from = pair.listener;
  double beforeMetres = 0;
  for (const Reflector& reflector : reflectors) {
    beforeMetres += distance(from, reflector.point);
    const SpecularBounce bounce{reflector.instance->mesh->surfaces[reflector.surface],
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
  const Vec3 apart = a.listenerImage - b.listenerImage;
  return dot(apart, apart) < kSameImageMetres * kSameImageMetres &&
         std::ranges::is_permutation(a.chain->links, b.chain->links) && a.chain->order == b.chain->order;
}

// From 1 for the same reflection down to 0.
double overlapOf(const Path& a, const Path& b) {
  const double nearness = 1 - std::abs(a.flight.delaySeconds - b.flight.delaySeconds) / kFresnelSeconds;
  if (nearness <= 0 || a.chain->order != b.chain->order) return 0;
  for (int index = 0; index < a.chain->order; ++index) {
    if (dot((*a.reflectors)[index].plane.normal, (*b.reflectors)[index].plane.normal) < kSameReflectorCosine) return 0;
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
    path.wideGain = path.wideGain * (1 / counts[index]);
    path.rank /= static_cast<float>(counts[index] * counts[index]);
  }
}

// A path that the planes allow. No ray has been cast along it yet.
struct Candidate {
  // Of its chain.
  size_t index = 0;
  uint64_t key = 0;
  bool isHeld = false;
  // What distance alone leaves.
  float energy = 0;
  Vec3 listenerImage;
  Reflectors reflectors;
};

std::vector<Candidate> candidatesOf(const World& world, const ChainSet& chains, const SourceListenerPair& pair,
                                    const ReflectionOutput& output) {
  const std::shared_ptr<const ChainBeams> beams = chains.beamsTo(world, pair.listener);
  const std::vector<const PosedChain*> possible = beams->chainsTo(pair.source);
  std::vector<Candidate> candidates;
  std::vector<double> heldKeys;
  // Most keys are not held, which their last byte is enough to tell.
  std::bitset<256> mayBeHeld;
  for (int row = 0; row < output.heldCount; ++row) {
    const double key = heldKeys.emplace_back(output.taps[row * Tap::stride + Tap::key]);
    if (key >= 0 && key < 0x1p63) mayBeHeld.set(static_cast<uint8_t>(static_cast<uint64_t>(key)));
  }
  candidates.reserve(std::min(possible.size(), kUsualCandidates));
  for (const PosedChain* posed : possible) __builtin_prefetch(posed);
  Reflectors reflectors;
  for (const PosedChain* posed : possible) {
    const uint64_t key = posed->tapKey;
    const bool isHeld =
        mayBeHeld[static_cast<uint8_t>(key)] && std::ranges::find(heldKeys, static_cast<double>(key)) != heldKeys.end();
    if (!isHeld && posed->order == kMaxOrder && output.isQuick()) continue;
    if (!findBounces(world, *posed, pair.source, reflectors)) continue;
    const Chain& chain = chains.chains()[posed->index];
    for (int link = 0; link < chain.order; ++link) reflectors[link].surface = chain.links[link].surface;
    const Vec3 &image = posed->links[chain.order - 1].image, unfolded = pair.source - image;
    candidates.push_back(
        {posed->index, key, isHeld, static_cast<float>(1 / dot(unfolded, unfolded)), image, reflectors});
  }
  return candidates;
}

// Those that have a tap come first, and then the shortest.
std::vector<const Candidate*> inSolvingOrder(std::span<const Candidate> candidates) {
  std::vector<const Candidate*> ordered(candidates.size());
  std::ranges::transform(candidates, ordered.begin(), [](const Candidate& candidate) { return &candidate; });
  std::ranges::sort(ordered, [](const Candidate* a, const Candidate* b) {
    return std::tie(b->isHeld, b->energy, a) < std::tie(a->isHeld, a->energy, b);
  });
  return ordered;
}

// The paths that carry sound. A quick solve leaves out those that cannot win a tap.
std::vector<KeyedPath> findPaths(const WorldView& view, const ChainSet& chains, std::span<const Candidate> candidates,
                                 const SourceListenerPair& pair, std::span<const double> trajectory,
                                 const ReflectionOutput& output) {
  std::vector<KeyedPath> paths;
  paths.reserve(candidates.size());
  // The ranks of the paths that would get the taps so far, the weakest on top.
  std::priority_queue<float, std::vector<float>, std::greater<>> tapped;
  const size_t capacity = output.taps.size() / Tap::stride;
  float strongest = 0;
  for (const Candidate* candidate : inSolvingOrder(candidates)) {
    const bool mustWin = output.isQuick() && !candidate->isHeld && capacity && tapped.size() == capacity;
    const float leastRank = std::max(mustWin ? tapped.top() : 0, kMaskedShare * strongest);
    if (Bands::all(candidate->energy).sum() < leastRank) continue;
    const Chain& chain = chains.chains()[candidate->index];
    const std::span<const Reflector> reflectors(candidate->reflectors.data(), chain.order);
    const Bands energy = energyAlong(view, pair, reflectors, std::max(leastRank / candidate->energy, kWeakestEnergy));
    if (energy.sum() == 0) continue;
    if (candidate->index < output.used.size()) output.used[candidate->index] = 1;

    const Vec3& image = candidate->listenerImage;
    Path path{&chain, &candidate->reflectors, image, {}, solveTimeOfFlight(pair, trajectory, image, 0), {}, {}};
    const auto repeats = [&](const KeyedPath& other) {
      return other.first == candidate->key || isSamePath(other.second, path);
    };
    if (std::ranges::any_of(paths, repeats)) continue;
    path.arrival = path.flight.towardsSource;
    for (int link = chain.order - 1; link >= 0; --link)
      path.arrival = reflect(path.arrival, reflectors[link].plane.normal);
    path.wideGain = path.flight.gain * amplitudeOf(energy);
    path.gain = path.wideGain * narrowGainAlong(view, pair, reflectors, distance(path.listenerImage, pair.source));
    path.rank = (path.gain * path.gain).sum() * (candidate->isHeld ? kHysteresis : 1);
    paths.emplace_back(candidate->key, path);
    strongest = std::max(strongest, path.rank);
    tapped.push(path.rank);
    if (tapped.size() > capacity) tapped.pop();
  }
  return paths;
}

// What a narrow reflector does not mirror, it spreads. The rays leave out the whole path, so in a room that energy has
// to join the late reverb. In the open it is gone, so it adds no more than wide surfaces pass to each other.
void depositSpreadEnergy(std::span<const KeyedPath> paths, double straightSeconds, std::span<double> echogram) {
  const auto spreadOf = [](const Path& path) { return path.wideGain * path.wideGain - path.gain * path.gain; };
  Bands spread, enclosed;
  for (const auto& [key, path] : paths) {
    spread = spread + spreadOf(path);
    if (path.chain->order > 1 && path.gain.low == path.wideGain.low) enclosed = enclosed + path.gain * path.gain;
  }
  const Bands share = minPerBand(spread, enclosed) * spread.map([](float all) { return all > 1e-30f ? 1 / all : 0; });
  for (const auto& [key, path] : paths) {
    const Bands energy = spreadOf(path) * share;
    if (energy.sum() > 0) deposit(echogram, path.flight.delaySeconds - straightSeconds, Octaves::from(energy), {});
  }
}

void writeBounces(const Path& path, double* row) {
  row[layout::BouncesRow::count] = path.chain->order;
  for (int index = 0; index < path.chain->order; ++index)
    (*path.reflectors)[index].point.write(row + layout::BouncesRow::points + 3 * index);
}

}  // namespace

int solveReflections(const World& world, const ChainSet& chains, const SourceListenerPair& pair,
                     std::span<const double> trajectory, const ReflectionOutput& output) {
  const std::vector<Candidate> candidates = candidatesOf(world, chains, pair, output);
  std::vector<KeyedPath> paths = findPaths(pair.viewOf(world), chains, candidates, pair, trajectory, output);
  shareFresnelZones(paths);
  std::ranges::stable_sort(paths, std::greater(), [](const auto& entry) { return entry.second.rank; });

  std::ranges::fill(output.overflowEchogram, 0);
  const double straightSeconds = distance(pair.source, pair.listener) / pair.speedOfSound;
  if (!output.isQuick()) depositSpreadEnergy(paths, straightSeconds, output.overflowEchogram);
  size_t count = 0;
  for (const auto& [key, path] : paths) {
    if (count == output.taps.size() / Tap::stride) {
      if (output.isQuick()) break;
      deposit(output.overflowEchogram, path.flight.delaySeconds - straightSeconds, Octaves::from(path.gain * path.gain),
              path.arrival);
      continue;
    }
    if (!output.bounces.empty()) writeBounces(path, &output.bounces[layout::BouncesRow::stride * count]);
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
