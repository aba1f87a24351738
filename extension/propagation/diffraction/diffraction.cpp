// Runs the stages of the model in turn, and packs what they find.
#include "propagation/diffraction/diffraction.h"

#include "propagation/diffraction/edges/edge_paths.h"
#include "propagation/diffraction/edges/edges.h"
#include "propagation/diffraction/reflected_paths.h"
#include "propagation/direct/transmission.h"

namespace earshot::rays {
namespace {

namespace Query = layout::DiffractionQuery;
namespace Result = layout::PackedDiffraction;
namespace Row = layout::DiffractionRow;

// The profiles give up a way that is this much longer than the line, or the line's own length if that is more. Chosen
// by hand: such a way loses 35 dB in the mid band. More cuts more of the world.
constexpr double kLongestWayMetres = 20;
// A path with less than this share of the strongest one's amplitude, in every band, gets no tap. Chosen by hand. Less
// spends taps on paths that the strongest masks.
constexpr float kWeakestShare = 0.08f;
// What a silhouette transmits is measured this far inside it, and for this far behind it. Chosen by hand. Less finds
// only the thin rim of a round thing.
constexpr double kInsideMetres = 0.05, kBehindMetres = 1;
// Of a run of contacts along a round surface, no more than this many are reported.
constexpr size_t kPointsPerBend = 4;

void writeRow(const DiffractionPath& path, const std::optional<Plane>& atListener, const std::optional<Plane>& atSource,
              double* row) {
  int count = 0;
  const auto add = [&](const Vec3& point) {
    if (count == Row::maxPoints) --count;
    point.write(row + Row::points + 3 * count++);
  };
  const auto addBounce = [&](const Plane& plane, const Vec3& image, const Vec3& contact) {
    const double depth = -plane.signedDistanceTo(image);
    add(lerp(image, contact, depth / std::max(depth + std::max(plane.signedDistanceTo(contact), 0.0), 1e-9)));
  };
  if (atListener) addBounce(*atListener, path.listener, path.contacts.front().point);
  for (const Bend& bend : path.bends()) {
    const size_t all = bend.contacts.size(), shown = std::min(all, kPointsPerBend);
    for (size_t index = 0; index < shown; ++index)
      add(bend.contacts[index * (all - 1) / std::max<size_t>(shown - 1, 1)].point);
  }
  if (atSource) addBounce(*atSource, path.source, path.contacts.back().point);
  path.gain.write(row + Row::gain);
  row[Row::metres] = path.metres() - distance(path.contacts.back().point, path.source);
  row[Row::pointCount] = count;
  row[Row::startsWithBounce] = atListener.has_value();
}

void writeTap(const SourceListenerPair& pair, std::span<const double> trajectory, const ReflectedPath& reflected,
              double* tap) {
  namespace Tap = layout::Tap;
  const DiffractionPath& path = reflected.unfolded;
  const Vec3 last = path.contacts.back().point;
  const TimeOfFlight flight =
      solveTimeOfFlight(pair, trajectory, reflected.atSource ? reflected.atSource->mirror(last) : last,
                        path.metres() - distance(last, path.source));
  Vec3 arrival = normalized(path.contacts.front().point - path.listener);
  if (reflected.atListener) arrival = reflect(arrival, reflected.atListener->normal);
  tap[Tap::key] = reflected.mirrorId % Result::mirrorIds;
  tap[Tap::delaySeconds] = flight.delaySeconds;
  tap[Tap::delayRate] = flight.delayRate(pair, arrival);
  arrival.write(tap + Tap::direction);
  (flight.gain * path.gain).write(tap + Tap::gain);
  tap[Tap::ownHrir] = 0;
}

Bands strongestOf(std::span<const DiffractionPath> paths) {
  Bands strongest;
  for (const DiffractionPath& path : paths) strongest = maxPerBand(strongest, path.relativeGain());
  return strongest;
}

bool isMasked(const Bands& gain, const Bands& strongest) { return (gain - strongest * kWeakestShare).largest() <= 0; }

void writeReflected(const SourceListenerPair& pair, ReflectedPaths reflected, const Bands& strongest,
                    const DiffractionBuffers& buffers) {
  const std::span<double> result = buffers.result;
  std::erase_if(reflected.paths,
                [&](const ReflectedPath& path) { return isMasked(path.unfolded.relativeGain(), strongest); });
  // Against one distance, which `relativeGain` is not for images.
  std::ranges::stable_sort(reflected.paths, std::greater(),
                           [](const ReflectedPath& path) { return path.unfolded.gain.mid / path.unfolded.metres(); });
  const size_t count = std::min<size_t>(reflected.paths.size(), Result::maxReflected);
  for (size_t index = 0; index < count; ++index) {
    const ReflectedPath& path = reflected.paths[index];
    double* row = &result[Result::paths + (Result::maxPaths + index) * Row::stride];
    writeRow(path.unfolded, path.atListener, path.atSource, row);
    row[Row::imageOf] = path.pathIndex;
    writeTap(pair, buffers.trajectory, path, &buffers.taps[index * layout::Tap::stride]);
  }
  result[Result::reflectedCount] = static_cast<double>(count);
  if (reflected.shaded.empty()) return;
  const auto& [metres, gain] =
      std::ranges::min(reflected.shaded, {}, [](const ShadedReflection& shaded) { return shaded.gain.mid; });
  result[Result::shadedPathDifference] = metres - distance(pair.listener, pair.source);
  gain.write(&result[Result::shadedGain]);
}

void solveLit(const WorldView& view, const SourceListenerPair& pair, const LineOfSight& line,
              const DiffractionBuffers& buffers) {
  const LitZone zone = measureLitZone(view, line);
  (zone.gain + zone.roundGain).write(&buffers.result[Result::openGain]);
  if (!zone.nearest) return;
  const Ray ray = Ray::between(line.listener, zone.nearest->point - zone.nearest->outwards * kInsideMetres);
  const Transmission rim = transmissionBetween(view, ray.origin, ray.at(ray.length + kBehindMetres));
  if (!rim.isClear) amplitudeOf(rim.energy).write(&buffers.result[Result::rimGain]);
  if (buffers.query[Query::reflects] != 0) writeReflected(pair, reflectLitPath(view, line, zone), zone.gain, buffers);
}

void solveShadowed(const WorldView& view, const SourceListenerPair& pair, const LineOfSight& line,
                   const DiffractionBuffers& buffers) {
  WaysRound ways = findWaysRound(view, line, std::max(kLongestWayMetres, distance(line.listener, line.source)));
  if (ways.isGrazing) {
    solveLit(view, pair, line, buffers);
    // A seam that passes nothing leaves the other ways to be found.
    if (buffers.result[Result::openGain + 1] > 0) return;
  }
  std::vector<DiffractionPath> paths = withEdgePaths(view, line, std::move(ways), buffers.query, buffers.edgePaths);
  const Bands strongest = strongestOf(paths);
  std::erase_if(paths, [&](const DiffractionPath& path) { return isMasked(path.relativeGain(), strongest); });
  if (std::ssize(paths) > Result::maxPaths) paths.resize(Result::maxPaths);
  passNearThings(view, line.wavenumbers, paths);
  buffers.result[Result::pathCount] = static_cast<double>(paths.size());
  for (size_t index = 0; index < paths.size(); ++index)
    writeRow(paths[index], {}, {}, &buffers.result[Result::paths + index * Row::stride]);
  if (buffers.query[Query::reflects] != 0)
    writeReflected(pair, reflectPaths(view, line, paths), strongestOf(paths), buffers);
}

}  // namespace

void solveDiffraction(const World& world, const SourceListenerPair& pair, const DiffractionBuffers& buffers) {
  const WorldView view = pair.viewOf(world);
  const LineOfSight line{pair.listener, pair.source, Bands::read(&buffers.query[Query::wavenumbers])};
  std::ranges::fill(buffers.result.first(Result::paths), 0);
  const bool isBlocked = buffers.query[Query::isBlocked] != 0;
  if (!(distance(line.listener, line.source) > kEdgeLiftMetres)) {
    Bands::all(!isBlocked).write(&buffers.result[Result::openGain]);
  } else if (isBlocked) {
    return solveShadowed(view, pair, line, buffers);
  } else {
    solveLit(view, pair, line, buffers);
  }
  std::ranges::fill(buffers.edgePaths, 0);
}

}  // namespace earshot::rays
