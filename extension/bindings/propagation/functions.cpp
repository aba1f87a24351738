// Unpacks the arguments of the geometry and propagation kernels.
#include "bindings/propagation/functions.h"

#include "bindings/propagation/arguments.h"
#include "bindings/propagation/debug_functions.h"
#include "bindings/propagation/listing_functions.h"
#include "bindings/propagation/probe_functions.h"
#include "bindings/propagation/visual_functions.h"
#include "bindings/propagation/voxel_functions.h"
#include "geometry/material_transfer.h"
#include "propagation/change/heard_change.h"
#include "propagation/change/scene_change.h"
#include "propagation/diffraction/diffraction.h"
#include "propagation/diffraction/edges/edge_paths.h"
#include "propagation/direct/occlusion.h"
#include "propagation/envelope/envelope.h"
#include "propagation/gpu/ray_device.h"
#include "propagation/motion/doppler.h"
#include "propagation/motion/tap_slew.h"
#include "propagation/motion/vehicle.h"
#include "propagation/placement/point_placement.h"
#include "propagation/placement/source_placement.h"
#include "propagation/reflections/early_reflections.h"
#include "propagation/reverb/bounce_connections.h"
#include "propagation/reverb/echogram.h"
#include "propagation/reverb/gather.h"
#include "propagation/reverb/source_room.h"
#include "propagation/reverb/tail_pooling.h"
#include "propagation/routes/reflected_level.h"
#include "propagation/routes/route_echogram.h"

namespace earshot::rays {
namespace {

std::span<const double> trajectoryAt(ScriptCall& call, int index) {
  return call.doubles(index, layout::Waypoint::stride);
}
std::span<double> echogramAt(ScriptCall& call, int index) { return call.doubles(index, kEchogramSize); }
// It follows the echogram of an average.
std::span<double> carriedAt(ScriptCall& call, int index) {
  return call.doubles(index, kEchogramSize + kCarriedSize).subspan(kEchogramSize);
}

void buildMesh(ScriptCall& call) {
  const auto shapes = call.handles<Shape>(0);
  const std::span<const double> values = call.doubles(1, shapes.size() * layout::Transform::stride);
  std::vector<Transform> transforms;
  for (size_t part = 0; part < shapes.size(); ++part)
    transforms.push_back(Transform::read(&values[part * layout::Transform::stride]));
  call.returnHandle(std::make_shared<Mesh>(shapes, transforms));
}

void joinSurfaces(ScriptCall& call) {
  const auto vertices = call.handles<Buffer>(0), indices = call.handles<Buffer>(1);
  std::vector<TriangleList> surfaces;
  for (size_t index = 0; index < vertices.size(); ++index) {
    surfaces.push_back({vertices[index]->as<float>(Element::float32),
                        index < indices.size() ? indices[index]->as<int32_t>(Element::int32) : std::span<int32_t>()});
  }
  call.returnHandle(makeSurfacesShape(surfaces));
}

void callTransferMaterials(ScriptCall& call) {
  const Transform placed = transformAt(call, 1);
  call.returnHandle(transferMaterials(*call.handle<Shape>(0), placed, call.handle<Mesh>(2)));
}

void growBounds(ScriptCall& call) {
  const Transform transform = transformAt(call, 1);
  const std::span<double> bounds = call.doubles(2, 6);
  const auto shape = call.handle<Shape>(0);
  for (const Vec3 vertex : shape->vertices) {
    const Vec3 point = transform.apply(vertex);
    for (int axis = 0; axis < 3; ++axis) {
      bounds[axis] = std::min(bounds[axis], point[axis]);
      bounds[axis + 3] = std::max(bounds[axis + 3], point[axis]);
    }
  }
}

void makePiece(ScriptCall& call) {
  namespace At = layout::Part;
  auto piece = std::make_shared<Piece>();
  piece->mesh = call.handle<Mesh>(0);
  piece->id = call.integer(2);
  piece->parts.reserve(piece->mesh->partCount);
  const std::span<const double> values = call.doubles(1, piece->mesh->partCount * At::stride);
  for (size_t part = 0; part < piece->mesh->partCount; ++part) {
    piece->parts.push_back(Part::read(&values[part * At::stride]));
    piece->parts.back().serial = piece->id * Part::kSerialsPerPiece + static_cast<double>(part);
  }
  call.returnHandle(std::move(piece));
}

std::vector<Instance> instancesAt(ScriptCall& call) {
  const auto pieces = call.handles<Piece>(0);
  const std::span<const double> poses = call.doubles(1, pieces.size() * layout::Pose::stride);
  std::vector<Instance> instances;
  for (const auto& piece : pieces) {
    const double* row = &poses[instances.size() * layout::Pose::stride];
    Transform pose = Transform::read(row);
    pose.origin = pose.apply(piece->mesh->origin);
    instances.push_back({piece, piece->mesh.get(), pose, row[layout::Pose::moving] != 0});
  }
  return instances;
}

void makeWorld(ScriptCall& call) {
  const auto previous = call.handles<World>(2);
  call.returnHandle(std::make_shared<World>(instancesAt(call), previous.empty() ? nullptr : previous[0].get()));
}

void editWorld(ScriptCall& call) {
  const std::span<const double> dropped = call.doubles(3);
  call.returnHandle(call.handle<World>(2)->edited(instancesAt(call), {dropped.begin(), dropped.end()}));
}

void boundCentres(ScriptCall& call) {
  const auto shapes = call.handles<Shape>(0);
  const std::span<const double> values = call.doubles(1, shapes.size() * layout::Transform::stride);
  Box box;
  for (size_t index = 0; index < shapes.size(); ++index) {
    const Transform transform = Transform::read(&values[index * layout::Transform::stride]);
    const Box& own = shapes[index]->bounds;
    const Vec3 centre = transform.apply(lerp(Vec3::read(own.low), Vec3::read(own.high), 0.5));
    if (isFinite(centre)) box.grow(centre, 0);
  }
  const std::span<double> bounds = call.doubles(2, 6);
  std::ranges::copy(box.high, std::ranges::copy(box.low, bounds.begin()).out);
}

void callTraceRays(ScriptCall& call) {
  const auto world = call.handle<World>(0);
  const std::span<const double> query = call.doubles(1, layout::TraceQuery::size);
  const auto previous = call.handles<RayBatch>(2);
  call.returnHandle(traceRays(world, query, previous.empty() ? nullptr : previous[0].get()));
}

void callTraceRaysOn(ScriptCall& call) {
  const auto previous = call.handles<RayBatch>(3);
  call.returnHandle(traceRays(call.handle<World>(1), call.doubles(2, layout::TraceQuery::size),
                              previous.empty() ? nullptr : previous[0].get(), call.handle<RayDevice>(0).get()));
}

void renewChains(ScriptCall& call) {
  std::vector<Chain> found;
  for (const auto& batch : call.handles<RayBatch>(2))
    found.insert(found.end(), batch->chains.begin(), batch->chains.end());
  const ChainLimits limits{call.integer(3), static_cast<size_t>(call.integer(4))};
  call.returnHandle(std::make_shared<ChainSet>(*call.handle<ChainSet>(0), call.bytes(1), found, limits));
}

void callSolveTimeOfFlight(ScriptCall& call) {
  namespace At = layout::TimeOfFlight;
  const SourceListenerPair pair = pairAt(call, 0);
  const std::span<double> values = call.doubles(2, At::size);
  const TimeOfFlight flight =
      solveTimeOfFlight(pair, trajectoryAt(call, 1), Vec3::read(&values[At::anchor]), values[At::remainingMetres]);
  const Vec3 arrival = values[At::remainingMetres] > 0 ? Vec3::read(&values[At::arrival]) : flight.towardsSource;
  arrival.write(&values[At::arrival]);
  values[At::delaySeconds] = flight.delaySeconds;
  values[At::delayRate] = flight.delayRate(pair, arrival);
  flight.emittedAt.write(&values[At::emittedAt]);
  flight.gain.write(&values[At::gain]);
}

template <bool kLocates>
void callSolveReflections(ScriptCall& call) {
  const std::span<double> taps = call.doubles(4);
  const size_t bouncesSize = kLocates ? layout::BouncesRow::stride * (taps.size() / layout::Tap::stride) : 0;
  const size_t echogramSize = call.doubles(6).size() > bouncesSize ? kEchogramSize : 0;
  const std::span<double> overflowEchogram = call.doubles(6, echogramSize + bouncesSize);
  const std::span<double> bounces = overflowEchogram.subspan(echogramSize, bouncesSize);
  const int heldCount = std::min(call.integer(5), static_cast<int>(taps.size()) / layout::Tap::stride);
  call.returnNumber(solveReflections(*call.handle<World>(0), *call.handle<ChainSet>(1), pairAt(call, 2),
                                     trajectoryAt(call, 3),
                                     {taps, heldCount, overflowEchogram.first(echogramSize), call.bytes(7), bounces}));
}

void callGatherEchogram(ScriptCall& call) {
  const auto tapChains = call.handle<ChainSet>(2);
  const std::span<const double> perSpan = call.doubles(7, 2);
  const GatherOptions options{call.doubles(4, layout::SourceRoom::size), *tapChains, perSpan[0], perSpan[1]};
  const auto batches = call.handles<RayBatch>(1);
  if (batches.empty()) throw std::invalid_argument("there are no rays to gather");
  EchogramAverage average(echogramAt(call, 6), call.doubles(5, kEchogramSpansSize));
  blendCarriedEnergy(batches, pairAt(call, 3), average, carriedAt(call, 6));
  call.returnNumber(gatherEchogram(*call.handle<World>(0), batches, pairAt(call, 3), options, average));
}

void callPoolTail(ScriptCall& call) {
  poolTail(echogramAt(call, 0), call.doubles(1, kEchogramSpansSize), carriedAt(call, 0), echogramAt(call, 2));
}

void callHiddenShareBetween(ScriptCall& call) {
  const std::span<const double> ends = call.doubles(1, 6);
  call.returnNumber(
      hiddenShareBetween(*call.handle<World>(0), Vec3::read(&ends[0]), Vec3::read(&ends[3]), call.integer(2)));
}

void callDoorMotionBetween(ScriptCall& call) {
  call.returnNumber(doorMotionBetween(*call.handle<World>(0), *call.handle<World>(1), call.handles<RayBatch>(2)));
}

std::vector<Vec3> pointsOf(std::span<const double> values) {
  std::vector<Vec3> points;
  for (size_t at = 0; at + 3 <= values.size(); at += 3) points.push_back(Vec3::read(&values[at]));
  return points;
}

void callHeardChangeBetween(ScriptCall& call) {
  call.returnNumber(static_cast<int>(heardChangeBetween(*call.handle<World>(0), *call.handle<World>(1),
                                                        pointsOf(call.doubles(2, 3)), call.handles<RayBatch>(3))));
}

void callEstimateReflectedLevel(ScriptCall& call) {
  const std::vector<Vec3> diffractions = pointsOf(call.doubles(2));
  call.returnNumber(estimateReflectedLevel(*call.handle<World>(0), pairAt(call, 1), {diffractions, call.integer(3)},
                                           call.doubles(4), call.doubles(5, 3)));
}

void callTraceRouteEchogram(ScriptCall& call) {
  const std::vector<Vec3> diffractions = pointsOf(call.doubles(2));
  const RouteTrace trace{
      {diffractions, call.integer(3)}, std::clamp(call.number(4), 1.0, 64.0), static_cast<uint64_t>(call.integer(5))};
  call.returnNumber(traceRouteEchogram(*call.handle<World>(0), pairAt(call, 1), trace, echogramAt(call, 6)));
}

void callSolveDiffraction(ScriptCall& call) {
  solveDiffraction(*call.handle<World>(0), pairAt(call, 1),
                   {call.doubles(2, layout::DiffractionQuery::size), trajectoryAt(call, 3),
                    call.doubles(4, kEdgePathsSize), call.doubles(5, kDiffractionSize),
                    call.doubles(6, layout::PackedDiffraction::maxReflected * layout::Tap::stride)});
}

void castRay(ScriptCall& call) {
  const std::span<const double> ends = call.doubles(1, 6);
  const auto world = call.handle<World>(0);
  const Hit hit = WorldView{*world, call.integer(2)}.closest(Ray::between(Vec3::read(&ends[0]), Vec3::read(&ends[3])));
  call.returnNumber(hit ? hit.metres : -1);
}

void callPlacePoint(ScriptCall& call) {
  namespace At = layout::Placement;
  const std::span<double> values = call.doubles(1, At::size);
  const PlacementQuery query{Vec3::read(&values[At::towards]), values[At::reachMetres], values[At::keepsSide] != 0};
  const PlacedPoint found = placePoint({*call.handle<World>(0)}, Vec3::read(&values[At::point]), query);
  found.point.write(&values[At::point]);
  values[At::clearance] = found.clearance;
}

void callPlaceSource(ScriptCall& call) {
  const std::span<double> pair = call.doubles(1, layout::PackedPair::size),
                          spare = pair.subspan(layout::PackedPair::size);
  const std::vector<double> ignored = placeSource(*call.handle<World>(0), pair, call.integer(2));
  std::copy_n(ignored.begin(), std::min(ignored.size(), spare.size()), spare.begin());
  call.returnNumber(static_cast<double>(layout::PackedPair::size + ignored.size()));
}

void callFindCabin(ScriptCall& call) {
  call.returnNumber(
      findCabin({*call.handle<World>(0), 0, false, call.doubles(2)}, call.doubles(1, layout::PackedCabin::size)));
}

void callSteerDelays(ScriptCall& call) {
  call.returnNumber(steerDelays(call.doubles(0, layout::TapTable::taps), call.doubles(1, layout::DopplerQuery::size),
                                call.doubles(2), call.doubles(3)));
}

void callSlewTaps(ScriptCall& call) {
  call.returnNumber(slewTaps(call.doubles(0, layout::SlewQuery::size), {call.doubles(1), call.doubles(2)},
                             call.doubles(3, kPlayedTapsSize)));
}

constexpr ScriptFunction kFunctions[] = {
    {"layoutVersion", [](ScriptCall& call) { call.returnNumber(layout::LAYOUT_VERSION); }},
    {"makeTriangleShape", [](ScriptCall& call) { call.returnHandle(makeTriangleShape(call.floats(0))); }},
    {"makeSurfacesShape", joinSurfaces},
    {"transferMaterials", callTransferMaterials},
    {"flawCount", [](ScriptCall& call) { call.returnNumber(call.handle<Shape>(0)->flaws.at(call.integer(1))); }},
    {"materialCount", [](ScriptCall& call) { call.returnNumber(call.handle<Shape>(0)->materialCount); }},
    {"makeHullShape", [](ScriptCall& call) { call.returnHandle(makeHullShape(call.floats(0))); }},
    {"makeHeightShape", [](ScriptCall& call) { call.returnHandle(makeHeightShape(call.floats(0), call.integer(1))); }},
    {"triangleCount",
     [](ScriptCall& call) { call.returnNumber(static_cast<double>(call.handle<Shape>(0)->faces.size())); }},
    {"growBounds", growBounds},
    {"buildMesh", buildMesh},
    {"makePiece", makePiece},
    {"makeWorld", makeWorld},
    {"editWorld", editWorld},
    {"boundCentres", boundCentres},
    {"moveWorld",
     [](ScriptCall& call) { call.returnHandle(movedWorld(*call.handle<World>(0), transformAt(call, 1))); }},
    {"findCabin", callFindCabin},
    {"castRay", castRay},
    {"placePoint", callPlacePoint},
    {"placeSource", callPlaceSource},
    {"traceRays", callTraceRays},
    {"traceRaysOn", callTraceRaysOn},
    {"voxelGridCount",
     [](ScriptCall& call) { call.returnNumber(static_cast<double>(call.handle<World>(0)->voxelInstances.size())); }},
    {"noChains", [](ScriptCall& call) { call.returnHandle(std::make_shared<ChainSet>()); }},
    {"renewChains", renewChains},
    {"chainCount",
     [](ScriptCall& call) { call.returnNumber(static_cast<double>(call.handle<ChainSet>(0)->chains().size())); }},
    {"solveTimeOfFlight", callSolveTimeOfFlight},
    {"steerDelays", callSteerDelays},
    {"slewTaps", callSlewTaps},
    {"measureOcclusion",
     [](ScriptCall& call) {
       measureOcclusion(*call.handle<World>(0), pairAt(call, 1), call.integer(3) != 0,
                        call.doubles(2, layout::PackedOcclusion::size));
     }},
    {"solveDiffraction", callSolveDiffraction},
    {"solveReflections", callSolveReflections<false>},
    {"solveAndLocateReflections", callSolveReflections<true>},
    {"estimateSourceRoom",
     [](ScriptCall& call) {
       estimateSourceRoom(*call.handle<World>(0), pairAt(call, 1), call.integer(2),
                          call.doubles(3, layout::SourceRoom::size));
     }},
    {"gatherEchogram", callGatherEchogram},
    {"isInSmallSpace",
     [](ScriptCall& call) {
       call.returnNumber(connectedPathsFor(call.handles<RayBatch>(0), call.number(1), call.number(2)).highDecimetres >
                         0);
     }},
    {"poolTail", callPoolTail},
    {"hiddenShareBetween", callHiddenShareBetween},
    {"heardChangeBetween", callHeardChangeBetween},
    {"hasDoorMoved",
     [](ScriptCall& call) {
       call.returnNumber(
           hasDoorMoved(*call.handle<World>(0), *call.handle<World>(1), Vec3::read(call.doubles(2, 3).data())));
     }},
    {"doorMotionBetween", callDoorMotionBetween},
    {"estimateReflectedLevel", callEstimateReflectedLevel},
    {"traceRouteEchogram", callTraceRouteEchogram},
    {"mixEchograms",
     [](ScriptCall& call) {
       mixEchograms(echogramAt(call, 0), Octaves::read(call.doubles(1, kOctaveCount).data()), echogramAt(call, 2),
                    call.number(3));
     }},
    {"depositDecay",
     [](ScriptCall& call) { depositDecay(echogramAt(call, 0), call.doubles(1, layout::ExponentialDecay::size)); }},
    {"shapeEnvelope",
     [](ScriptCall& call) {
       call.returnNumber(shapeEnvelope(echogramAt(call, 0), echogramAt(call, 1), {call.number(2), call.number(3)},
                                       call.doubles(4, kMaxEnvelopeSize).first(kMaxEnvelopeSize),
                                       call.doubles(5, layout::ReverbSummary::size)));
     }},
};

}  // namespace

std::span<const ScriptFunction> kernels() {
  static const std::vector<ScriptFunction> all = [] {
    std::vector<ScriptFunction> joined;
    for (const auto group : {std::span<const ScriptFunction>(kFunctions), voxelFunctions(), probeFunctions(),
                             listingFunctions(), debugFunctions(), visualFunctions()})
      joined.insert(joined.end(), group.begin(), group.end());
    return joined;
  }();
  return all;
}

}  // namespace earshot::rays
