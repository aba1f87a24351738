// So few rays would seldom find a doorway by chance. So they are followed space by space, with a share of the rays for
// each however little energy it gets, and aimed from each space at the opening to the next.
#include "propagation/queries/guided_tracer.h"

#include "propagation/queries/connections.h"
#include "propagation/queries/particle_walk.h"

namespace earshot::rays {
namespace {

// The rays of a route, at about 0.2 µs each. Noise grows with its length, and the most keep a query under 1 ms.
constexpr double kFewestRays = 1050;
constexpr double kRaysPerMetre = 30;
constexpr double kMostRays = 1650;
// In sight, the direct sound and the solved echoes carry much of the level.
constexpr double kRaysInSight = 700;
// For what goes through a wall while there is a way round it.
constexpr double kRaysBeyondRoute = 200;
// Rays sent through walls, where those are the only way and where they are not. Each costs about four others.
constexpr double kWallRays = 64, kWallRaysBesideOpening = 12;
// Rays that test the sight of the end: a share of the last space's, and a few from each space before it.
constexpr double kJoinedShare = 0.14, kJoinedPastOpening = 24;
// A space that can add less than this share, 0.13 dB, is not followed.
constexpr double kFaintestSpace = 0.03;

bool isFaint(const Population& space, const Endpoint& end, const Bands& heard) {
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
  return std::min(kFewestRays + kRaysPerMetre * metres, kMostRays) / static_cast<double>(spaces);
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

GuidedTrace traceGuided(const View& view, const GuidedQuery& query) {
  const Route& route = query.route;
  const Vec3& end = query.to.point;
  TraceContext context(view, query.solved, query.airPerMetre);
  std::vector<Population> spaces(
      1 + (route.isOneSpace ? std::min<size_t>(route.wallCount, 1) : std::max(route.openings.size(), route.wallCount)));
  Bands heard;
  for (size_t index = 0; index < spaces.size(); ++index) {
    Population& space = spaces[index];
    if (index > 0 && isFaint(space, query.to, heard)) continue;
    const Walk walk = walkOf(query, index);
    if (index == 0) space.entering = emit(context, walk);
    const std::vector<Particle> passed = follow(context, walk, space);
    const double joined = walk.exit ? kJoinedPastOpening : kJoinedShare * walk.rays;
    heard = heard + join(context, space.bounces, {end, walk.exit, walk.isInTheOpen, joined});
    if (index + 1 == spaces.size()) break;

    const Onward onward{walk.exit, walkOf(query, index + 1).goal, spaces[index + 1], spaces.back(), end};
    onward.next.entering.insert(onward.next.entering.end(), passed.begin(), passed.end());
    if (walk.exit && index == 0) aimFromPoint(context, walk.entry, onward);
    if (walk.exit) aimFromBounces(context, space.bounces, onward);
    if (route.wallCount > 0)
      passWalls(context, space.bounces, walk.exit || route.isOneSpace ? kWallRaysBesideOpening : kWallRays, onward);
  }
  return {heard, context.chains.all()};
}

}  // namespace earshot::rays
