// Times the ray kernels and Embree in turns, on one core, and prints every round as JSON. Usage: bench-rays HALL ROUNDS
#include <embree4/rtcore.h>

#include <cstdio>
#include <filesystem>
#include <fstream>

#include "bench/clock.h"
#include "propagation/envelope/envelope.h"
#include "propagation/reverb/echogram.h"
#include "propagation/reverb/gather.h"
#include "propagation/reverb/source_room.h"

namespace earshot::bench {
namespace {

using namespace rays;

constexpr int kPaths = 4096, kBounces = 16, kSources = 32;
// As at the high tier.
constexpr double kPassagesPerSpan = 64;
constexpr Vec3 kListener{1.3, 1.7, 0.9};

template <typename Work>
double millisecondsOf(const Work& work) {
  const double start = microsecondsOf(CLOCK_PROCESS_CPUTIME_ID);
  work();
  return (microsecondsOf(CLOCK_PROCESS_CPUTIME_ID) - start) / 1000;
}

class Embree {
 public:
  Embree() : device_(rtcNewDevice("threads=1")) {}
  Embree(const Embree&) = delete;
  Embree& operator=(const Embree&) = delete;
  ~Embree() {
    if (scene_) rtcReleaseScene(scene_);
    rtcReleaseDevice(device_);
  }

  long version() const { return rtcGetDeviceProperty(device_, RTC_DEVICE_PROPERTY_VERSION); }

  // Returns the time of the build alone.
  double build(std::span<const float> corners) {
    if (scene_) rtcReleaseScene(scene_);
    scene_ = rtcNewScene(device_);
    const RTCGeometry mesh = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_TRIANGLE);
    void* vertices =
        rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 12, corners.size() / 3);
    void* indices = rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 12, corners.size() / 9);
    std::ranges::copy(corners, static_cast<float*>(vertices));
    for (unsigned index = 0; index < corners.size() / 3; ++index) static_cast<unsigned*>(indices)[index] = index;
    rtcCommitGeometry(mesh);
    rtcAttachGeometry(scene_, mesh);
    rtcReleaseGeometry(mesh);
    return millisecondsOf([&] { rtcCommitScene(scene_); });
  }

  double closest(const Ray& ray) const {
    float origin[3], direction[3];
    ray.origin.write(origin);
    ray.direction.write(direction);
    RTCRayHit query{};
    query.ray = {origin[0],  origin[1], origin[2], 0, direction[0], direction[1], direction[2], 0,
                 kFarMetres, ~0u,       0,         0};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    rtcIntersect1(scene_, &query);
    return query.ray.tfar;
  }

 private:
  RTCDevice device_;
  RTCScene scene_ = nullptr;
};

std::shared_ptr<const World> worldOf(std::shared_ptr<const Mesh> mesh) {
  auto piece = std::make_shared<Piece>();
  piece->mesh = std::move(mesh);
  const Bands reflectance{0.93f, 0.92f, 0.88f}, scattering{0.15f, 0.3f, 0.45f};
  piece->parts = {{true,
                   1,
                   reflectance,
                   scattering,
                   {500, 2500, 10000},
                   0.2f,
                   Octaves::from(reflectance),
                   Octaves::from(scattering)}};
  const Transform pose{.origin = piece->mesh->origin};
  return std::make_shared<World>(std::vector<Instance>{{piece, piece->mesh.get(), pose, false}}, nullptr);
}

std::vector<Ray> diffuseRays(const World& world) {
  Random random(1);
  std::vector<Ray> all;
  while (all.size() < kPaths * kBounces) {
    Ray ray{kListener, random.direction()};
    for (int bounce = 0; bounce < kBounces; ++bounce) {
      const Hit hit = WorldView{world}.closest(all.emplace_back(ray));
      if (!hit) break;
      const Vec3 normal = hit.normalFacing(ray.direction);
      ray = {ray.at(hit.metres - std::min(1e-3, hit.metres / 2)), random.lambertDirection(normal)};
    }
  }
  all.resize(kPaths * kBounces);
  return all;
}

template <typename Cast>
double timeRays(std::span<const Ray> all, std::vector<double>& metres, const Cast& cast) {
  metres.resize(all.size());
  return millisecondsOf([&] { std::ranges::transform(all, metres.begin(), cast); });
}

// Rays, and each source's detector, echogram and envelope.
double timeLateField(const std::shared_ptr<const World>& world, int sources, int seed) {
  std::array<double, layout::TraceQuery::size> query{};
  kListener.write(&query[layout::TraceQuery::listener]);
  query[layout::TraceQuery::seed] = seed;
  query[layout::TraceQuery::fanRays] = 1024;
  query[layout::TraceQuery::segments] = kPaths * kBounces;
  query[layout::TraceQuery::maxBounces] = kBounces - 1;
  query[layout::TraceQuery::maxPathMetres] = 1e4;
  query[layout::TraceQuery::smallestReflectorSquareMetres] = kSmallestReflectorSquareMetres;
  Random random(2);
  return millisecondsOf([&] {
    const auto batch = traceRays(world, query);
    for (int source = 0; source < sources; ++source) {
      std::array<double, layout::PackedPair::size> values{};
      Vec3{50 * random.next() - 25, 1.8, 30 * random.next() - 15}.write(&values[layout::PackedPair::source]);
      kListener.write(&values[layout::PackedPair::listener]);
      values[layout::PackedPair::speedOfSound] = 343;
      Bands::all(1).write(&values[layout::PackedPair::coneGain]);
      values[layout::PackedPair::sourceClearance] = 0.3;
      std::array<double, layout::SourceRoom::size> sourceRoom{};
      std::array<double, kEchogramSize> echogram{}, overflowEchogram{};
      std::array<double, kMaxEnvelopeSize> nodes;
      std::array<double, layout::ReverbSummary::size> summary;
      estimateSourceRoom(*world, SourceListenerPair(values), 0, sourceRoom);
      std::array<double, kEchogramSpansSize> spans{};
      for (size_t at = layout::EchogramSpan::share; at < spans.size(); at += layout::EchogramSpan::stride)
        spans[at] = 1;
      EchogramAverage average(echogram, spans);
      gatherEchogram(*world, {&batch, 1}, SourceListenerPair(values), {sourceRoom, ChainSet(), kPassagesPerSpan},
                     average);
      shapeEnvelope(echogram, overflowEchogram, {16}, nodes, summary);
    }
  });
}

void run(const char* hallFile, int rounds) {
  std::vector<float> corners(std::filesystem::file_size(hallFile) / sizeof(float));
  std::ifstream(hallFile, std::ios::binary)
      .read(reinterpret_cast<char*>(corners.data()), corners.size() * sizeof(float));
  const std::shared_ptr<Shape> shape = makeTriangleShape(corners);
  const Transform identity;
  Embree embree;
  std::printf(R"({"embreeVersion":%ld,"triangles":%zu,"rayCount":%d,"rounds":[)", embree.version(), corners.size() / 9,
              kPaths * kBounces);
  for (int round = 0; round < rounds; ++round) {
    const double embreeBuildMs = embree.build(corners);
    const double treeMs = millisecondsOf([&] {
      std::vector<Box> boxes(corners.size() / 9);
      for (size_t corner = 0; corner < corners.size() / 3; ++corner)
        boxes[corner / 3].grow(Vec3::read(&corners[3 * corner]), kSealMetres);
      const Bvh tree(boxes, TrianglePacket::kWidth);
    });
    std::shared_ptr<const Mesh> mesh;
    const double meshMs =
        millisecondsOf([&] { mesh = std::make_shared<Mesh>(std::span(&shape, 1), std::span(&identity, 1)); });
    const auto world = worldOf(mesh);
    const std::vector<Ray> all = diffuseRays(*world);
    std::vector<double> theirs, ours;
    timeRays(all, theirs, [&](const Ray& ray) { return embree.closest(ray); });
    const double embreeRaysMs = timeRays(all, theirs, [&](const Ray& ray) { return embree.closest(ray); });
    timeRays(all, ours, [&](const Ray& ray) { return WorldView{*world}.closest(ray).metres; });
    const double raysMs = timeRays(all, ours, [&](const Ray& ray) { return WorldView{*world}.closest(ray).metres; });
    size_t agreed = 0;
    for (size_t index = 0; index < all.size(); ++index) agreed += std::abs(theirs[index] - ours[index]) < 0.01;
    if (agreed < 0.98 * all.size())
      throw std::runtime_error("the two do not find the same hits, so their times say nothing");
    const double oneMs = timeLateField(world, 1, round), manyMs = timeLateField(world, kSources, round);
    std::printf(
        R"(%s{"embreeBuildMs":%.2f,"treeMs":%.2f,"meshMs":%.2f,"embreeRaysMs":%.2f,"raysMs":%.2f,"lateOneMs":%.2f,"lateManyMs":%.2f})",
        round ? "," : "", embreeBuildMs, treeMs, meshMs, embreeRaysMs, raysMs, oneMs, manyMs);
  }
  std::puts("]}");
}

}  // namespace
}  // namespace earshot::bench

int main(int count, char** arguments) {
  try {
    if (count != 3) throw std::invalid_argument("usage: bench-rays HALL ROUNDS");
    earshot::bench::run(arguments[1], std::stoi(arguments[2]));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
