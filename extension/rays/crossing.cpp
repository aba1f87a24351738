#include "rays/crossing.h"

namespace earshot::rays {
namespace {

// A leg through more faces than this passes nothing.
constexpr size_t kMaxHits = 64;
// Layers closer than this are one wall.
constexpr double kTouchMetres = 2e-3;
// A closed mesh that is deeper than this may be a room, so its faces count as sheets.
constexpr double kDeepestMeshWallMetres = 1.5;
// Bent sound that meets a door edgeways goes round its tip, so it pays for no more than this many thicknesses.
constexpr double kMostMoverThicknesses = 1.5;
constexpr Ray kProbe{{}, {0.2672612419124244, 0.8017837257372732, 0.5345224838248488}, 6};

// A stretch of solid along the ray, or a sheet where it has no length.
struct Layer {
  double from, to;
  const Part* part;
  // The share of its mass that is paid for.
  double share;
};

double thicknessOf(const Instance& instance) {
  const Box& box = instance.mesh->bvh.bounds;
  return std::min({box.high[0] - box.low[0], box.high[1] - box.low[1], box.high[2] - box.low[2]});
}

class Layers {
 public:
  Layers(const View& view, const Ray& ray, Leg leg = Leg::straight) : ray_(ray), leg_(leg) {
    const size_t count = view.allHits(ray, hits_.list);
    isOverfull = count > kMaxHits;
    if (isOverfull) return;
    const std::span<Hit> hits(hits_.list, count);
    std::ranges::sort(hits, {}, &Hit::metres);
    for (size_t first = 0; first < count; ++first) {
      if (!hits[first]) continue;
      if (hits[first].triangle->fill == Fill::sheet) {
        add(hits[first].metres, hits[first].metres, hits[first].part(), *hits[first].instance);
      } else {
        pairUp(hits.subspan(first));
      }
    }
    std::sort(layers_, layers_ + count_, [](const Layer& a, const Layer& b) { return a.from < b.from; });
  }

  bool hasWall() const { return next_ < count_; }

  // Touching layers make one wall, whose masses add. Where they overlap, the heavier counts.
  Wall takeWall() {
    const size_t first = next_;
    double end = layers_[first].to;
    while (next_ < count_ && layers_[next_].from <= end + kTouchMetres) end = std::max(end, layers_[next_++].to);
    const std::span<const Layer> wall(layers_ + first, next_ - first);

    Bands mass, sheetMass;
    for (const Layer& layer : wall) {
      if (layer.from == layer.to) sheetMass = larger(sheetMass, layer.part->massPerMetre * layer.part->sheetMetres);
    }
    for (double at = wall.front().from; at < end;) {
      double until = end;
      Bands density;
      for (const Layer& layer : wall) {
        if (layer.to <= at) continue;
        until = std::min(until, layer.from > at ? layer.from : layer.to);
        if (layer.from <= at) density = larger(density, layer.part->massPerMetre * layer.share);
      }
      mass = mass + density * (until - at);
      at = until;
    }
    return {energyThrough(larger(mass, sheetMass)), end};
  }

  bool isOverfull = false;
  const Instance* endsIn = nullptr;
  const Part* startsIn = nullptr;

 private:
  void add(double from, double to, const Part& part, const Instance& instance) {
    const double most =
        leg_ == Leg::bent && instance.moving ? kMostMoverThicknesses * thicknessOf(instance) : kInfinity;
    layers_[count_++] = {from, to, &part, to - from > most ? most / (to - from) : 1};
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
  Layer layers_[kMaxHits];
  size_t count_ = 0, next_ = 0;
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
  const Ray ray{point, kProbe.direction, kProbe.length};
  return Layers(view, ray).startsIn;
}

}  // namespace earshot::rays
