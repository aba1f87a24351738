// Traces a route space by space, since so few rays would seldom find a doorway by chance. Each space gets a share of
// the rays however little energy it has, and they are aimed from it at the opening to the next.
#include "propagation/routes/guided_tracer.h"

#include "propagation/routes/connections.h"
#include "propagation/routes/particle_walk.h"

namespace earshot::rays {
namespace {

// The rays of a route, at about 0.2 µs each: a base, more for each space, more for each metre across one since noise
// grows with length, and a limit that aims to keep a query under 1 ms. All were chosen by hand. The benchmarks
// `queries` and `answers` show the time and the error that they trade.
constexpr double kRaysPerRoute = 300;
constexpr double kRaysPerSpace = 250;
constexpr double kRaysPerMetre = 40;
constexpr double kMaxRays = 1650;
// A long route passes that limit, since each space adds its noise. Chosen by hand. Fewer lose the sound in some space.
constexpr double kFewestRaysPerSpace = 400;
// With the ends in sight, the direct sound and the solved reflections carry much of the level, so fewer rays do. Chosen
// by hand. Fewer are faster and noisier.
constexpr double kRaysInSight = 700;
// For the space behind a wall, while there is also a way round it. Chosen by hand. Fewer are faster, and noisier where
// the wall is light.
constexpr double kRaysBeyondRoute = 200;
// Rays sent through walls, where those are the only way and where they are not. Each costs about four others. Both were
// chosen by hand. Fewer make the transmitted level noisier.
constexpr double kWallRays = 64, kWallRaysBesideOpening = 12;
// Shadow rays to the end: a share of the last space's rays, and a fixed number from each space before it. Both were
// chosen by hand. Fewer are faster, and noisier where the end is partly hidden.
constexpr double kShadowRayShare = 0.14, kShadowRaysBeforeOpening = 24;
// A playing sound's route leaves shut doors to the listener's rays, unless it has so many openings that none of those
// get through. Chosen by hand. Fewer count that sound twice.
constexpr size_t kFewestOpeningsForDoors = 4;
// A space that can add less than this share, 0.13 dB, is not followed. Chosen by hand. More saves rays, and reads that
// much too low.
constexpr double kFaintestSpace = 0.03;

bool isFaint(const SpaceParticles& space, const Endpoint& end, const Octaves& heard) {
  double entering = 0;
  for (const Particle& particle : space.entering) entering += weightOf(particle.energy);
  return 2 * entering / (end.reachMetres * end.reachMetres) <= kFaintestSpace * weightOf(heard);
}

// One for each space.
std::vector<Walk> walksOf(const GuidedQuery& query) {
  const std::vector<Opening>& openings = query.route.openings;
  const size_t wallCount = query.airborneResponses ? 0 : query.route.wallCount;
  const bool isOneSpace = query.route.isOneSpace;
  const size_t onRoute = isOneSpace ? 1 : 1 + (openings.empty() ? wallCount : openings.size());
  std::vector<Walk> walks(1 + (isOneSpace ? std::min<size_t>(wallCount, 1) : std::max(openings.size(), wallCount)));
  double wanted = 0;
  for (size_t index = 0; index < walks.size(); ++index) {
    Walk& walk = walks[index];
    walk.entry = index > 0 && index <= openings.size() ? openings[index - 1].centre : query.from.point;
    walk.exit = index < openings.size() ? &openings[index] : nullptr;
    walk.goal = walk.exit ? walk.exit->centre : query.to.point;
    walk.isInTheOpen = index == 0 ? query.from.isInTheOpen() : index == openings.size() && query.to.isInTheOpen();
    if (index < onRoute) wanted += walk.rays = kRaysPerSpace + kRaysPerMetre * distance(walk.entry, walk.goal);
  }
  const double most = std::max(kMaxRays, kFewestRaysPerSpace * static_cast<double>(onRoute));
  const double affordable =
      (wallCount == 0 && openings.empty() ? kRaysInSight : std::min(kRaysPerRoute + wanted, most)) / wanted;
  for (size_t index = 0; index < walks.size(); ++index)
    walks[index].rays = query.rayShare * (index < onRoute ? affordable * walks[index].rays : kRaysBeyondRoute);
  return walks;
}

}  // namespace

GuidedTrace traceGuided(const WorldView& view, const GuidedQuery& query) {
  const Route& route = query.route;
  const Vec3& end = query.to.point;
  std::vector<SpaceResponse>* responses = query.airborneResponses;
  TraceContext context(view, query.solved, Octaves::fromLevels(query.pair.airPerMetre), query.seed);
  if (query.pair.hasCone()) (query.startsAtSource ? context.ofStart : context.ofEnd).pair = &query.pair;
  context.rayShare = query.rayShare;
  context.transmits = !responses || route.openings.size() >= kFewestOpeningsForDoors;
  const std::vector<Walk> walks = walksOf(query);
  std::vector<SpaceParticles> spaces(walks.size());
  Octaves heard;
  for (size_t index = 0; index < spaces.size(); ++index) {
    SpaceParticles& space = spaces[index];
    if (index > 0 && isFaint(space, query.to, heard)) continue;
    const Walk& walk = walks[index];
    if (index == 0) space.entering = emit(context, walk);
    const std::vector<Particle> passed = follow(context, walk, space);
    SpaceResponse* response = responses ? &responses->emplace_back(SpaceResponse{{}, {}, space.repetition}) : nullptr;
    const double shadowRays = walk.exit ? kShadowRaysBeforeOpening * query.rayShare : kShadowRayShare * walk.rays;
    heard = heard + connectToEnd(context, space.bounces,
                                 {query.to.detectorCentroid,
                                  std::span(route.openings).subspan(std::min(index, route.openings.size())),
                                  walk.isInTheOpen, shadowRays, response ? &response->arrivals : nullptr});
    if (index + 1 == spaces.size()) break;

    const NextSpace nextSpace{walk.exit, walks[index + 1].goal, spaces[index + 1], spaces.back(), end};
    nextSpace.next.entering.insert(nextSpace.next.entering.end(), passed.begin(), passed.end());
    if (walk.exit && index == 0) aimFromPoint(context, walk.entry, nextSpace);
    if (walk.exit) aimFromBounces(context, space.bounces, nextSpace);
    if (response) {
      for (const Particle& particle : nextSpace.next.entering)
        response->passed.push_back({particle.timing, particle.energy});
    } else if (route.wallCount > 0)
      transmitThroughWalls(context, space.bounces, walk.exit || route.isOneSpace ? kWallRaysBesideOpening : kWallRays,
                           nextSpace);
  }
  return {heard, context.chains.all()};
}

}  // namespace earshot::rays
