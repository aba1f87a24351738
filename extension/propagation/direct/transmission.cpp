// Turns the hits along a ray into layers of solid, and tests whether a point is inside a solid.
#include "propagation/direct/transmission.h"

namespace earshot::rays {
namespace {

// A segment through more faces than this transmits nothing. Chosen by hand. More takes stack and time on every blocked
// segment.
constexpr size_t kMaxHits = 64;
// A closed mesh that is deeper than this may be a room, so its faces count as sheets. Chosen by hand. More takes small
// rooms for solid; less lets too much through thick walls.
constexpr double kDeepestMeshWallMetres = 1.5;
// Diffracted sound that meets a door edgeways goes round its tip, so it loses no more than this many thicknesses would
// take. Chosen by hand. More makes a swinging door cut the sound as it lines up with the path.
constexpr double kMaxDoorThicknesses = 1.5;
// Faces that are more than 60° from opposite form a corner, and not the two sides of a wall. Chosen by hand. Less takes
// a tapering pane for a corner.
constexpr double kCornerCosine = -0.5;
// Directions of the rays that test whether a point is in a solid. A ray through the very edge of a solid may meet its
// way out and not its way in, so both must agree.
constexpr Vec3 kInsideTestDirections[] = {kSkewAxes[0], kSkewAxes[1]};
// The length of those rays. Chosen by hand. More finds larger solids, and hits more faces on the way.
constexpr double kInsideTestMetres = 6;

double thicknessOf(const Instance& instance) {
  const Box& box = instance.mesh->bvh.bounds;
  return std::min({box.high[0] - box.low[0], box.high[1] - box.low[1], box.high[2] - box.low[2]});
}

class Layers : public Walls {
 public:
  Layers(const WorldView& view, const Ray& ray, SegmentKind kind = SegmentKind::straight) : ray_(ray), kind_(kind) {
    const size_t count = view.allHits(ray, hits_.list);
    isOverfull = count > kMaxHits;
    if (isOverfull) return;
    const std::span<Hit> hits(hits_.list, count);
    std::ranges::sort(hits, {}, &Hit::metres);
    for (size_t first = 0; first < count; ++first) {
      if (!hits[first] || hits[first].triangle->solidity == Solidity::voxel) continue;
      if (hits[first].triangle->solidity == Solidity::sheet) {
        add(hits[first].metres, hits[first].metres, hits[first].part(), *hits[first].instance);
      } else {
        pairUp(hits.subspan(first));
      }
    }
    for (const Instance* instance : view.world.voxelInstances) {
      if (view.staticOnly && instance->moving) continue;
      const VoxelSnapshot& voxels = *instance->mesh->voxels;
      const bool isHit = std::ranges::find(hits, instance, &Hit::instance) != hits.end();
      if (isHit || voxels.cells().isSolid(voxels.cellAt(instance->pose.applyInverse(ray.origin)))) addCells(*instance);
    }
    sort();
  }

  bool isOverfull = false;
  const Instance* endsIn = nullptr;
  const Part* startsIn = nullptr;

 private:
  void add(double from, double to, const Part& part, const Instance& instance) {
    const double most =
        kind_ == SegmentKind::diffracted && instance.moving ? kMaxDoorThicknesses * thicknessOf(instance) : kInfinity;
    Walls::add({from, to, &part, to - from > most ? most / (to - from) : 1});
  }

  void addCells(const Instance& instance) {
    const Part* inside = nullptr;
    double entry = 0;
    int entryAxis = -1;
    bool hasRoom = true;
    const Vec3 origin = instance.pose.applyInverse(ray_.origin),
               direction = instance.pose.applyInverseBasis(ray_.direction);
    instance.mesh->voxels->traverse(origin, direction, ray_.length, [&](const CellBoundary& boundary) {
      if (inside && kind_ == SegmentKind::reflected && entryAxis >= 0 && boundary.axis != entryAxis)
        hasRoom = Walls::add({entry, entry, inside, 1});
      if (inside && boundary.metres > entry) hasRoom = Walls::add({entry, boundary.metres, inside, 1});
      inside = boundary.after == kAirPart ? nullptr : &instance.piece->parts[boundary.after];
      entry = boundary.metres;
      entryAxis = boundary.axis;
      if (boundary.axis < 0) startsIn = inside;
      return !hasRoom;
    });
    if (!inside || !hasRoom) return;
    Walls::add({entry, ray_.length, inside, 1});
    endsIn = &instance;
  }

  // Turns the hits on the first hit's solid into layers, and clears them.
  void pairUp(std::span<Hit> hits) {
    const Part& part = hits[0].part();
    const Instance* instance = hits[0].instance;
    const int32_t solid = hits[0].triangle->solid();
    const bool isConvex = hits[0].triangle->solidity == Solidity::convex;
    int depth = 0;
    double entry = 0, entryCosine = 0, lastMetres = -1;
    Vec3 lastOutwards;
    bool lastEntered = false;
    for (Hit& hit : hits) {
      if (!hit || hit.instance != instance || hit.triangle->solid() != solid ||
          hit.triangle->solidity == Solidity::sheet)
        continue;
      const Vec3 outwards = hit.outwards();
      const double cosine = -dot(outwards, ray_.direction), metres = hit.metres;
      const bool enters = cosine > 0;
      hit = {};
      // Neighbouring triangles overlap by the seal.
      const bool isRepeat =
          lastMetres >= 0 && enters == lastEntered && (isConvex || metres - lastMetres < kSameWallMetres);
      // The seal may put the two faces of a corner in either order.
      if (kind_ == SegmentKind::reflected && lastMetres >= 0 && enters != lastEntered &&
          (!enters ? dot(outwards, lastOutwards) > kCornerCosine : metres - lastMetres < kSameWallMetres))
        add(metres, metres, part, *instance);
      lastMetres = metres;
      lastOutwards = outwards;
      lastEntered = enters;
      if (isRepeat) continue;
      if (enters) {
        if (depth++ == 0) std::tie(entry, entryCosine) = std::pair(metres, cosine);
      } else if (depth == 0) {
        add(isConvex ? 0 : metres, metres, part, *instance);
        if (isConvex) startsIn = &part;
      } else if (--depth == 0) {
        const bool mayBeRoom = !isConvex && (metres - entry) * entryCosine > kDeepestMeshWallMetres;
        if (mayBeRoom) add(entry, entry, part, *instance);
        add(mayBeRoom ? metres : entry, metres, part, *instance);
      }
    }
    if (depth == 0) return;
    add(entry, isConvex ? ray_.length : entry, part, *instance);
    if (isConvex && (!endsIn || endsIn->moving)) endsIn = instance;
  }

  // Left unset: this is on the path of every blocked segment.
  union Hits {
    Hits() {}
    Hit list[kMaxHits];
  } hits_;
  const Ray& ray_;
  const SegmentKind kind_;
};

}  // namespace

Transmission transmissionBetween(const WorldView& view, const Vec3& from, const Vec3& to, SegmentKind kind) {
  const Ray ray = Ray::between(from, to);
  Layers layers(view, ray, kind);
  if (layers.isOverfull) return {{}, false, nullptr};
  Transmission transmission{Bands::all(1), !layers.hasWall(), layers.endsIn};
  while (layers.hasWall()) transmission.energy = transmission.energy * layers.takeWall().energy;
  return transmission;
}

std::optional<Wall> firstWall(const WorldView& view, const Ray& ray) {
  Layers layers(view, ray);
  if (!layers.hasWall()) return std::nullopt;
  const Wall wall = layers.takeWall();
  return wall.exitMetres < ray.length ? std::optional(wall) : std::nullopt;
}

const Part* solidAround(const WorldView& view, const Vec3& point) {
  const auto along = [&](const Vec3& direction) {
    const Ray ray{point, direction, kInsideTestMetres};
    return Layers(view, ray).startsIn;
  };
  const Part* part = along(kInsideTestDirections[0]);
  return part && along(kInsideTestDirections[1]) ? part : nullptr;
}

bool isBuried(const WorldView& seen, const Vec3& point) {
  const WorldView view{seen.world, seen.ignoredBody, true, seen.ignoredParts};
  const auto leavesSolid = [&](const Vec3& direction) {
    const Hit hit = view.closest({point, direction});
    return hit && hit.triangle->solidity == Solidity::convex && dot(hit.outwards(), direction) > 0;
  };
  return std::ranges::all_of(kInsideTestDirections, leavesSolid) || solidAround(view, point);
}

}  // namespace earshot::rays
