// Compiles the shaders, uploads the scene, and dispatches a job until all its rays have ended.
#include "godot/threads/gpu_compute.h"

#include <cstring>

#include "godot/embedded.h"

namespace earshot::bridge {
namespace {

namespace Tally = layout::GpuTally;

// RenderingDevice's own constants.
constexpr int kComputeStage = 4, kStorageBuffer = 8;
// Chosen by hand. More wait for the GPU less often, but run on after the last ray has ended.
constexpr int kDispatchesPerSubmission = 12;
// Enough for a ray of the most bounces that the tracer allows, split at every age. A job that needs more has hung.
constexpr int kMaxSubmissions = 40;
constexpr const char* kLost = "the device was lost";

Variant number(size_t value) { return Variant::ofInt(static_cast<int64_t>(value)); }

Variant instantiate(const char* className) {
  return Variant::singleton("ClassDB").call("instantiate", {Variant::ofString(className)});
}

Variant checked(Variant rid, const char* otherwise) {
  if (!rid.call("is_valid").as<GDExtensionBool>()) throw std::runtime_error(otherwise);
  return rid;
}

bool isSet(const Variant& rid) { return rid.type() == GDEXTENSION_VARIANT_TYPE_RID; }

}  // namespace

GpuCompute::~GpuCompute() {
  if (!device_.object()) return;
  for (Program& program : programs_) {
    for (Variant* rid : {&program.uniforms, &program.pipeline, &program.shader}) release(*rid);
  }
  release(sceneStorage_.rid);
  release(workStorage_.rid);
  godot.object_destroy(device_.object());
}

void GpuCompute::open() {
  device_ = Variant::singleton("RenderingServer").call("create_local_rendering_device");
  if (!device_.object()) throw std::runtime_error("Godot made no rendering device");
  programs_[layout::GpuProgram::reverb] = compile(embedded::reverbShader());
  programs_[layout::GpuProgram::reflections] = compile(embedded::reflectionsShader());
  programs_[layout::GpuProgram::ambience] = compile(embedded::ambienceShader());
}

GpuCompute::Program GpuCompute::compile(std::string_view text) {
  Variant source = instantiate("RDShaderSource");
  source.call("set_stage_source", {number(kComputeStage), Variant::ofString(text)});
  Variant spirv = device_.call("shader_compile_spirv_from_source", {source});
  const std::string error = spirv.call("get_stage_compile_error", {number(kComputeStage)}).text();
  if (!error.empty()) throw std::runtime_error("a shader did not compile: " + error);
  const Variant shader = checked(device_.call("shader_create_from_spirv", {spirv}), "the device refused a shader");
  return {shader, checked(device_.call("compute_pipeline_create", {shader}), "the device refused a shader"), {}};
}

void GpuCompute::release(Variant& rid) {
  if (isSet(rid)) device_.call("free_rid", {std::exchange(rid, {})});
}

void GpuCompute::resize(Storage& storage, size_t bytes) {
  for (Program& program : programs_) release(program.uniforms);
  release(storage.rid);
  storage = {checked(device_.call("storage_buffer_create", {number(bytes)}), "the device is out of memory"), bytes};
}

void GpuCompute::dispatch(Program& program, size_t rays, int times) {
  if (!isSet(program.uniforms)) {
    Variant list = Variant::empty(GDEXTENSION_VARIANT_TYPE_ARRAY);
    for (const Storage* storage : {&sceneStorage_, &workStorage_}) {
      Variant uniform = instantiate("RDUniform");
      uniform.call("set_uniform_type", {number(kStorageBuffer)});
      uniform.call("set_binding", {list.call("size")});
      uniform.call("add_id", {storage->rid});
      list.call("push_back", {uniform});
    }
    program.uniforms = checked(device_.call("uniform_set_create", {list, program.shader, number(0)}), kLost);
  }
  const Variant groups = number((rays + layout::GpuProgram::groupSize - 1) / layout::GpuProgram::groupSize);
  for (int time = 0; time < times; ++time) {
    const Variant list = device_.call("compute_list_begin");
    device_.call("compute_list_bind_compute_pipeline", {list, program.pipeline});
    device_.call("compute_list_bind_uniform_set", {list, program.uniforms, number(0)});
    device_.call("compute_list_dispatch", {list, groups, number(1), number(1)});
    device_.call("compute_list_end");
  }
  device_.call("submit");
  device_.call("sync");
}

void GpuCompute::read(size_t offset, std::span<std::byte> into) {
  const PackedBytes data(device_.call("buffer_get_data", {workStorage_.rid, number(offset), number(into.size())}));
  if (data.bytes().size() != into.size()) throw std::runtime_error(kLost);
  std::memcpy(into.data(), data.bytes().data(), into.size());
}

rays::GpuResult GpuCompute::trace(const rays::World& world, const rays::GpuJob& job) {
  const std::vector<rays::SceneBuffer::Upload> uploads = scene_.update(world, job);
  if (scene_.capacityBytes() != sceneStorage_.bytes) resize(sceneStorage_, scene_.capacityBytes());
  for (const auto& [offset, bytes] : uploads)
    device_.call("buffer_update", {sceneStorage_.rid, number(offset), number(bytes.size()), Variant::ofBytes(bytes)});

  const size_t rayCount = job.starts.size() + job.spareRays;
  const size_t segmentsOffset = 4 * (Tally::size + rayCount * layout::GpuRay::stride);
  const size_t clearedBytes = segmentsOffset + job.slotCount * sizeof(rays::GpuSegment);
  const size_t workBytes = clearedBytes + job.spareSegments * sizeof(rays::GpuSegment);
  if (workBytes > workStorage_.bytes) resize(workStorage_, workBytes + workBytes / 4);
  device_.call("buffer_clear", {workStorage_.rid, number(0), number(clearedBytes)});

  const uint32_t maxSegments = 1 + std::ranges::max(job.starts, {}, &rays::RayStart::lastOrder).lastOrder;
  const int times =
      std::min<int>(kDispatchesPerSubmission, 1 + (maxSegments - 1) / layout::GpuProgram::segmentsPerDispatch);
  std::array<uint32_t, Tally::size> tally{};
  const auto begunRays = [&] { return job.starts.size() + std::min(tally[Tally::splitRays], job.spareRays); };
  for (int submission = 0; tally[Tally::endedRays] < begunRays(); ++submission) {
    dispatch(programs_[job.program], rayCount, times);
    read(0, std::as_writable_bytes(std::span(tally)));
    // A lost device leaves the buffer as it was.
    if (tally[Tally::version] == 0 || submission == kMaxSubmissions) throw std::runtime_error(kLost);
    if (tally[Tally::version] != layout::LAYOUT_VERSION) {
      throw std::runtime_error("the shaders have layout version " + std::to_string(tally[Tally::version]) +
                               " and the kernels " + std::to_string(layout::LAYOUT_VERSION));
    }
  }
  rays::GpuResult result{
      std::vector<rays::GpuSegment>(job.slotCount + std::min(tally[Tally::appendedSegments], job.spareSegments)),
      tally[Tally::appendedSegments] > job.spareSegments};
  read(segmentsOffset, std::as_writable_bytes(std::span(result.segments)));
  return result;
}

}  // namespace earshot::bridge
