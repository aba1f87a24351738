// Reads an AudioStreamPlayback through `mix_audio`.
#include "godot/audio/stream_sound.h"

#include "godot/script/realm.h"
#include "method_hashes.h"

namespace earshot::bridge {
namespace {

constexpr VariantType kFrames = GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR2_ARRAY;

class StreamSound final : public dsp::StereoSound {
 public:
  explicit StreamSound(Variant playback)
      : playback_(std::move(playback)),
        object_(playback_.object()),
        mixAudio_(godot.classdb_get_method_bind(StringName("AudioStreamPlayback").ptr(), StringName("mix_audio").ptr(),
                                                hashes::AudioStreamPlayback_mix_audio)),
        size_(
            godot.variant_get_ptr_builtin_method(kFrames, StringName("size").ptr(), hashes::PackedVector2Array_size)) {
    godot.variant_get_ptr_constructor(kFrames, 0)(mixed_, nullptr);
  }
  StreamSound(const StreamSound&) = delete;
  StreamSound& operator=(const StreamSound&) = delete;
  ~StreamSound() override {
    godot.variant_get_ptr_destructor(kFrames)(mixed_);
    // A scripted playback's destructor is the game's code.
    Realm::releaseLater(std::move(playback_));
  }

  // `mix_audio` allocates inside Godot, but it is the only call that reads every kind of stream.
  int readStereo(float* left, float* right, int frames, float pitch) override {
    const double rateScale = pitch;
    const int64_t wanted = frames;
    const GDExtensionConstTypePtr arguments[] = {&rateScale, &wanted};
    godot.object_method_bind_ptrcall(mixAudio_, object_, arguments, mixed_);
    int64_t count = 0;
    size_(mixed_, nullptr, &count, 0);
    if (count == 0) return 0;
    count = std::min(count, wanted);
    const auto* stereo = static_cast<const float*>(godot.packed_vector2_array_operator_index_const(mixed_, 0));
    for (int64_t i = 0; i < count; ++i) {
      left[i] = stereo[2 * i];
      right[i] = stereo[2 * i + 1];
    }
    return static_cast<int>(count);
  }

 private:
  Variant playback_;
  GDExtensionObjectPtr object_;
  GDExtensionMethodBindPtr mixAudio_;
  GDExtensionPtrBuiltInMethod size_;
  uint64_t mixed_[2] = {};
};

}  // namespace

std::unique_ptr<dsp::Sound> makeStreamSound(Variant playback) {
  if (!playback.object() ||
      !playback.call("is_class", {Variant::ofString("AudioStreamPlayback")}).as<GDExtensionBool>()) {
    throw std::invalid_argument("expected an AudioStreamPlayback");
  }
  return std::make_unique<StreamSound>(std::move(playback));
}

}  // namespace earshot::bridge
