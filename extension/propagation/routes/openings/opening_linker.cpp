// Tries pairs of exits, and takes the pair with the shortest way between.
#include "propagation/routes/openings/opening_linker.h"

#include "propagation/routes/openings/opening_search.h"

namespace earshot::rays {
namespace {

// Lines are cast between the two fans, from points this share of the way along their rays and no further than this.
// Both were chosen by hand. More gets round larger obstacles, and more often out through a doorway.
constexpr double kLineEndShare = 0.85, kMaxLineEndMetres = 10;
// This many clear lines of the 40 spare the search for exits. A doorway lets one or two through, and more where an end
// is near it. Chosen by hand. Fewer take two rooms for one.
constexpr int kLinesInOneSpace = 10;
// Searches for exits. Each costs about 400 rays, and finds up to three openings. Chosen by hand. Fewer lose the way
// through several rooms.
constexpr int kMaxSearches = 2;

// A space is seen from this far beyond its opening, clear of the frame. Chosen by hand. More may land beyond a narrow
// corridor.
constexpr double kOutsideMetres = 0.6;
// Penalties for a pair of exits, as extra metres of path: for each open one, each shut one, and for not being in sight
// of each other. All were chosen by hand. A larger one accepts a longer way round to avoid that case.
constexpr double kMetresPerExit = 3, kMetresPerShutExit = 15, kMetresOutOfSight = 30;

// Leaving a point's space by one of its exits, or by none.
struct ExitChoice {
  std::optional<Opening> exit;
  Vec3 outside;
  double metres = 0;
};

// The opening by which the point was reached leads back, so it is no choice.
std::vector<ExitChoice> exitChoices(const WorldView& view, const Endpoint& end,
                                    const std::optional<Opening>& entrance) {
  std::vector<ExitChoice> choices{{std::nullopt, end.point}};
  for (const Opening& exit : exitsAround(view, end)) {
    if (entrance && distance(exit.centre, entrance->centre) < kSameOpeningMetres) continue;
    choices.push_back({exit, exit.centre + exit.forwards * kOutsideMetres,
                       distance(end.point, exit.centre) + (exit.isShut ? kMetresPerShutExit : kMetresPerExit)});
  }
  return choices;
}

struct ExitPair {
  ExitChoice out, in;
  double metres = kFarMetres;
  bool isInSight = false;
};

// The two with the shortest way between. Those that are in sight of each other come first.
ExitPair nearestOf(const WorldView& staticView, std::span<const ExitChoice> outs, std::span<const ExitChoice> ins) {
  ExitPair nearest;
  for (const ExitChoice& out : outs) {
    for (const ExitChoice& in : ins) {
      if (!out.exit && !in.exit) continue;
      const bool areBoth = out.exit && in.exit;
      const bool isInSight = (areBoth && distance(out.exit->centre, in.exit->centre) < kSameOpeningMetres) ||
                             !staticView.isBlocked(Ray::between(out.outside, in.outside));
      const double metres = out.metres + in.metres + distance(out.outside, in.outside) +
                            (isInSight ? 0 : (areBoth ? 1 : 2) * kMetresOutOfSight);
      if (metres < nearest.metres) nearest = {out, in, metres, isInSight};
    }
  }
  return nearest;
}

Opening reversed(const WorldView& view, const Opening& opening) {
  return openingAt(view, {opening.centre, -opening.forwards}).value_or(opening.flipped());
}

Vec3 beyond(const Opening& opening, double sign) { return opening.centre + opening.forwards * (sign * kOutsideMetres); }

// Fills the holes in a chain of openings: wherever one does not lead to the space of the next, their exits are tried.
class OpeningLinker {
 public:
  explicit OpeningLinker(const WorldView& view) : view_(view), staticView_(staticViewOf(view)) {}

  // Each end may lie just beyond an opening that is already part of the chain.
  void link(const Endpoint& from, const std::optional<Opening>& before, const Endpoint& to,
            const std::optional<Opening>& after) {
    if (sharesSpace(from, to)) return;
    if (searches_ == kMaxSearches) {
      chain.isWhole = false;
      return;
    }
    ++searches_;
    const auto [out, in, metres, isInSight] =
        nearestOf(staticView_, exitChoices(view_, from, before), exitChoices(view_, to, after));
    const bool isOneOpening = out.exit && in.exit && distance(out.exit->centre, in.exit->centre) < kSameOpeningMetres;
    if (!out.exit && !in.exit && staticView_.isBlocked(Ray::between(from.point, to.point))) chain.isWhole = false;
    if (out.exit) add(*out.exit);
    if (isInSight && !isOneOpening) addPassed(out.outside, in.outside);
    if (!isInSight && (out.exit || in.exit))
      link({view_, out.outside}, out.exit ? out.exit : before, {view_, in.outside}, in.exit ? in.exit : after);
    if (in.exit && !isOneOpening) add(reversed(view_, *in.exit));
  }

  void linkVia(const Endpoint& from, std::span<const Opening> known, const Endpoint& to) {
    for (size_t index = 0; index <= known.size(); ++index) {
      const bool isFirst = index == 0, isLast = index == known.size();
      const Vec3 start = isFirst ? from.point : beyond(known[index - 1], 1);
      const Vec3 end = isLast ? to.point : beyond(known[index], -1);
      // Ends that see each other may do so through a doorway that no diffraction points to.
      if (known.empty() || staticView_.isBlocked(Ray::between(start, end))) {
        link(isFirst ? from : Endpoint(view_, start), isFirst ? std::nullopt : std::optional(known[index - 1]),
             isLast ? to : Endpoint(view_, end), isLast ? std::nullopt : std::optional(known[index]));
      } else {
        addPassed(start, end);
      }
      if (!isLast) add(known[index]);
    }
  }

  OpeningChain chain;

 private:
  bool sharesSpace(const Endpoint& from, const Endpoint& to) const {
    return std::ssize(clearLinesBetween(view_, from, to)) >= kLinesInOneSpace;
  }

  // Two spaces may see each other through one more doorway.
  void addPassed(const Vec3& from, const Vec3& to) {
    for (const Opening& opening : openingsOnPath(view_, std::array{from, to})) add(opening);
  }

  void add(const Opening& opening) {
    const auto isSame = [&](const Opening& other) {
      return distance(other.centre, opening.centre) < kSameOpeningMetres;
    };
    if (std::ranges::none_of(chain.openings, isSame)) chain.openings.push_back(opening);
  }

  const WorldView &view_, staticView_;
  int searches_ = 0;
};

}  // namespace

std::vector<Ray> clearLinesBetween(const WorldView& view, const Endpoint& from, const Endpoint& to) {
  std::vector<Ray> lines;
  for (int index = 0; index < Endpoint::kRays; ++index) {
    const auto pointOf = [&](const Endpoint& end) {
      return end.point +
             Endpoint::direction(index) * std::min(kLineEndShare * end.hits[index].metres, kMaxLineEndMetres);
    };
    const Ray line = Ray::between(pointOf(from), pointOf(to));
    if (!view.isBlocked(line)) lines.push_back(line);
  }
  return lines;
}

OpeningChain linkOpenings(const WorldView& view, const Endpoint& from, std::span<const Opening> known,
                          const Endpoint& to) {
  OpeningLinker linker(view);
  linker.linkVia(from, known, to);
  return std::move(linker.chain);
}

}  // namespace earshot::rays
