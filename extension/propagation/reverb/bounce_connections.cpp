// Weighs many pairs of bounce points, and casts shadow rays between the few that it picks.
#include "propagation/reverb/bounce_connections.h"

#include <bit>

#include "propagation/reverb/source_paths.h"
#include "propagation/reverb/span_thinning.h"

namespace earshot::rays {
namespace {

// The late rays' mean segment must be so many of the detector's radii, which is over the width of the source's space.
// Chosen by hand. Less connects where the detector needs no help.
constexpr double kLargerRadii = 5;
// A high bounce has at least so many of those radii, and this share of that mean. Both were chosen by hand. Less
// connects within the source's space, and near points, which are noisy; more leaves more paths to the detector.
constexpr double kHighRadii = 3, kHighShareOfMean = 0.5;
// A place is open if more of the late segments leave the level. There the specular lobe would bring back sound that
// really goes to the sky. Chosen by hand: a courtyard has several times as many.
constexpr double kMostEscapingShare = 0.05;
// Paths are connected from the age at which the rays' mean segment has this share of the late one. Before that many are
// still in a small space round the listener, whose specular runs the lobe would weaken. Chosen by hand.
constexpr double kMovedOutShare = 0.85;
// For each shadow ray that a span may take: the source's rays, and the pairs that are weighed. Both were chosen by
// hand, so that each leaves about as much noise for its cost.
constexpr double kSourceRaysPerConnection = 5, kPairsPerConnection = 400;

struct Connection : SpanPick {
  const Octaves& energy() const { return unshadowed; }

  const RayBatch* batch;
  const BouncePoint *ofListener, *ofSource;
  float lateMetres;
  Octaves unshadowed;
};

// One batch's bounce points, as one of the source's sees them.
struct Pairing {
  // Leaves out the pairs that face away from each other or make no high bounce, and the paths of taps and scatter
  // points.
  void weigh(const BouncePoint& ofListener, std::vector<Connection>& connections) const {
    const BouncePoint::Triple across{place.x - ofListener.place.x, place.y - ofListener.place.y,
                                     place.z - ofListener.place.z};
    const float leaving = across.dot(ofListener.normal), arriving = -across.dot(ofSource.normal),
                squared = across.dot(across);
    if (!(std::min(leaving, arriving - highMetres) > 0) || ofListener.order + ofSource.order <= kMaxOrder) return;
    const float metres = std::sqrt(squared), perMetre = 1 / metres;
    const float lateMetres = ofListener.pathMetres + metres + ofSource.pathMetres - straightMetres;
    const int span = EchogramAverage::spanAt(lateMetres * secondsPerMetre);
    if (span < firstSpan || !average.takes(span)) return;
    const Octaves energy = ofListener.intensity(leaving * perMetre, across.dot(ofListener.mirrored) * perMetre) *
                           ofSource.intensity(arriving * perMetre, -across.dot(ofSource.mirrored) * perMetre);
    connections.push_back({{span, scale * perMetre * perMetre}, &batch, &ofListener, &ofSource, lateMetres, energy});
  }

  const RayBatch& batch;
  const BouncePoint& ofSource;
  const EchogramAverage& average;
  // Of the source's point, from the batch's origin.
  BouncePoint::Triple place;
  float straightMetres, highMetres, secondsPerMetre, scale;
  int firstSpan;
};

}  // namespace

ConnectedPaths connectedPathsFor(RayBatches batches, double radiusMetres, double speedOfSound) {
  const SegmentTally tally = tallyOf(batches);
  const SegmentTally::Sums& late = tally.late();
  const double meanMetres = late.meanMetres();
  if (!(late.escapingCount < kMostEscapingShare * late.count && meanMetres > kLargerRadii * radiusMetres)) return {};
  int age = SegmentTally::kAges - 1;
  while (age > 0 && tally.at(age - 1).meanMetres() > kMovedOutShare * meanMetres) --age;
  return {BounceHeights::decimetresOf(std::max(kHighRadii * radiusMetres, kHighShareOfMean * meanMetres)),
          EchogramAverage::spanAt(SegmentTally::startMetresOf(age) / speedOfSound)};
}

void connectBounces(const WorldView& view, RayBatches batches, const SourceListenerPair& pair,
                    const ConnectionOptions& options, EchogramAverage& average) {
  const double most = options.connectionsPerSpan;
  const uint64_t seed = std::bit_cast<uint64_t>(options.phase + most) ^
                        mixBits(std::bit_cast<uint64_t>(pair.source.x + kPi * pair.source.y + pair.source.z / kPi));
  const std::vector<BouncePoint> points =
      traceSourcePaths(view, pair,
                       {static_cast<int>(std::clamp(kSourceRaysPerConnection * most, 1.0, 4096.0)), seed,
                        options.radiusMetres, options.paths.highDecimetres});
  double pairCount = 0;
  for (const auto& batch : batches) pairCount += static_cast<double>(batch->bouncePoints.size() * points.size());
  const auto stride = static_cast<size_t>(1 + pairCount / std::max(kPairsPerConnection * most, 1.0));

  const std::vector<double> shares = sharesOf(batches);
  std::vector<Connection> connections;
  connections.reserve(static_cast<size_t>(pairCount) / stride / 2);
  size_t first = mixBits(seed);
  for (const BouncePoint& ofSource : points) {
    ++first;
    for (size_t index = 0; index < batches.size(); ++index) {
      const RayBatch& batch = *batches[index];
      const Vec3 source = pair.source - batch.origin;
      const Pairing pairing{batch,
                            ofSource,
                            average,
                            BouncePoint::Triple::of(source + ofSource.place.vector()),
                            static_cast<float>(length(source)),
                            static_cast<float>(options.paths.highDecimetres) / 10,
                            static_cast<float>(1 / pair.speedOfSound),
                            static_cast<float>(shares[index] * static_cast<double>(stride)),
                            options.paths.firstSpan};
      for (size_t at = first % stride; at < batch.bouncePoints.size(); at += stride)
        pairing.weigh(batch.bouncePoints[at], connections);
    }
  }
  thinByEnergy(connections, most, options.phase);

  for (const Connection& connection : connections) {
    const RayBatch& batch = *connection.batch;
    if (view.isBlocked(Ray::between(pair.source + connection.ofSource->place.vector(),
                                    batch.origin + connection.ofListener->place.vector())))
      continue;
    // The source's rays are the fewer, so each of them counts as a sample. Their numbers are apart from the listener's.
    average.add(connection.span, -2 - connection.ofSource->ray, connection.lateMetres / pair.speedOfSound,
                afterAir(connection.unshadowed * connection.scale, batch.airPerMetre,
                         distance(pair.source, batch.origin) + connection.lateMetres),
                batch.startDirections[connection.ofListener->ray],
                connection.ofListener < batch.bouncePoints.data() + batch.airborneBounceCount);
  }
}

}  // namespace earshot::rays
