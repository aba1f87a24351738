// OpenAL Soft's plain HRTF voice, with its defaults, on a loopback device that renders on the calling thread.
#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>

#include <stdexcept>
#include <string>

#include "bench/scene.h"
#include "dsp/mixer/renderer.h"

namespace earshot::bench {
namespace {

std::string version;

class OpenAlEngine final : public Engine {
 public:
  explicit OpenAlEngine(int sourceCount) : device_(alcLoopbackOpenDeviceSOFT(nullptr)), sources_(sourceCount) {
    if (!device_) throw std::runtime_error("OpenAL Soft has no loopback device");
    const ALCint attributes[][2] = {{ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT},
                                    {ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT},
                                    {ALC_FREQUENCY, kSampleRate},
                                    {ALC_HRTF_SOFT, ALC_TRUE},
                                    {ALC_MONO_SOURCES, sourceCount},
                                    {0, 0}};
    context_ = alcCreateContext(device_, attributes[0]);
    ALCint hasHrtf = 0;
    alcGetIntegerv(device_, ALC_HRTF_SOFT, 1, &hasHrtf);
    if (!context_ || !hasHrtf) throw std::runtime_error("OpenAL Soft would not turn its HRTF on");
    alcMakeContextCurrent(context_);
    version = alGetString(AL_VERSION);

    const std::vector<float> noise = makeNoise();
    alGenBuffers(1, &buffer_);
    alBufferData(buffer_, AL_FORMAT_MONO_FLOAT32, noise.data(), noise.size() * sizeof(float), kSampleRate);
    alListener3f(AL_POSITION, kListener[0], kListener[1], kListener[2]);
    alGenSources(sourceCount, sources_.data());
    for (int i = 0; i < sourceCount; ++i) {
      const Point position = motionOf(i, 0).position;
      alSource3f(sources_[i], AL_POSITION, position[0], position[1], position[2]);
      alSourcei(sources_[i], AL_BUFFER, buffer_);
      alSourcei(sources_[i], AL_LOOPING, AL_TRUE);
      alSourcei(sources_[i], AL_SAMPLE_OFFSET, startFrameOf(i));
    }
    alSourcePlayv(sourceCount, sources_.data());
    if (alGetError() != AL_NO_ERROR) throw std::runtime_error("OpenAL Soft would not play the sources");
  }

  ~OpenAlEngine() override {
    alcMakeContextCurrent(context_);
    alDeleteSources(sources_.size(), sources_.data());
    alDeleteBuffers(1, &buffer_);
    alcMakeContextCurrent(nullptr);
    alcDestroyContext(context_);
    alcCloseDevice(device_);
  }

  void moveSources(double seconds) override {
    alcMakeContextCurrent(context_);
    for (size_t i = 0; i < sources_.size(); ++i) {
      const auto [position, velocity] = motionOf(i, seconds);
      alSource3f(sources_[i], AL_POSITION, position[0], position[1], position[2]);
      alSource3f(sources_[i], AL_VELOCITY, velocity[0], velocity[1], velocity[2]);
    }
  }

  void turnListener(double seconds) override {
    alcMakeContextCurrent(context_);
    const float cosine = std::cos(yawRadiansAt(seconds)), sine = std::sin(yawRadiansAt(seconds));
    const float forwardAndUp[] = {-sine, 0, -cosine, 0, 1, 0};
    alListenerfv(AL_ORIENTATION, forwardAndUp);
  }

  const float* renderBlock() override {
    alcRenderSamplesSOFT(device_, block_.data(), kBlockFrames);
    return block_.data();
  }

 private:
  ALCdevice* device_;
  ALCcontext* context_ = nullptr;
  ALuint buffer_ = 0;
  std::vector<ALuint> sources_;
  std::array<float, 2 * kBlockFrames> block_{};
};

}  // namespace

std::unique_ptr<Engine> makeOpenAl(int sourceCount) { return std::make_unique<OpenAlEngine>(sourceCount); }

const char* openAlVersion() { return version.c_str(); }

}  // namespace earshot::bench
