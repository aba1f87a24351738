// The scans of a batch, compiled once for each instruction set.
#include "propagation/reverb/batch_scan.h"

#include <bit>
#include <xsimd/xsimd.hpp>

namespace earshot::rays::EARSHOT_ISA {
namespace {

using Wide = xsimd::batch<float>;
static_assert(RayColumns::kPadding % Wide::size == 0 && ScatterEnergies::kRun % Wide::size == 0);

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

void segmentsInSphere(const RayColumns& segments, const Vec3& centre, float radius, std::vector<int32_t>& found) {
  for (size_t at = 0; at < segments.x.size(); at += Wide::size) {
    const Offset offset(segments, at, centre);
    const Wide metres = Wide::load_unaligned(segments.extent.data() + at);
    const Wide beyond = offset.along - xsimd::min(xsimd::max(offset.along, Wide(0)), metres);
    const auto touches = (offset.besideSquared + beyond * beyond < Wide(radius * radius)) & (metres > Wide(0));
    for (auto mask = touches.mask(); mask; mask &= mask - 1)
      found.push_back(static_cast<int32_t>(at) + std::countr_zero(mask));
  }
}

void lambertEnergies(const RayColumns& points, const Vec3& source, float minHeight, ScatterEnergies& energies) {
  for (size_t run = 0; run < energies.ofRuns.size(); ++run) {
    const size_t first = run * ScatterEnergies::kRun, end = std::min(first + ScatterEnergies::kRun, points.x.size());
    Wide sum(0);
    for (size_t at = first; at < end; at += Wide::size) {
      const Offset offset(points, at, source);
      const Wide height = xsimd::max(offset.along, Wide(minHeight));
      const Wide squared = offset.besideSquared + height * height;
      const Wide perEnergy = height / (squared * xsimd::sqrt(squared) * static_cast<float>(kPi));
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
