// Traces a route space by space, since so few rays would seldom find a doorway by chance. Each space gets a share of
// the rays however little energy it has, and they are aimed from it at the opening to the next.
#include "propagation/queries/guided_tracer.h"

#include "propagation/queries/connections.h"
#include "propagation/queries/particle_walk.h"

namespace earshot::rays {
namespace {

// The rays of a route, at about 0.2 µs each: a base, more for each metre since noise grows with length, and a limit
// that aims to keep a query under 1 ms. All were chosen by hand. The benchmarks `queries` and `answers` show the time
// and the error that they trade.
constexpr double kMinRays = 1050;
constexpr double kRaysPerMetre = 30;
constexpr double kMaxRays = 1650;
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
// A space that can add less than this share, 0.13 dB, is not followed. Chosen by hand. More saves rays, and reads that
// much too low.
constexpr double kFaintestSpace = 0.03;

bool isFaint(const SpaceParticles& space, const Endpoint& end, const Bands& heard) {
  double entering = 0;
  for (const Particle& particle : space.entering) entering += weightOf(particle.energy);
  return 2 * entering / (end.reachMetres * end.reachMetres) <= kFaintestSpace * weightOf(heard);
}

double raysPerSpace(const GuidedQuery& query, size_t spaces) {
  const Route& route = query.route;
  if (route.wallCount == 0 && route.openings.empty()) return kRaysInSight;
  double metres = 0;
  Vec3 point = query.from.point;
  for (const Opening& opening : route.openings)
    metres += distance(std::exchange(point, opening.centre), opening.centre);
  metres += distance(point, query.to.point);
  return std::min(kMinRays + kRaysPerMetre * metres, kMaxRays) / static_cast<double>(spaces);
}

Walk walkOf(const GuidedQuery& query, size_t index) {
  const Route& route = query.route;
  const std::vector<Opening>& openings = route.openings;
  const Opening* exit = index < openings.size() ? &openings[index] : nullptr;
  const size_t onRoute = route.isOneSpace ? 1 : 1 + (openings.empty() ? route.wallCount : openings.size());
  return {index > 0 && index <= openings.size() ? openings[index - 1].centre : query.from.point,
          exit ? exit->centre : query.to.point, exit,
          index == 0 ? query.from.isInTheOpen() : index == openings.size() && query.to.isInTheOpen(),
          query.rayShare * (index < onRoute ? raysPerSpace(query, onRoute) : kRaysBeyondRoute)};
}

}  // namespace

GuidedTrace traceGuided(const WorldView& view, const GuidedQuery& query) {
  const Route& route = query.route;
  const Vec3& end = query.to.point;
  TraceContext context(view, query.solved, query.airPerMetre);
  std::vector<SpaceParticles> spaces(
      1 + (route.isOneSpace ? std::min<size_t>(route.wallCount, 1) : std::max(route.openings.size(), route.wallCount)));
  Bands heard;
  for (size_t index = 0; index < spaces.size(); ++index) {
    SpaceParticles& space = spaces[index];
    if (index > 0 && isFaint(space, query.to, heard)) continue;
    const Walk walk = walkOf(query, index);
    if (index == 0) space.entering = emit(context, walk);
    const std::vector<Particle> passed = follow(context, walk, space);
    const double shadowRays = walk.exit ? kShadowRaysBeforeOpening : kShadowRayShare * walk.rays;
    heard = heard + connectToEnd(context, space.bounces, {end, walk.exit, walk.isInTheOpen, shadowRays});
    if (index + 1 == spaces.size()) break;

    const NextSpace nextSpace{walk.exit, walkOf(query, index + 1).goal, spaces[index + 1], spaces.back(), end};
    nextSpace.next.entering.insert(nextSpace.next.entering.end(), passed.begin(), passed.end());
    if (walk.exit && index == 0) aimFromPoint(context, walk.entry, nextSpace);
    if (walk.exit) aimFromBounces(context, space.bounces, nextSpace);
    if (route.wallCount > 0)
      transmitThroughWalls(context, space.bounces, walk.exit || route.isOneSpace ? kWallRaysBesideOpening : kWallRays,
                           nextSpace);
  }
  return {heard, context.chains.all()};
}

}  // namespace earshot::rays
