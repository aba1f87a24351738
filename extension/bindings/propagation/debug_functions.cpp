#include "bindings/propagation/debug_functions.h"

#include "bindings/propagation/arguments.h"
#include "layouts.h"
#include "propagation/ambience/sky_fan.h"
#include "propagation/diffraction/edges.h"
#include "propagation/reverb/ray_batch.h"

namespace earshot::rays {
namespace {

constexpr size_t kWallStride = 9;
constexpr size_t kStrokeStride = 7;
// Against a ray that has just set out.
constexpr double kFaintestEscape = 0.01;
constexpr double kSamePointMetres = 4 * kTouchLiftMetres;
constexpr double kEndlessMetres = 0.99 * kFarMetres;

struct Stroke {
  Vec3 from, to;
  double strength;
};

// Where they do not all fit, an even choice of them does.
void returnStrokes(ScriptCall& call, int index, std::span<const Stroke> strokes) {
  const std::span<double> rows = call.doubles(index);
  const size_t count = std::min(strokes.size(), rows.size() / kStrokeStride);
  for (size_t row = 0; row < count; ++row) {
    const Stroke& stroke = strokes[row * strokes.size() / count];
    stroke.from.write(&rows[row * kStrokeStride]);
    stroke.to.write(&rows[row * kStrokeStride + 3]);
    rows[row * kStrokeStride + 6] = stroke.strength;
  }
  call.returnNumber(static_cast<double>(count));
}

void listWalls(ScriptCall& call) {
  const auto world = call.handle<World>(0);
  const Pair pair = pairAt(call, 1);
  const View view = pair.viewOf(*world);
  const std::span<double> rows = call.doubles(2);
  const Ray whole = Ray::between(pair.listener, pair.source);
  size_t count = 0;
  for (double start = 0; start < whole.length && kWallStride * (count + 1) <= rows.size(); ++count) {
    const Ray rest{whole.at(start), whole.direction, whole.length - start};
    const Hit hit = view.closest(rest);
    if (!hit) break;
    // A wall that holds the source has no far side.
    const std::optional<Wall> whollyCrossed = firstWall(view, rest);
    const Wall wall =
        whollyCrossed ? *whollyCrossed : Wall{crossLeg(view, rest.origin, pair.source).energy, rest.length};
    double* row = &rows[kWallStride * count];
    row[0] = start + std::min(hit.metres, wall.exitMetres);
    row[1] = start + wall.exitMetres;
    wall.energy.write(row + 2);
    hit.part().reflectance.write(row + 5);
    row[8] = hit.part().sheetMetres;
    start += wall.exitMetres + kTouchMetres;
  }
  call.returnNumber(static_cast<double>(count));
}

void listEscapes(ScriptCall& call) {
  const auto world = call.handle<World>(0);
  const auto batch = call.handle<RayBatch>(1);
  const double metres = call.number(2), perRay = static_cast<double>(batch->departures.size()) / (4 * kPi);
  std::vector<Stroke> strokes;
  // A batch keeps only the direction of a first leg.
  for (const Vec3& departure : batch->departures) {
    const Ray ray{batch->origin, departure};
    if (!View{*world}.isBlocked(ray)) strokes.push_back({ray.origin, ray.at(metres), 1});
  }
  for (size_t index = 0; index < batch->segmentPassages.size(); ++index) {
    // The fans' legs are in the order of their departures. Those that follow have been sent on through walls.
    if (index > 0 && batch->segmentPassages[index].departure < batch->segmentPassages[index - 1].departure) break;
    const double strength = batch->segmentPassages[index].energy.mid * perRay;
    if (batch->segments.extent[index] < kEndlessMetres || strength < kFaintestEscape) continue;
    const Ray ray{batch->origin + batch->segments.point(index), batch->segments.heading(index)};
    strokes.push_back({ray.origin, ray.at(metres), std::min(strength, 1.0)});
  }
  returnStrokes(call, 3, strokes);
}

void listEdges(ScriptCall& call) {
  const auto world = call.handle<World>(0);
  const std::span<const double> ends = call.doubles(1, 6);
  const size_t count = call.doubles(2).size() / kStrokeStride;
  std::vector<Stroke> strokes;
  for (const Stretch& edge : stretchesBetween({*world}, Vec3::read(&ends[0]), Vec3::read(&ends[3]), count))
    strokes.push_back({edge.at(edge.from), edge.at(edge.to), 1});
  returnStrokes(call, 2, strokes);
}

// Answers as another space does, and keeps the walks that lead from the listener to the sky.
class SkyWitness final : public Space {
 public:
  SkyWitness(const Space& space, std::span<const double> query, double lastLegMetres)
      : space_(space),
        listener_(Vec3::read(&query[layout::SkyQuery::listener])),
        blurMetres_(query[layout::SkyQuery::blurMetres]),
        lastLegMetres_(lastLegMetres) {}

  Touch closest(const Ray& ray, int32_t ignoredBody) const override {
    const Touch touch = space_.closest(ray, ignoredBody);
    if (ray.length >= kEndlessMetres) note(ray, touch);
    return touch;
  }
  Crossing cross(const Vec3& from, const Vec3& to, int32_t body) const override { return space_.cross(from, to, body); }
  std::optional<Wall> firstWall(const Ray& ray) const override { return space_.firstWall(ray); }
  bool isBuried(const Vec3& point, int32_t body) const override { return space_.isBuried(point, body); }

  // An even choice of whole walks.
  std::vector<Stroke> strokes(size_t most) const {
    size_t all = 0;
    for (const auto& walk : walks_) all += walk.size();
    std::vector<Stroke> chosen;
    for (size_t index = 0; index < walks_.size(); index += all / std::max<size_t>(most, 1) + 1) {
      if (chosen.size() + walks_[index].size() <= most)
        chosen.insert(chosen.end(), walks_[index].begin(), walks_[index].end());
    }
    return chosen;
  }

 private:
  void note(const Ray& ray, const Touch& touch) const {
    if (walk_.empty() || distance(walk_.back().to, ray.origin) > kSamePointMetres) {
      walk_.clear();
      left_ = 1;
      if (distance(ray.origin, listener_) > blurMetres_) return;
    }
    walk_.push_back({ray.origin, ray.at(touch ? touch.metres : lastLegMetres_), 0});
    if (touch) {
      left_ *= touch.part->reflectance.mid;
      return;
    }
    for (Stroke& leg : walk_) leg.strength = left_;
    if (ray.direction.y > 0) walks_.push_back(walk_);
    walk_.clear();
  }

  const Space& space_;
  Vec3 listener_;
  double blurMetres_, lastLegMetres_;
  mutable std::vector<Stroke> walk_;
  mutable double left_ = 1;
  mutable std::vector<std::vector<Stroke>> walks_;
};

void listSkyWalks(ScriptCall& call) {
  const auto space = call.handle<Space>(0);
  const std::span<const double> query = call.doubles(1, layout::SkyQuery::size);
  const SkyWitness witness(*space, query, call.number(2));
  std::array<double, layout::SkyFan::size> fan;
  traceSky(witness, query, fan);
  returnStrokes(call, 3, witness.strokes(call.doubles(3).size() / kStrokeStride));
}

constexpr ScriptFunction kKernels[] = {
    {"listWalls", listWalls},
    {"listEscapes", listEscapes},
    {"listEdges", listEdges},
    {"listSkyWalks", listSkyWalks},
};

}  // namespace

std::span<const ScriptFunction> inspectionKernels() { return kKernels; }

}  // namespace earshot::rays
