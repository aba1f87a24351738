// The scans of a batch, compiled once for each instruction set.
#include "propagation/reverb/batch_scan.h"

#include <bit>
#include <xsimd/xsimd.hpp>

namespace earshot::rays::EARSHOT_ISA {
namespace {

using Wide = xsimd::batch<float>;
static_assert(RayColumns::kPadding % Wide::size == 0 && RayBatch::kRun % Wide::size == 0);

// Where a point lies from a vector of rows: along their headings, and the square of its distance beside them.
struct Offset {
  [[gnu::always_inline]] Offset(const RayColumns& columns, size_t at, const Vec3& point) {
    const auto load = [at](const std::vector<float>& column) { return Wide::load_unaligned(column.data() + at); };
    const Wide x = static_cast<float>(point.x) - load(columns.x);
    const Wide y = static_cast<float>(point.y) - load(columns.y);
    const Wide z = static_cast<float>(point.z) - load(columns.z);
    along = x * load(columns.headingX) + y * load(columns.headingY) + z * load(columns.headingZ);
    besideSquared = xsimd::max(x * x + y * y + z * z - along * along, Wide(0));
  }

  Wide along, besideSquared;
};

// A bit for each segment whose point, so far along it, is behind one of the walls.
[[gnu::always_inline]] inline auto lanesBehindWalls(const RayColumns& segments, size_t at, const Wide& along,
                                                    const GrowingSphere& sphere) {
  const auto onAxis = [&](const std::vector<float>& starts, const std::vector<float>& headings, double centre) {
    return Wide::load_unaligned(starts.data() + at) + Wide::load_unaligned(headings.data() + at) * along -
           static_cast<float>(centre);
  };
  const Wide x = onAxis(segments.x, segments.headingX, sphere.centre.x),
             y = onAxis(segments.y, segments.headingY, sphere.centre.y),
             z = onAxis(segments.z, segments.headingZ, sphere.centre.z);
  Wide lowest(0);
  for (const auto& [normalX, normalY, normalZ, metres] : sphere.walls)
    lowest = xsimd::min(lowest, x * normalX + y * normalY + z * normalZ + metres);
  return (lowest < Wide(0)).mask();
}

void segmentsInSphere(const RayColumns& segments, const GrowingSphere& sphere, std::vector<Passage>& found) {
  for (size_t at = 0; at < segments.x.size(); at += Wide::size) {
    const Offset offset(segments, at, sphere.centre);
    const Wide metres = Wide::load_unaligned(segments.extent.data() + at);
    const Wide ahead = xsimd::max(offset.along, Wide(0)), beyond = offset.along - xsimd::min(ahead, metres);
    const Wide late = Wide::load_unaligned(segments.pathMetres.data() + at) + ahead - sphere.straightMetres;
    const Wide radius = xsimd::min(xsimd::max(late * sphere.radiusPerLateMetre, Wide(sphere.smallestRadius)),
                                   Wide(sphere.largestRadius));
    const auto touches = (offset.besideSquared + beyond * beyond < radius * radius) & (metres > Wide(0)) &
                         (late >= Wide(sphere.leastLateMetres));
    auto mask = touches.mask();
    if (!mask) continue;
    const Wide half = xsimd::sqrt(xsimd::max(radius * radius - offset.besideSquared, Wide(0)));
    const Wide middle = (xsimd::max(offset.along - half, Wide(0)) + xsimd::min(offset.along + half, metres)) * 0.5f;
    const auto hidden = lanesBehindWalls(segments, at, middle, sphere);
    float lateMetres[Wide::size];
    late.store_unaligned(lateMetres);
    for (; mask; mask &= mask - 1) {
      const int lane = std::countr_zero(mask);
      found.push_back({static_cast<int32_t>(at) + lane, lateMetres[lane], (hidden >> lane & 1) != 0});
    }
  }
}

void lambertEnergies(const RayColumns& points, const Vec3& source, float minHeight, float blurPerMetre,
                     ScatterEnergies& energies) {
  for (size_t run = 0; run < energies.ofRuns.size(); ++run) {
    Wide sum(0);
    for (size_t at = run * RayBatch::kRun; at < (run + 1) * RayBatch::kRun; at += Wide::size) {
      const Offset offset(points, at, source);
      const Wide height = xsimd::max(offset.along, Wide(minHeight));
      const Wide blur = Wide::load_unaligned(points.pathMetres.data() + at) * blurPerMetre;
      const auto isNear = offset.besideSquared < blur * blur;
      const Wide squared = xsimd::max(offset.besideSquared, blur * blur) + height * height,
                 metres = xsimd::sqrt(squared);
      // Lambert's law, or its mean over the disc.
      const Wide perEnergy = xsimd::select(isNear, Wide(2), height) /
                             (xsimd::select(isNear, metres + height, squared) * metres * static_cast<float>(kPi));
      const Wide share =
          xsimd::select(offset.along > Wide(0), perEnergy * Wide::load_unaligned(points.extent.data() + at), Wide(0));
      share.store_unaligned(energies.ofPoints.data() + at);
      sum += share;
    }
    energies.ofRuns[run] = xsimd::reduce_add(sum);
  }
}

}  // namespace

const ScanFunctions scanFunctions{segmentsInSphere, lambertEnergies};

}  // namespace earshot::rays::EARSHOT_ISA
