#include "propagation/direct/transmission.h"

namespace earshot::rays {
namespace {

// A leg through more faces than this passes nothing.
constexpr size_t kMaxHits = 64;
// A closed mesh that is deeper than this may be a room, so its faces count as sheets.
constexpr double kDeepestMeshWallMetres = 1.5;
// Bent sound that meets a door edgeways goes round its tip, so it pays for no more than this many thicknesses.
constexpr double kMostMoverThicknesses = 1.5;
// A ray through the very edge of a solid may meet its way out and not its way in, so two must agree.
constexpr Vec3 kProbes[] = {{0.2672612419124244, 0.8017837257372732, 0.5345224838248488},
                            {-0.5773502691896258, 0.7559289460184544, -0.3086066999241838}};
constexpr double kProbeMetres = 6;

double thicknessOf(const Instance& instance) {
  const Box& box = instance.mesh->bvh.bounds;
  return std::min({box.high[0] - box.low[0], box.high[1] - box.low[1], box.high[2] - box.low[2]});
}

class Layers : public Walls {
 public:
  Layers(const View& view, const Ray& ray, Leg leg = Leg::straight) : ray_(ray), leg_(leg) {
    const size_t count = view.allHits(ray, hits_.list);
    isOverfull = count > kMaxHits;
    if (isOverfull) return;
    const std::span<Hit> hits(hits_.list, count);
    std::ranges::sort(hits, {}, &Hit::metres);
    for (size_t first = 0; first < count; ++first) {
      if (!hits[first] || hits[first].triangle->fill == Fill::voxel) continue;
      if (hits[first].triangle->fill == Fill::sheet) {
        add(hits[first].metres, hits[first].metres, hits[first].part(), *hits[first].instance);
      } else {
        pairUp(hits.subspan(first));
      }
    }
    for (const Instance* instance : view.world.volumes) {
      if (view.staticOnly && instance->moving) continue;
      const Volume& volume = *instance->mesh->volume;
      const bool isHit = std::ranges::find(hits, instance, &Hit::instance) != hits.end();
      if (isHit || volume.cells().isSolid(volume.cellAt(instance->pose.undo(ray.origin)))) addCells(*instance);
    }
    sort();
  }

  bool isOverfull = false;
  const Instance* endsIn = nullptr;
  const Part* startsIn = nullptr;

 private:
  void add(double from, double to, const Part& part, const Instance& instance) {
    const double most =
        leg_ == Leg::bent && instance.moving ? kMostMoverThicknesses * thicknessOf(instance) : kInfinity;
    Walls::add({from, to, &part, to - from > most ? most / (to - from) : 1});
  }

  void addCells(const Instance& instance) {
    const Part* inside = nullptr;
    double entry = 0;
    bool hasRoom = true;
    const Vec3 origin = instance.pose.undo(ray_.origin), direction = instance.pose.turnBack(ray_.direction);
    instance.mesh->volume->walk(origin, direction, ray_.length, [&](const Border& border) {
      if (inside && border.metres > entry) hasRoom = Walls::add({entry, border.metres, inside, 1});
      inside = border.after == Cells::kAir ? nullptr : &instance.piece->parts[border.after];
      entry = border.metres;
      if (border.axis < 0) startsIn = inside;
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
    const bool isConvex = hits[0].triangle->fill == Fill::convex;
    int depth = 0;
    double entry = 0, entryCosine = 0, lastMetres = -1;
    bool lastEntered = false;
    for (Hit& hit : hits) {
      if (!hit || hit.instance != instance || hit.triangle->solid() != solid || hit.triangle->fill == Fill::sheet)
        continue;
      const double cosine = -dot(hit.outwards(), ray_.direction), metres = hit.metres;
      const bool enters = cosine > 0;
      hit = {};
      // Neighbouring triangles overlap by the seal.
      const bool isRepeat =
          lastMetres >= 0 && enters == lastEntered && (isConvex || metres - lastMetres < kTouchMetres);
      lastMetres = metres;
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

  // Left unset: this is on the path of every blocked leg.
  union Hits {
    Hits() {}
    Hit list[kMaxHits];
  } hits_;
  const Ray& ray_;
  const Leg leg_;
};

}  // namespace

Crossing crossLeg(const View& view, const Vec3& from, const Vec3& to, Leg leg) {
  const Ray ray = Ray::between(from, to);
  Layers layers(view, ray, leg);
  if (layers.isOverfull) return {{}, false, nullptr};
  Crossing crossing{Bands::all(1), !layers.hasWall(), layers.endsIn};
  while (layers.hasWall()) crossing.energy = crossing.energy * layers.takeWall().energy;
  return crossing;
}

std::optional<Wall> firstWall(const View& view, const Ray& ray) {
  Layers layers(view, ray);
  if (!layers.hasWall()) return std::nullopt;
  const Wall wall = layers.takeWall();
  return wall.exitMetres < ray.length ? std::optional(wall) : std::nullopt;
}

const Part* solidAround(const View& view, const Vec3& point) {
  const auto along = [&](const Vec3& direction) {
    const Ray ray{point, direction, kProbeMetres};
    return Layers(view, ray).startsIn;
  };
  const Part* part = along(kProbes[0]);
  return part && along(kProbes[1]) ? part : nullptr;
}

bool isBuried(const View& seen, const Vec3& point) {
  const View view{seen.world, seen.ignoredBody, true, seen.ignoredParts};
  const auto leavesSolid = [&](const Vec3& direction) {
    const Hit hit = view.closest({point, direction});
    return hit && hit.triangle->fill == Fill::convex && dot(hit.outwards(), direction) > 0;
  };
  return std::ranges::all_of(kProbes, leavesSolid) || solidAround(view, point);
}

}  // namespace earshot::rays
