// Lists walls, escaping rays, edges and sky paths as rows for the debug view.
#include "bindings/propagation/debug_functions.h"

#include "bindings/propagation/arguments.h"
#include "layouts.h"
#include "propagation/ambience/sky_fan.h"
#include "propagation/diffraction/edges/edges.h"
#include "propagation/reverb/ray_batch.h"

namespace earshot::rays {
namespace {

namespace WallRow = layout::CrossedWallRow;
namespace LineRow = layout::DebugLine;

// Escaping rays with less of their first energy, −20 dB, are not drawn. Chosen by hand. Less clutters the view.
constexpr double kFaintestEscape = 0.01;
// A ray that starts this near the last one's hit continues its path.
constexpr double kSamePointMetres = 4 * kSurfaceOffsetMetres;
// A ray this long has no end.
constexpr double kEndlessMetres = 0.99 * kFarMetres;

struct DebugLine {
  Vec3 from, to;
  double strength;
};

// Where they do not all fit, an evenly spaced selection is returned.
void returnLines(ScriptCall& call, int index, std::span<const DebugLine> lines) {
  const std::span<double> rows = call.doubles(index);
  const size_t count = std::min(lines.size(), rows.size() / LineRow::stride);
  for (size_t row = 0; row < count; ++row) {
    const DebugLine& line = lines[row * lines.size() / count];
    line.from.write(&rows[row * LineRow::stride + LineRow::from]);
    line.to.write(&rows[row * LineRow::stride + LineRow::to]);
    rows[row * LineRow::stride + LineRow::strength] = line.strength;
  }
  call.returnNumber(static_cast<double>(count));
}

void listWalls(ScriptCall& call) {
  const auto world = call.handle<World>(0);
  const SourceListenerPair pair = pairAt(call, 1);
  const WorldView view = pair.viewOf(*world);
  const std::span<double> rows = call.doubles(2);
  const Ray whole = Ray::between(pair.listener, pair.source);
  size_t count = 0;
  for (double start = 0; start < whole.length && WallRow::stride * (count + 1) <= rows.size(); ++count) {
    const Ray rest{whole.at(start), whole.direction, whole.length - start};
    const Hit hit = view.closest(rest);
    if (!hit) break;
    // A wall that holds the source has no far side.
    const std::optional<Wall> whollyCrossed = firstWall(view, rest);
    const Wall wall =
        whollyCrossed ? *whollyCrossed : Wall{transmissionBetween(view, rest.origin, pair.source).energy, rest.length};
    double* row = &rows[WallRow::stride * count];
    row[WallRow::entry] = start + std::min(hit.metres, wall.exitMetres);
    row[WallRow::exit] = start + wall.exitMetres;
    wall.energy.write(row + WallRow::transmitted);
    hit.part().reflectance.write(row + WallRow::reflectance);
    row[WallRow::sheetMetres] = hit.part().sheetMetres;
    start += wall.exitMetres + kSameWallMetres;
  }
  call.returnNumber(static_cast<double>(count));
}

void listEscapes(ScriptCall& call) {
  const auto world = call.handle<World>(0);
  const auto batch = call.handle<RayBatch>(1);
  const double metres = call.number(2), perRay = static_cast<double>(batch->startDirections.size()) / (4 * kPi);
  std::vector<DebugLine> lines;
  // A batch keeps only the direction of a first segment.
  for (const Vec3& startDirection : batch->startDirections) {
    const Ray ray{batch->origin, startDirection};
    if (!WorldView{*world}.isBlocked(ray)) lines.push_back({ray.origin, ray.at(metres), 1});
  }
  for (size_t index = 0; index < batch->segmentPaths.size(); ++index) {
    // The fans' segments are in the order of their start directions. Those that follow have been sent on through walls.
    if (index > 0 && batch->segmentPaths[index].startDirection < batch->segmentPaths[index - 1].startDirection) break;
    const double strength = batch->segmentPaths[index].energy.inBand(1) * perRay;
    if (batch->segments.extent[index] < kEndlessMetres || strength < kFaintestEscape) continue;
    const Ray ray{batch->origin + batch->segments.point(index), batch->segments.heading(index)};
    lines.push_back({ray.origin, ray.at(metres), std::min(strength, 1.0)});
  }
  returnLines(call, 3, lines);
}

void listEdges(ScriptCall& call) {
  const auto world = call.handle<World>(0);
  const std::span<const double> ends = call.doubles(1, 6);
  const size_t count = call.doubles(2).size() / LineRow::stride;
  std::vector<DebugLine> lines;
  for (const EdgeSpan& edge : edgeSpansBetween({*world}, Vec3::read(&ends[0]), Vec3::read(&ends[3]), count))
    lines.push_back({edge.at(edge.from), edge.at(edge.to), 1});
  returnLines(call, 2, lines);
}

// Passes casts on to another ray caster, and records the paths that lead from the listener to the sky.
class SkyPathRecorder final : public RayCaster {
 public:
  SkyPathRecorder(const RayCaster& caster, std::span<const double> query, double lastSegmentMetres)
      : caster_(caster),
        listener_(Vec3::read(&query[layout::SkyQuery::listener])),
        blurMetres_(query[layout::SkyQuery::blurMetres]),
        lastSegmentMetres_(lastSegmentMetres) {}

  SurfaceHit closest(const Ray& ray, int32_t ignoredBody) const override {
    const SurfaceHit hit = caster_.closest(ray, ignoredBody);
    if (ray.length >= kEndlessMetres) record(ray, hit);
    return hit;
  }
  Transmission transmission(const Vec3& from, const Vec3& to, int32_t body) const override {
    return caster_.transmission(from, to, body);
  }
  std::optional<Wall> firstWall(const Ray& ray) const override { return caster_.firstWall(ray); }
  bool isBuried(const Vec3& point, int32_t body) const override { return caster_.isBuried(point, body); }

  // An evenly spaced selection of whole paths.
  std::vector<DebugLine> lines(size_t maxLines) const {
    size_t all = 0;
    for (const auto& path : paths_) all += path.size();
    std::vector<DebugLine> chosen;
    for (size_t index = 0; index < paths_.size(); index += all / std::max<size_t>(maxLines, 1) + 1) {
      if (chosen.size() + paths_[index].size() <= maxLines)
        chosen.insert(chosen.end(), paths_[index].begin(), paths_[index].end());
    }
    return chosen;
  }

 private:
  void record(const Ray& ray, const SurfaceHit& hit) const {
    if (path_.empty() || distance(path_.back().to, ray.origin) > kSamePointMetres) {
      path_.clear();
      energy_ = 1;
      if (distance(ray.origin, listener_) > blurMetres_) return;
    }
    path_.push_back({ray.origin, ray.at(hit ? hit.metres : lastSegmentMetres_), 0});
    if (hit) {
      energy_ *= hit.part->reflectance.mid;
      return;
    }
    for (DebugLine& segment : path_) segment.strength = energy_;
    if (ray.direction.y > 0) paths_.push_back(path_);
    path_.clear();
  }

  const RayCaster& caster_;
  Vec3 listener_;
  double blurMetres_, lastSegmentMetres_;
  mutable std::vector<DebugLine> path_;
  mutable double energy_ = 1;
  mutable std::vector<std::vector<DebugLine>> paths_;
};

void listSkyPaths(ScriptCall& call) {
  const auto caster = call.handle<RayCaster>(0);
  const std::span<const double> query = call.doubles(1, layout::SkyQuery::size);
  const SkyPathRecorder recorder(*caster, query, call.number(2));
  std::array<double, layout::SkyFan::size> fan;
  traceSky(recorder, query, fan);
  returnLines(call, 3, recorder.lines(call.doubles(3).size() / LineRow::stride));
}

constexpr ScriptFunction kFunctions[] = {
    {"listWalls", listWalls},
    {"listEscapes", listEscapes},
    {"listEdges", listEdges},
    {"listSkyPaths", listSkyPaths},
};

}  // namespace

std::span<const ScriptFunction> debugFunctions() { return kFunctions; }

}  // namespace earshot::rays
